import { parseCorpus, tagStream } from "tagloom";
import { expect, vi } from "vitest";
import { BYTES_PER_WORKER } from "../../src/formats/streaming/workers.ts";
import { trainHere } from "./fit-here.ts";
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
export const smallTagger = (tagger = "hmm") => trainHere(Array(5).fill(SENTENCES).flat(), { tagger });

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

/**
 * Tags a large text on `options.threads` threads. A worker starts only after some megabytes, and the rest could be done
 * before it is ready, so the input waits for it there. Fails unless each worker then tags a block.
 */
export async function taggedOnThreads(tagger, text, options) {
  const bytes = Buffer.from(text);
  const pause = (options.threads - 0.75) * BYTES_PER_WORKER;
  expect(bytes.length - pause).toBeGreaterThan(BYTES_PER_WORKER / 4);
  // A worker is ready once it has answered for the model.
  const answers = new Map();
  const count = (worker) => worker.on("message", () => answers.set(worker, (answers.get(worker) ?? 0) + 1));
  const workersWith = (least) => [...answers.values()].filter((own) => own >= least).length;
  async function* chunks() {
    yield* cutAt(bytes.subarray(0, pause), [77_777, 1_234_567]);
    await vi.waitUntil(() => workersWith(1) === options.threads - 1, { timeout: 60_000, interval: 10 });
    yield* chunksOf(bytes.subarray(pause), 100_003);
  }
  process.on("worker", count);
  const output = await tagged(tagger, chunks(), options).finally(() => process.off("worker", count));
  expect(workersWith(2)).toBe(options.threads - 1);
  return output;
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
