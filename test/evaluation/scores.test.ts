import { readFileSync } from "node:fs";
import fc from "fast-check";
import { confusionChanges, parseCorpus, scorePredictions, statistics } from "tagloom";
import { describe, expect, test } from "vitest";
import { pairedPValue } from "../../src/evaluation/significance.ts";

const recorded = JSON.parse(
  readFileSync(new URL("../fixtures/evaluation/scores.json", import.meta.url), "utf8"),
);
const RATES = ["precision", "recall", "f1", "jaccard"];

const tagged = (lines) => lines.map((line) => line.split(" ").map((tag) => ["w", tag]));
const scoreTags = (gold, predicted, options?) => scorePredictions(tagged(gold), tagged(predicted), options);
const inline = (text) => parseCorpus(text, { format: "inline", separator: "/" });

describe("scores", () => {
  test.each(recorded.tags)("equal scikit-learn's for the tags $tags", (expected) => {
    const result = scoreTags(expected.gold, expected.predicted);
    const byTag = new Map(result.tags.map((score) => [score.tag, score]));
    expect([...byTag.keys()].sort()).toEqual(expected.tags);
    expect(result.accuracy).toBeCloseTo(expected.accuracy, 12);
    for (const [index, rate] of RATES.entries()) {
      expect(result.macro[rate]).toBeCloseTo(expected.macro[index], 12);
      expect(result.weighted[rate]).toBeCloseTo(expected.weighted[index], 12);
      for (const [place, tag] of expected.tags.entries())
        expect(byTag.get(tag)[rate]).toBeCloseTo(expected.byTag[index][place], 12);
    }
    const cell = (gold, predicted) =>
      gold === predicted
        ? byTag.get(gold).truePositives
        : (result.confusions.find((each) => each.gold === gold && each.predicted === predicted)?.count ?? 0);
    expect(expected.tags.map((gold) => expected.tags.map((predicted) => cell(gold, predicted)))).toEqual(
      expected.matrix,
    );
    expect(result.confusions.reduce((sum, { share }) => sum + share, 0)).toBeCloseTo(1, 12);
    expect(result.entities).toBeNull();
  });

  test.each(recorded.entities)(
    "equal NLTK's for $support entities",
    ({ gold, predicted, rates, support }) => {
      const { entities } = scoreTags(gold, predicted);
      expect(entities.truePositives + entities.falseNegatives).toBe(support);
      for (const [index, rate] of rates.entries()) expect(entities[RATES[index]]).toBeCloseTo(rate, 12);
    },
  );

  test("end an entity at E or S, and at the end of a sentence", () => {
    const gold = ["B-X E-X S-X S-X O B-Y E-Y", "S-Y"];
    const { entities } = scoreTags(gold, ["B-X E-X B-X E-X O I-Y I-Y", "I-Y"]);
    expect(entities).toMatchObject({ truePositives: 3, falsePositives: 1, falseNegatives: 2 });
  });

  test.each([
    ["BMES", "B-P M-P E-P S-P", "B-P M-P E-P O"],
    ["BMES without types", "B M E S", "B M E O"],
    ["BILOU", "B-P I-P L-P U-P", "B-P I-P L-P O"],
    ["underscores", "B_P I_P O B_Q_R", "B_P I_P O O"],
    ["BIO with a stray tag", "B-P I-P X I-P O", "B-P I-P X X O"],
  ])("read entities in %s", (_, gold, predicted) => {
    const { entities, coarseAccuracy } = scoreTags([gold], [predicted]);
    expect(entities).toMatchObject({ truePositives: 1, falsePositives: 0, falseNegatives: 1 });
    expect(coarseAccuracy).toBeNull();
  });

  test.each(["R S V B E R A S F I", "A B", "S V O", "N_NN V_VM I_X"])("see no entities in %s", (tags) => {
    expect(scoreTags([tags], [tags]).entities).toBeNull();
  });

  test.each([
    ["CC", 17, 20, 0, [45.94, 100, 62.96, 45.94]],
    ["VAUX", 65, 6, 10, [91.54, 86.67, 89.04, 80.24]],
  ])("give the Hindi paper's row for %s", (tag, right, wrong, missed, published) => {
    const times = (count, each) => Array(count).fill(each);
    const gold = [...times(right, tag), ...times(wrong, "NN"), ...times(missed, tag)];
    const predicted = [...times(right + wrong, tag), ...times(missed, "NN")];
    const score = scoreTags(gold, predicted).tags.find((each) => each.tag === tag);
    for (const [index, rate] of RATES.entries())
      expect(Math.abs(100 * score[rate] - published[index])).toBeLessThan(0.01);
  });

  test("tell known, unknown and ambiguous words apart, and skip unlabelled tokens", () => {
    const training = inline("a/X b/X b/Y \u095c/X\n");
    const gold = inline("a/X b/Y c/X skipped\n\u0921\u093c/X d/Y\n");
    const predicted = inline("a/X b/X c/Y skipped/Y \u0921\u093c/X d/Y\n");
    const result = scorePredictions(gold, predicted, { training });
    expect(result).toMatchObject({
      tokens: 5,
      unlabelled: 1,
      accuracy: 3 / 5,
      knownAccuracy: 2 / 3,
      unknownAccuracy: 1 / 2,
      ambiguousTokens: 1,
      ambiguousAccuracy: 0,
      sentenceAccuracy: 1 / 2,
    });
    expect(result.errors[1]).toEqual({
      sentence: 1,
      token: 3,
      word: "c",
      before: "a b",
      after: "skipped",
      gold: "X",
      predicted: "Y",
      known: false,
    });
    expect(scorePredictions(gold, predicted).knownAccuracy).toBeNull();
  });

  test("take the coarse level from a tagset, or from the tags' own parts", () => {
    expect(scoreTags(["N_NN N_NNP V_VM JJ"], ["N_NNP N_NNP N_NN JJ"]).coarseAccuracy).toBe(3 / 4);
    const tagset = ["NN", "NNP"].map((tag) => ({ tag, coarse: "noun" }));
    expect(scoreTags(["NN VM"], ["NNP NN"], { tagset }).coarseAccuracy).toBe(1 / 2);
    expect(scoreTags(["NN VM"], ["NNP NN"]).coarseAccuracy).toBeNull();
  });

  test("count a missing prediction as wrong, and refuse other words", () => {
    expect(scorePredictions(inline("a/X b/X\n"), inline("a/X b\n")).accuracy).toBe(1 / 2);
    expect(() => scorePredictions(inline("a/X\nb/X c/X\n"), inline("a/X\nb/X d/X\n"))).toThrow(
      /"d".*"c" \(sentence 2, token 2\)/,
    );
    expect(() => scorePredictions(inline("a/X b/X\n"), inline("a/X\n"))).toThrow(
      /1 tokens and the gold corpus 2/,
    );
    expect(() => scorePredictions([], [])).toThrow(/is empty/);
  });

  test("show how each confusion changes", () => {
    const gold = ["A A A A __proto__"];
    expect(confusionChanges(scoreTags(gold, ["B B B B __proto__"]), scoreTags(gold, ["B A A A A"]))).toEqual([
      { gold: "A", predicted: "B", before: 4, after: 1, reduction: 0.75 },
      { gold: "__proto__", predicted: "A", before: 0, after: 1, reduction: null },
    ]);
  });
});

test("the randomisation test is within sampling error of the exact distribution", () => {
  const differences = fc.array(fc.integer({ min: -2, max: 3 }), { maxLength: 200, size: "max" });
  const property = fc.property(differences, (values) => {
    let chances = new Map([[0, 1]]);
    for (const value of values) {
      const next = new Map();
      for (const [sum, chance] of chances) {
        for (const moved of [sum + value, sum - value]) next.set(moved, (next.get(moved) ?? 0) + chance / 2);
      }
      chances = next;
    }
    const observed = Math.abs(values.reduce((sum, value) => sum + value, 0));
    const exact = [...chances].reduce(
      (total, [sum, chance]) => total + (Math.abs(sum) >= observed ? chance : 0),
      0,
    );
    const error = Math.sqrt(Math.abs(exact * (1 - exact)) / 10_000);
    expect(Math.abs(pairedPValue(Int32Array.from(values), 1) - exact)).toBeLessThan(4 * error + 0.0003);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

describe("statistics", () => {
  test("count tokens and types, with and without punctuation", () => {
    const stats = statistics(inline("a/X b/X a/Y ।/P\na/X __proto__/X b/X c ,/P\n"));
    expect(stats).toMatchObject({ sentences: 2, tokens: 9, unlabelled: 1, types: 6, tags: 3 });
    expect(stats.withoutPunctuation).toEqual({ tokens: 7, types: 4 });
    expect(stats.ambiguous).toEqual({ types: 1, typeShare: 1 / 6, tokens: 3, tokenShare: 3 / 9 });
    expect(stats.commonestWords[0]).toEqual({
      word: "a",
      count: 3,
      tags: [
        { tag: "X", count: 2 },
        { tag: "Y", count: 1 },
      ],
    });
    expect(stats.frequencyOfFrequencies.map(Object.values)).toEqual([
      [1, 2],
      [2, 1],
      [3, 1],
    ]);
    expect(stats.zipf.map(({ word }) => word)).toEqual(["a", "b", "__proto__", "c"]);
  });

  test("find planted suspect tags and nothing else", () => {
    const sound = "the/DET dog/NOUN runs/VERB\n".repeat(20);
    const stats = statistics(
      inline(`${sound}the/DET dog/VERB runs/VERB\ncats/Noun purr/VREB oh/INTJ\nruns/NOUN\n`),
    );
    expect(
      stats.suspectTags.map(({ tag, resembles, first }) => [tag, resembles.tag, first.sentence]),
    ).toEqual([
      ["Noun", "NOUN", 22],
      ["VREB", "VERB", 22],
    ]);
    expect(stats.inconsistencies).toMatchObject([{ odd: { sentence: 21, token: 2, word: "dog" } }]);
  });
});
