import { readFileSync } from "node:fs";
import { corpusPath } from "./measure.ts";

export type TaggedSentence = [word: string, tag: string][];

/** The sentences of a corpus's train, dev or test file. */
export function readSentences(name: string, split: string): TaggedSentence[] {
  return readFileSync(corpusPath(name, `${split}.tsv`), "utf8")
    .trim()
    .split("\n\n")
    .map((block) => block.split("\n").map((line) => line.split("\t") as [string, string]));
}

export function wordsOf(sentences: TaggedSentence[]): string[][] {
  return sentences.map((rows) => rows.map(([word]) => word));
}
