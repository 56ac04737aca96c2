import { expect, test } from "vitest";
import { Engine } from "../../src/taggers/tagging/engine.ts";
import { fitHere } from "../support/fit-here.ts";
import { toySentences, wordsOf } from "../support/toy-language.ts";

test("the majority wins, and a tie goes to the earliest voter", async () => {
  const corpus = toySentences(60, 1, 0.5);
  const words = wordsOf(toySentences(100, 2));
  const voters = ["ngram", "hmm", "baseline"];
  const [first, second, third] = await Promise.all(
    voters.map(async (tagger) => (await fitHere(corpus, { tagger })).tagAll(words).flat()),
  );
  const expected = first.map((tag, token) => (second[token] === third[token] ? second[token] : tag));
  expect(expected).not.toEqual(first);
  expect((await fitHere(corpus, { tagger: "vote", voters })).tagAll(words).flat()).toEqual(expected);
});

test("voters may number their labels differently, and one without the allowed label is not counted", async () => {
  const [small, large] = await Promise.all(
    [
      [["x", "A"]],
      [
        ["y", "B"],
        ["x", "A"],
      ],
    ].map((sentence) => fitHere([sentence], { tagger: "baseline" })),
  );
  const model = {
    kind: "vote",
    columnCount: 1,
    labels: ["A", "B"],
    voters: ["small", "small", "large"].map((name) => ({ small, large })[name].contents.model),
  };
  const sentences = {
    types: { columns: [["x"]] },
    tokens: Int32Array.of(0, 0),
    sentenceStarts: Int32Array.of(0, 2),
  };
  expect([...new Engine({ model, normalization: "none" }).decode(sentences, [null, "B"])]).toEqual([0, 1]);
});
