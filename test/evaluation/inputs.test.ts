import { expect, test } from "vitest";
import { InputError } from "../../src/errors.ts";
import { leastCertain } from "../../src/evaluation/review.ts";
import { measureSpeed } from "../../src/evaluation/speed.ts";
import { fitHere } from "../support/fit-here.ts";

const rowsOf = (sentence) => sentence.split(" ").map((token) => token.split("/"));
const SENTENCES = ["the/D dog/N", "dogs/N bark/V loudly/R"].map(rowsOf);

test("measureSpeed takes a corpus as rows", async () => {
  const tagger = await fitHere(SENTENCES, { tagger: "baseline" });
  expect(measureSpeed(tagger, SENTENCES, 0)).toMatchObject({ tokens: 5, types: 5 });
});

test("leastCertain refuses a sentence that is a string", async () => {
  const tagger = await fitHere(SENTENCES, { tagger: "hmm" });
  expect(() => leastCertain(tagger, ["the dog"])).toThrow(InputError);
});

test("leastCertain refuses a model that reads more than words", async () => {
  const tagger = await fitHere([rowsOf("the/DT/B dog/NN/I")], { template: "U0:%x[0,1]\nB\n" });
  expect(() => leastCertain(tagger, [[["the", "DT"]]])).toThrow(/reads only words/);
});
