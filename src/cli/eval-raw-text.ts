/** `eval --raw-text`. */
import type { Corpus } from "../corpus/corpus.ts";
import { Flag } from "../corpus/spacing.ts";
import { evaluateText, scoreText, type TextEvaluation } from "../evaluation/raw-text.ts";
import { placed } from "../formats/lines.ts";
import { displayName } from "../node/input-files.ts";
import { rawTextReport } from "../report/raw-text-report.ts";
import { type CorpusFlags, printNotice, readCorpusArguments, readingFor } from "./corpus-input.ts";
import { noteTagsForeignTo } from "./foreign-tags.ts";
import { loadModel } from "./options.ts";
import { deliver, nameFiles, type ReportFlags } from "./report-output.ts";

type Flags = CorpusFlags & ReportFlags & { model: string; predictions?: string };

function noteSpacing({ spacing }: Corpus): void {
  if (!spacing?.flags.some((flags) => flags & Flag.isRecorded))
    printNotice("the corpus does not record its spacing, so its text has a space after every token");
}

async function scoreModel(paths: string[], flags: Flags): Promise<TextEvaluation> {
  const tagger = await loadModel(flags.model, flags.column);
  const gold = await readCorpusArguments(paths, flags, readingFor(tagger, flags.column));
  noteSpacing(gold);
  noteTagsForeignTo(tagger, gold);
  return evaluateText(tagger, gold);
}

async function scoreFile(paths: string[], predictions: string, flags: Flags): Promise<TextEvaluation> {
  const reading = { column: flags.column ?? "all" };
  const gold = await readCorpusArguments(paths, flags, reading);
  const predicted = await readCorpusArguments([predictions], flags, reading);
  try {
    return scoreText(gold, predicted);
  } catch (error) {
    throw placed(error, displayName(predictions));
  }
}

export async function evaluateRawText(paths: string[], flags: Flags): Promise<void> {
  const { predictions, model } = flags;
  const result = await (predictions === undefined
    ? scoreModel(paths, flags)
    : scoreFile(paths, predictions, flags));
  const title = `Evaluation of ${nameFiles([predictions ?? model])} on the text of ${nameFiles(paths)}`;
  await deliver(result, rawTextReport(result, title), flags);
}
