/** The corpora in the folder that TAGLOOM_DATA names. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { type Corpus, tokenize } from "tagloom";
import { readCorpus } from "tagloom/node";

export type TaggedSentence = [word: string, tag: string][];

export function corpusPath(...parts: string[]): string {
  if (!process.env.TAGLOOM_DATA) throw new Error("set TAGLOOM_DATA to the folder that holds corpora/");
  return join(process.env.TAGLOOM_DATA, "corpora", ...parts);
}

export function treebankPath(treebank: string, split: string): string {
  const folder = { en_ewt: "english-conllu", hi_pud: "hindi-pud" }[treebank] ?? "treebanks";
  return corpusPath(folder, `${treebank}-ud-${split}.conllu`);
}

/** A corpus's train, dev or test file. */
export function readSplit(name: string, split: string): Promise<Corpus> {
  return readCorpus(corpusPath(name, `${split}.tsv`));
}

/** The words and tags of a file in any format. */
export async function readSentences(...parts: string[]): Promise<TaggedSentence[]> {
  const { types, tokens, labels, labelNames, sentenceStarts } = await readCorpus(corpusPath(...parts));
  const rows: TaggedSentence = Array.from(tokens, (type, token) => [
    types.columns[0][type],
    labelNames[labels[token]],
  ]);
  return Array.from(sentenceStarts.slice(1), (end, sentence) => rows.slice(sentenceStarts[sentence], end));
}

export function wordsOf(sentences: TaggedSentence[]): string[][] {
  return sentences.map((rows) => rows.map(([word]) => word));
}

export function asColumns(sentences: TaggedSentence[]): string {
  return sentences.map((rows) => `${rows.map((row) => row.join("\t")).join("\n")}\n\n`).join("");
}

/** Seven million tokens of English that does not repeat. */
export function readProse(): string {
  return gunzipSync(readFileSync(corpusPath("english-raw/prose.txt.gz"))).toString();
}

/** A sentence on each line, with a space between its tokens. */
export function asTokens(prose: string): string {
  const lines = tokenize(prose).map((tokens) => `${tokens.map(({ text }) => text).join(" ")}\n`);
  return lines.join("");
}

export function countTokens(tokenized: string): number {
  return tokenized.match(/\S+/g)?.length ?? 0;
}
