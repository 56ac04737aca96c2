import fc from "fast-check";
import { expect, test } from "vitest";
import { ContextCounter } from "../../src/words/embedding/contexts.ts";
import { embed } from "../../src/words/embedding/embedding.ts";
import { Space } from "../../src/words/embedding/space.ts";
import { tabulate } from "../../src/words/embedding/tabulate.ts";
import { range } from "../support/numbers.ts";
import { LEXICON, opaqueSentences } from "../support/opaque-language.ts";
import { wordsOf } from "../support/toy-language.ts";

const dot = (first, second) => first.reduce((sum, value, at) => sum + value * second[at], 0);

test("the nearest vectors are those that sorting finds", () => {
  const space = new Space(8);
  const vectors = fc.array(fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 8, maxLength: 8 }), {
    minLength: 1,
    maxLength: 60,
    size: "max",
  });
  const load = (rows) => space.load(new Float32Array(rows.flat()));
  fc.assert(
    fc.property(vectors, vectors, fc.nat(), (queries, candidates, pick) => {
      const wanted = 1 + (pick % candidates.length);
      const sorted = (query) =>
        range(candidates.length).sort((a, b) => dot(query, candidates[b]) - dot(query, candidates[a]));
      expect([...space.nearest(load(queries), load(candidates), wanted)]).toEqual(
        queries.flatMap((query) => sorted(query).slice(0, wanted)),
      );
    }),
    { seed: 1, numRuns: 50 },
  );
});

function embedded(sentences, limits, sentencesAtOnce = sentences.length) {
  const counter = new ContextCounter(limits);
  for (let first = 0; first < sentences.length; first += sentencesAtOnce) {
    const some = sentences.slice(first, first + sentencesAtOnce);
    const starts = [0];
    for (const { length } of some) starts.push(starts.at(-1) + length);
    counter.add(
      Int32Array.from(some.flat(), (word) => counter.tokenOf(word)),
      Int32Array.from(starts),
    );
  }
  return embed(counter.finish());
}

test("words that share contexts share classes, even from a sample of a quarter of the text", () => {
  const text = wordsOf(opaqueSentences(1, 20_000, 0.6));
  const limits = { capacity: text.flat().length >> 2, quota: 1000, vocabulary: 1000 };
  const embedding = embedded(text, limits);
  const tagOf = new Map(LEXICON.flatMap(({ tag, words }) => words.map((word) => [word, tag])));
  const members = embedding.words.flatMap((word, row) =>
    tagOf.has(word) ? [[embedding.classes[row], tagOf.get(word)]] : [],
  );
  const tagOfClass = new Map(members);
  expect(members.length).toBe(tagOf.size);
  expect(members.filter(([own, tag]) => tag === tagOfClass.get(own)).length).toBeGreaterThan(
    0.95 * tagOf.size,
  );
  expect(embedded(text, limits, 37)).toEqual(embedding);
});

test("ever-new words do not grow the vocabulary past its limit", () => {
  const text = range(2000).map((at) => ["The", `w${at}`, "the"]);
  const { words, vectors } = embedded(text, { capacity: 500, quota: 100, vocabulary: 50 });
  expect(words).toEqual(["the", ...range(49).map((at) => `w${at}`)]);
  expect(vectors.every(Number.isFinite)).toBe(true);
});

test("a table loses hardly any of its words", () => {
  const words = range(50_000).map((at) => `w${at}`);
  const texts = words.map((_, at) => `t${at % 300}`);
  const [found] = tabulate([{ words, columns: { own: texts } }]).columnsOf(words);
  expect(found.filter((text, at) => text !== texts[at]).length).toBeLessThan(10);
});
