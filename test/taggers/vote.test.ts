import { expect, test } from "vitest";
import { openVote } from "../../src/taggers/vote/decoder.ts";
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
    labels: ["A", "B"],
    voters: ["small", "small", "large"].map((name) => ({ small, large })[name].contents.model),
  };
  const decoder = openVote(model, (voter) => (voter === small.contents.model ? small : large).decoder);
  const batch = {
    types: { columns: [["x"]] },
    tokens: Int32Array.of(0, 0),
    sentenceStarts: Int32Array.of(0, 2),
  };
  const allowed = { starts: Int32Array.of(0, 0, 1), labels: Int32Array.of(1) };
  expect([...decoder.decode({ ...batch, allowed })]).toEqual([0, 1]);
});
