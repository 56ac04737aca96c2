import { existsSync } from "node:fs";
import { Command, Option } from "commander";
import { toCorpus } from "../corpus/builder.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { CONLLU_COLUMNS } from "../corpus/targets.ts";
import { InputError, UsageError } from "../errors.ts";
import { sumOf } from "../evaluation/counting.ts";
import {
  checkReviewable,
  leastCertain,
  type ReviewedSentence,
  type ReviewedToken,
} from "../evaluation/review.ts";
import { formatReview, formatReviewSheet, type ReviewSource } from "../evaluation/review-file.ts";
import type { FormatName } from "../formats/format.ts";
import { formatNamed } from "../formats/index.ts";
import { isBlank, placed } from "../formats/lines.ts";
import { formatCorpus } from "../formats/write.ts";
import { displayName, listFiles, STANDARD_INPUT } from "../node/input-files.ts";
import { readText } from "../node/read-text.ts";
import { isReplaced } from "../node/write-file.ts";
import { counted } from "../report/report.ts";
import { targetsFor } from "../taggers/tagging/columns.ts";
import { addFormatOptions, type CorpusFlags, printNotice } from "./corpus-input.ts";
import { loadModel, modelFile, modelOption, numberParser, parseCount } from "./options.ts";
import { checkOutputs, writeOutput } from "./output.ts";
import { readSources } from "./review-input.ts";
import { TAGGED_FORMATS } from "./tagged-formats.ts";

type Flags = CorpusFlags & {
  model: string;
  output?: string;
  to: FormatName;
  count?: number;
  threshold: number;
};

const parseProbability = numberParser("a probability, from 0 to 1", (value) => value <= 1);

/** The formats that have a place for marks which training passes over. */
const MARKED_FORMATS: FormatName[] = ["conllu", "csv"];

function formatBatch(
  batch: ReviewedSentence[],
  sources: ReviewSource[],
  { to, threshold }: Flags,
  target?: string,
): string {
  if (to === "conllu") {
    const names = sources[0]?.names ?? CONLLU_COLUMNS;
    const declaration = names === CONLLU_COLUMNS ? "" : `# global.columns = ${names.join(" ")}\n`;
    return declaration + formatReview(batch, threshold, sources);
  }
  if (to === "csv") return formatReviewSheet(batch, threshold, target);
  const corpusOf = (tagOf: (token: ReviewedToken) => string | undefined): Corpus =>
    toCorpus(batch.map(({ tokens }) => tokens.map((token) => [token.text, tagOf(token)])));
  const names = formatNamed(to).holds.targets ? Object.keys(batch[0]?.tokens[0].further ?? {}) : [];
  const further = names.map((name) => ({ ...corpusOf((token) => token.further?.[name]), name }));
  return formatCorpus(
    { ...corpusOf(({ tag }) => tag), target, further: names.length > 0 ? further : undefined },
    to,
  );
}

async function run(given: string[], flags: Flags): Promise<void> {
  const { output, threshold, to } = flags;
  const paths = given.length > 0 ? given : [STANDARD_INPUT];
  checkOutputs([output], [...paths, modelFile(flags.model)]);
  if (output !== undefined && isReplaced(output) && existsSync(output))
    throw new InputError("exists, and may hold corrections; give -o a new name", { file: output });
  const tagger = await loadModel(flags.model, flags.column);
  const columns = targetsFor(tagger.contents, flags.column);
  if (columns && columns[0] !== tagger.targets[0])
    throw new UsageError(`review finds doubts about ${tagger.targets[0]}; add it to --column`);
  const reading = columns ? { ...flags, column: undefined } : flags;
  checkReviewable(tagger, flags.model);
  const sentences: ReviewSource[] = [];
  for (const path of listFiles(paths)) {
    const text = await readText(path, flags.encoding);
    if (isBlank(text)) continue;
    try {
      for (const sentence of readSources(text, sentences.length, tagger, reading)) sentences.push(sentence);
      if (String(sentences[0]?.names) !== String(sentences.at(-1)?.names))
        throw new InputError("its CoNLL-U columns are not those of the files before it; review it apart");
    } catch (error) {
      throw placed(error, displayName(path));
    }
  }
  const words = sentences.map((sentence) => sentence.words);
  const all = leastCertain(tagger, words, { columns: columns ?? tagger.targets[0] });
  const chosen = all.slice(0, flags.count);
  await writeOutput(output, formatBatch(chosen, sentences, flags, tagger.contents.target));
  const doubtful = sumOf(chosen, ({ tokens }) =>
    sumOf(tokens, ({ confidence }) => Number(confidence < threshold)),
  );
  const marks = MARKED_FORMATS.includes(to)
    ? `, with ${counted(doubtful, "token")} marked CHECK`
    : `; ${to} has no place to mark doubtful tokens`;
  printNotice(`wrote ${chosen.length} of ${counted(all.length, "sentence")}${marks}`);
  if (to !== "conllu")
    printNotice("the batch has words and tags alone; --to conllu keeps the rest of the input");
}

const EXAMPLE = `
Examples:
  tagloom review new.txt -m my.tagloom --count 100 -o batch.conllu
  (correct the fourth column of batch.conllu; the marks can stay)
  tagloom train corpus.tsv batch.conllu -o my.tagloom

  tagloom review new.txt -m my.tagloom --count 100 --to csv -o batch.csv
  (correct the last column in a spreadsheet, and train on it likewise)`;

export const command: Command = new Command("review")
  .description("tag new text and write its least certain sentences first, to correct and train on")
  .argument("[file...]", "files or folders of text (default: standard input)")
  .addOption(modelOption())
  .option("-o, --output <file>", "a new file to write (default: standard output)")
  .addOption(
    new Option("--to <format>", "the format to write; csv is for a spreadsheet")
      .choices(TAGGED_FORMATS)
      .default("conllu"),
  )
  .option("--count <sentences>", "how many sentences to write (default: all)", parseCount)
  .option("--threshold <probability>", "mark tokens that are less sure than this", parseProbability, 0.9)
  .addHelpText("after", EXAMPLE)
  .action(run);
addFormatOptions(command);
