import { existsSync } from "node:fs";
import { Command } from "commander";
import { CONLLU_COLUMNS } from "../corpus/targets.ts";
import { InputError } from "../errors.ts";
import { leastCertain } from "../evaluation/review.ts";
import { formatReview, type ReviewSource } from "../evaluation/review-file.ts";
import { isBlank, placed } from "../formats/lines.ts";
import { displayName, listFiles, STANDARD_INPUT } from "../node/input-files.ts";
import { readText } from "../node/read-text.ts";
import { isReplaced } from "../node/write-file.ts";
import { counted } from "../report/report.ts";
import { addFormatOptions, type CorpusFlags, printNotice } from "./corpus-input.ts";
import { loadModel, modelFile, modelOption, numberParser, parseCount } from "./options.ts";
import { checkOutputs, writeOutput } from "./output.ts";
import { readSources } from "./review-input.ts";

type Flags = CorpusFlags & { model: string; output?: string; count?: number; threshold: number };

const parseProbability = numberParser("a probability, from 0 to 1", (value) => value <= 1);

async function run(given: string[], flags: Flags): Promise<void> {
  const { output, threshold } = flags;
  const paths = given.length > 0 ? given : [STANDARD_INPUT];
  checkOutputs([output], [...paths, modelFile(flags.model)]);
  if (output !== undefined && isReplaced(output) && existsSync(output))
    throw new InputError("exists, and may hold corrections; give -o a new name", { file: output });
  const tagger = await loadModel(flags.model);
  if (tagger.contents.model.columnCount > 1)
    throw new InputError("reads several columns for each token; review needs a model that reads only words", {
      file: flags.model,
    });
  const sentences: ReviewSource[] = [];
  for (const path of listFiles(paths)) {
    const text = await readText(path, flags.encoding);
    if (isBlank(text)) continue;
    try {
      for (const sentence of readSources(text, sentences.length, tagger, flags)) sentences.push(sentence);
      if (String(sentences[0]?.names) !== String(sentences.at(-1)?.names))
        throw new InputError("its CoNLL-U columns are not those of the files before it; review it apart");
    } catch (error) {
      throw placed(error, displayName(path));
    }
  }
  const words = sentences.map((sentence) => sentence.words);
  const all = leastCertain(tagger, words);
  const chosen = all.slice(0, flags.count);
  const names = sentences[0]?.names ?? CONLLU_COLUMNS;
  const declaration = names === CONLLU_COLUMNS ? "" : `# global.columns = ${names.join(" ")}\n`;
  await writeOutput(output, declaration + formatReview(chosen, threshold, sentences));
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
