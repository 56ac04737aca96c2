import { existsSync } from "node:fs";
import { Command, InvalidArgumentError } from "commander";
import { sentenceCount } from "../corpus/corpus.ts";
import { InputError } from "../errors.ts";
import { wordsBetween } from "../evaluation/contexts.ts";
import { formatReview, leastCertain } from "../evaluation/review.ts";
import { encodeText, placed, takeSample } from "../formats/lines.ts";
import { parseCorpus } from "../formats/parse.ts";
import { recognizeFormat } from "../formats/recognize.ts";
import { displayName, listFiles, STANDARD_INPUT } from "../node/input-files.ts";
import { readText } from "../node/read-text.ts";
import { checkWritable, writeFileAtomically } from "../node/write-file.ts";
import { counted } from "../report/report.ts";
import type { Tagger } from "../taggers/tagger.ts";
import { addFormatOptions, type CorpusFlags, corpusOptionsOf, printNotice } from "./corpus-input.ts";
import { loadModel, modelOption, parseCount, parseNumber } from "./options.ts";

type Flags = CorpusFlags & { model: string; output?: string; count?: number; threshold: number };

function parseProbability(text: string): number {
  if (parseNumber(text) > 1) throw new InvalidArgumentError("Give a probability, from 0 to 1.");
  return Number(text);
}

function sentencesOf(text: string, tagger: Tagger, flags: Flags): string[][] {
  if (text.trim() === "") return [];
  const model = { columnCount: 1, labels: tagger.labels };
  const options = { ...corpusOptionsOf(flags), model, onNotice: undefined };
  const format = flags.format ?? recognizeFormat(takeSample(encodeText(text)).lines, options);
  if (format === "text") return tagger.tagText(text).map((tokens) => tokens.map((token) => token.text));
  const corpus = parseCorpus(text, { ...options, format });
  return Array.from({ length: sentenceCount(corpus) }, (_, sentence) =>
    wordsBetween(corpus, corpus.sentenceStarts[sentence], corpus.sentenceStarts[sentence + 1]),
  );
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { output, threshold } = flags;
  if (output !== undefined) {
    checkWritable(output);
    if (existsSync(output))
      throw new InputError("exists, and may hold corrections; give -o a new name", { file: output });
  }
  const tagger = await loadModel(flags.model);
  if (tagger.contents.model.columnCount > 1)
    throw new InputError("reads several columns for each token; review needs a model that reads only words", {
      file: flags.model,
    });
  const files: string[][][] = [];
  for (const path of listFiles(paths.length > 0 ? paths : STANDARD_INPUT)) {
    const text = await readText(path, flags.encoding);
    try {
      files.push(sentencesOf(text, tagger, flags));
    } catch (error) {
      throw placed(error, displayName(path));
    }
  }
  const all = leastCertain(tagger, files.flat());
  const chosen = all.slice(0, flags.count);
  const review = formatReview(chosen, threshold);
  if (output === undefined) process.stdout.write(review);
  else await writeFileAtomically(output, review);
  const doubtful = chosen.flatMap(({ tokens }) => tokens.filter(({ confidence }) => confidence < threshold));
  printNotice(
    `wrote ${chosen.length} of ${counted(all.length, "sentence")}, with ${counted(doubtful.length, "token")} marked CHECK`,
  );
}

const EXAMPLE = `
Example:
  tagloom review new.txt -m my.tagloom --count 100 -o batch.conllu
  (correct the fourth column of batch.conllu; the marks can stay)
  tagloom train corpus.tsv batch.conllu -o my.tagloom`;

export const command: Command = new Command("review")
  .description("tag new text and write its least certain sentences first, to correct and train on")
  .argument("[file...]", "files or folders of text (default: standard input)")
  .addOption(modelOption())
  .option("-o, --output <file>", "a new CoNLL-U file to write (default: standard output)")
  .option("--count <sentences>", "how many sentences to write (default: all)", parseCount)
  .option("--threshold <probability>", "mark tokens that are less sure than this", parseProbability, 0.9)
  .addHelpText("after", EXAMPLE)
  .action(run);
addFormatOptions(command);
