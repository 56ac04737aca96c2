import { Command, Option } from "commander";
import type { Corpus } from "../corpus/corpus.ts";
import { UsageError } from "../errors.ts";
import { type EvaluateOptions, evaluate, scorePredictions } from "../evaluation/evaluate.ts";
import type { Evaluation } from "../evaluation/score.ts";
import { findOverlap } from "../evaluation/splits.ts";
import { placed } from "../formats/lines.ts";
import { loadLanguage } from "../morphology/language.ts";
import { displayName } from "../node/input-files.ts";
import { evaluationReport } from "../report/evaluation-report.ts";
import { describeOverlap, TABLE_IDS } from "../report/report.ts";
import { addCorpusOptions, type CorpusFlags, readCorpusArguments, readingFor } from "./corpus-input.ts";
import { noteForeignTags, noteTagsForeignTo } from "./foreign-tags.ts";
import { loadModel, modelFile, modelOption, packFile } from "./options.ts";
import { readPredictions } from "./predictions.ts";
import {
  addReportOptions,
  deliver,
  nameFiles,
  prepareOutputs,
  type ReportFlags,
  wantsEveryRow,
} from "./report-output.ts";

type Flags = CorpusFlags &
  ReportFlags & {
    model: string;
    predictions?: string;
    predictedColumn?: string;
    train?: string;
    lang?: string;
    rawText?: boolean;
  };

interface Scored {
  gold: Corpus;
  result: Evaluation;
}

async function scoreModel(paths: string[], flags: Flags, options: EvaluateOptions): Promise<Scored> {
  const tagger = await loadModel(flags.model, flags.column);
  const gold = await readCorpusArguments(paths, flags, readingFor(tagger, flags.column));
  const result = evaluate(tagger, gold, options);
  noteTagsForeignTo(tagger, gold);
  return { gold, result };
}

async function scoreFile(
  paths: string[],
  file: string,
  flags: Flags,
  options: EvaluateOptions,
): Promise<Scored> {
  const given = paths.length > 0 ? await readCorpusArguments(paths, flags) : undefined;
  const [gold, predicted] = await readPredictions(file, given, flags);
  try {
    const result = scorePredictions(gold, predicted, options);
    noteForeignTags(gold, predicted.labelNames);
    return { gold, result };
  } catch (error) {
    throw gold.labelNames.length > 0 ? placed(error, displayName(file)) : error;
  }
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { predictions } = flags;
  if (paths.length === 0 && (predictions === undefined || flags.rawText))
    throw new UsageError("name a corpus with gold tags to score against");
  const inputs = [...paths, predictions, flags.train, modelFile(flags.model), packFile(flags.lang)];
  prepareOutputs(flags, TABLE_IDS.evaluation, inputs);
  if (flags.rawText) return (await import("./eval-raw-text.ts")).evaluateRawText(paths, flags);
  const maxErrors = flags.json || wantsEveryRow(flags) ? undefined : flags.top;
  const tagset = flags.lang === undefined ? undefined : (await loadLanguage(flags.lang)).tagset;
  const training = flags.train === undefined ? undefined : await readCorpusArguments([flags.train], flags);
  const scoring = { maxErrors, tagset, training };
  const { gold, result } = await (predictions === undefined
    ? scoreModel(paths, flags, scoring)
    : scoreFile(paths, predictions, flags, scoring));
  const subject = `Evaluation of ${nameFiles([predictions ?? flags.model])}`;
  const report = evaluationReport(result, paths.length > 0 ? `${subject} on ${nameFiles(paths)}` : subject);
  const overlap = training && findOverlap(training, gold);
  if (overlap?.sentences) report.lines.push(describeOverlap(overlap, "test"));
  await deliver({ ...result, overlap }, report, flags);
}

const EXAMPLES = `
Examples:
  tagloom eval test.tsv -m khasi.tagloom --html errors.html
  tagloom eval test.conllu -m full.tagloom --raw-text
  tagloom eval test.tsv --predictions other-tool.tsv --train train.tsv
  tagloom eval --predictions crf_test-output.txt`;

export const command: Command = new Command("eval")
  .description("score a model, or another tool's predictions, against gold tags")
  .argument("[corpus...]", "files or folders with the gold tags")
  .addOption(modelOption())
  .addOption(
    new Option(
      "--predictions <file>",
      "score this tagged file instead; with no corpus, its last two columns are the gold and predicted tags",
    ).conflicts("model"),
  )
  .option(
    "--predicted-column <column>",
    "the column of predicted tags (default: the one that tag added, or the last; in CoNLL-U, --column)",
  )
  .addOption(
    new Option(
      "--raw-text",
      "start from the corpus's running text, and give the F1 of tokens, sentences, words and each column",
    ).conflicts(["train", "lang", "predictedColumn"]),
  )
  .option("--train <file>", "the training data, to tell known words from unknown and to find overlap")
  .option("--lang <code-or-file>", "a language pack, for its tagset's coarse level")
  .addHelpText("after", EXAMPLES)
  .action(run);
addCorpusOptions(addReportOptions(command));
