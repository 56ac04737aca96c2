import { existsSync } from "node:fs";
import { Command, InvalidArgumentError } from "commander";
import { sentenceCount } from "../corpus/corpus.ts";
import { CONLLU_COLUMNS } from "../corpus/targets.ts";
import { InputError } from "../errors.ts";
import { wordsBetween } from "../evaluation/contexts.ts";
import { formatReview, leastCertain, type ReviewSource, sourceOf } from "../evaluation/review.ts";
import { conlluColumns, conlluSentences, targetColumn } from "../formats/conllu.ts";
import { openSyntax } from "../formats/index.ts";
import { encodeText, isBlank, placed, splitLines, takeSample, withoutMark } from "../formats/lines.ts";
import { CorpusParser } from "../formats/parse.ts";
import { checkOverwrite } from "../formats/streaming/opening.ts";
import { displayName, listFiles, STANDARD_INPUT } from "../node/input-files.ts";
import { readText } from "../node/read-text.ts";
import { isReplaced } from "../node/write-file.ts";
import { counted } from "../report/report.ts";
import { engineOf } from "../taggers/engine.ts";
import type { Tagger } from "../taggers/tagger.ts";
import { tokenizerOf } from "../taggers/text-tagger.ts";
import { addFormatOptions, type CorpusFlags, corpusOptionsOf, printNotice } from "./corpus-input.ts";
import { loadModel, modelFile, modelOption, parseCount, parseNumber } from "./options.ts";
import { checkOutputs, writeOutput } from "./output.ts";

type Flags = CorpusFlags & { model: string; output?: string; count?: number; threshold: number };

function parseProbability(text: string): number {
  if (parseNumber(text) > 1) throw new InvalidArgumentError("Give a probability, from 0 to 1.");
  return Number(text);
}

type Sentence = ReviewSource & { words: string[] };

/** A file's sentences, numbered on from `count` if they have no ids of their own. */
function sentencesOf(text: string, count: number, { contents }: Tagger, flags: Flags): Sentence[] {
  if (isBlank(text)) return [];
  const { model, target } = contents;
  const options = {
    ...corpusOptionsOf(flags),
    model,
    target,
    tokenizer: () => tokenizerOf(engineOf({ contents })),
  };
  const sample = takeSample(encodeText(text));
  const { format, syntax } = openSyntax(sample, options);
  const parser = new CorpusParser({ ...options, onNotice: undefined, onRead: undefined, keepsSpacing: true });
  parser.add(text);
  const corpus = parser.finish();
  const starts = corpus.sentenceStarts;
  const sentences = Array.from({ length: sentenceCount(corpus) }, (_, at) =>
    wordsBetween(corpus, starts[at], starts[at + 1]),
  );
  const lines = splitLines(text).map(withoutMark).slice(syntax.preambleLines);
  if (format === "conllu" && "readRecord" in syntax) {
    checkOverwrite({ ...sample, format, syntax }, options);
    const names = conlluColumns(sample.lines);
    const target = targetColumn(names, options);
    return conlluSentences([...lines, ""], syntax).map((lines, at) => ({
      lines,
      names,
      target,
      words: sentences[at],
    }));
  }
  const ids = lines.flatMap((line) => syntax.idOf?.(line) ?? []).filter((id, at, all) => id !== all[at - 1]);
  const column = targetColumn(CONLLU_COLUMNS, { target });
  return sentences.map((words, at) => {
    const gaps = words.map((_, token) => corpus.gapAfter?.(starts[at] + token) ?? " ");
    return {
      ...sourceOf(words, ids.length === sentences.length ? ids[at] : count + at + 1, column, gaps),
      words,
    };
  });
}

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
  const sentences: Sentence[] = [];
  for (const path of listFiles(paths)) {
    const text = await readText(path, flags.encoding);
    try {
      for (const sentence of sentencesOf(text, sentences.length, tagger, flags)) sentences.push(sentence);
      if (String(sentences[0]?.names) !== String(sentences.at(-1)?.names))
        throw new InputError("its CoNLL-U columns are not those of the files before it; review it apart");
    } catch (error) {
      throw placed(error, displayName(path));
    }
  }
  const all = leastCertain(
    tagger,
    sentences.map(({ words }) => words),
  );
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
