import { parseCorpus, tagStream, train } from "tagloom";
import { range } from "./numbers.ts";
import { sentencesOf } from "./toy-language.ts";

/** A corpus as sentences of `[word, ...columns, tag]`, with null for no tag. */
export function plain({ types, tokens, sentenceStarts, labels, labelNames }) {
  return Array.from(sentenceStarts.subarray(1), (end, sentence) =>
    Array.from({ length: end - sentenceStarts[sentence] }, (_, index) => {
      const token = sentenceStarts[sentence] + index;
      return [...types.columns.map((column) => column[tokens[token]]), labelNames[labels[token]] ?? null];
    }),
  );
}

export const read = (text, options = {}) => plain(parseCorpus(text, options));

/** Each sentence as a line of word/TAG. */
export const readAsLines = (text, options = {}) =>
  read(text, options).map((rows) => rows.map((row) => row.join("/")).join(" "));

export const SENTENCES = sentencesOf(
  "the/DET dog/NOUN barks/VERB ./PUNCT",
  "a/DET cat/NOUN can/AUX fish/VERB ./PUNCT",
  "the/DET fish/NOUN sleeps/VERB ./PUNCT",
  "a/DET can/NOUN rusts/VERB ./PUNCT",
  "किताब/NOUN sleeps/VERB ./PUNCT",
);

/** A small tagger whose tags depend on the context, so that a sentence cut in the wrong place shows. */
export const smallTagger = (tagger = "hmm") => train(Array(5).fill(SENTENCES).flat(), { tagger, threads: 1 });

export async function tagged(tagger, chunks, options = {}) {
  const parts = [];
  for await (const part of tagStream(tagger, chunks, options)) parts.push(part);
  return Buffer.concat(parts).toString();
}

export async function taggedWithNotices(tagger, text, options = {}) {
  const notices = [];
  const output = await tagged(tagger, [text], { ...options, onNotice: (notice) => notices.push(notice) });
  return { output, notices };
}

/** Bytes in chunks of one size. */
export const chunksOf = (bytes, size) =>
  range(Math.ceil(bytes.length / size)).map((at) => bytes.subarray(at * size, (at + 1) * size));

/** A text's bytes, cut at these places, each taken modulo their length. */
export function cutAt(text, places) {
  const bytes = Buffer.from(text);
  const ends = [...places.map((place) => place % (bytes.length + 1)), bytes.length].sort(
    (one, other) => one - other,
  );
  return ends.map((end, at) => bytes.subarray(ends[at - 1] ?? 0, end));
}
