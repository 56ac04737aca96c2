import { expect, test } from "vitest";
import { CONLLU_COLUMNS } from "../../src/corpus/targets.ts";
import { InputError } from "../../src/errors.ts";
import { leastCertain } from "../../src/evaluation/review.ts";
import { formatReview } from "../../src/evaluation/review-file.ts";
import { measureSpeed } from "../../src/evaluation/speed.ts";
import { fitHere } from "../support/fit-here.ts";

const rowsOf = (sentence) => sentence.split(" ").map((token) => token.split("/"));
const SENTENCES = ["the/D dog/N", "dogs/N bark/V loudly/R"].map(rowsOf);

test("measureSpeed takes a corpus as rows", async () => {
  const tagger = await fitHere(SENTENCES, { tagger: "baseline" });
  expect(measureSpeed(tagger, SENTENCES, 0)).toMatchObject({ tokens: 5, types: 5 });
});

test.each([
  ["_ ", "CHECK=0.50"],
  ["SpaceAfter=No ", "SpaceAfter=No|CHECK=0.50"],
  ["CHECK=0.10|Or=V  ", "CHECK=0.50"],
  ["CHECK=0.10 ", "CHECK=0.50"],
])("a review's mark joins %j without the spaces at the end of its line", (misc, marked) => {
  const tokens = [{ text: "dog", tag: "N", confidence: 0.5, alternative: null }];
  const lines = [`1\tdog${"\t_".repeat(7)}\t${misc}`];
  const source = { words: ["dog"], lines, names: CONLLU_COLUMNS, target: 3 };
  const review = formatReview([{ number: 1, confidence: 0.5, tokens }], 0.9, [source]);
  expect(review.trimEnd().split("\t").at(-1)).toBe(marked);
});

test("leastCertain refuses a sentence that is a string", async () => {
  const tagger = await fitHere(SENTENCES, { tagger: "hmm" });
  expect(() => leastCertain(tagger, ["the dog"])).toThrow(InputError);
});

test("leastCertain refuses a model that reads more than words", async () => {
  const tagger = await fitHere([rowsOf("the/DT/B dog/NN/I")], { template: "U0:%x[0,1]\nB\n" });
  expect(() => leastCertain(tagger, [[["the", "DT"]]])).toThrow(/reads only words/);
});
