import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { evaluate } from "../../src/evaluation/evaluate.ts";
import { segmentsOf } from "../../src/training/online.ts";
import { fitHere } from "../support/fit-here.ts";
import { madeUpSentences, TEMPLATE } from "../support/made-up-language.ts";
import { tagsOf, wordsOf } from "../support/toy-language.ts";

test("segments cover every token once, keep short sentences whole, and are never long", () => {
  const check = (lengths) => {
    const starts = [0];
    for (const length of lengths) starts.push(starts.at(-1) + length);
    const segments = [...segmentsOf(Int32Array.from(starts), 50)];
    expect(segments).toEqual(expect.arrayContaining(starts));
    expect(segments.at(-1)).toBe(starts.at(-1));
    for (const [at, end] of segments.slice(1).entries()) {
      expect(end - segments[at]).toBeGreaterThan(0);
      expect(end - segments[at]).toBeLessThanOrEqual(50);
    }
    for (const [at, length] of lengths.entries())
      if (length <= 50) expect(segments[segments.indexOf(starts[at]) + 1]).toBe(starts[at + 1]);
  };
  fc.assert(fc.property(fc.array(fc.integer({ min: 1, max: 400 })), check), { seed: 1 });
});

describe("30,000 rows with no sentence end", () => {
  const rows = madeUpSentences(1, 5000).flat().slice(0, 30_000);
  const cut = Array.from({ length: 1500 }, (_, at) => rows.slice(20 * at, 20 * at + 20));
  const unseen = [madeUpSentences(2, 1000).flat()];

  test.each([
    ...["lbfgs", "sgd", "margin", "perceptron"].map((algorithm) => ({ template: TEMPLATE, algorithm })),
    { template: TEMPLATE, algorithm: "mira", maxPasses: 30 },
    { template: `${TEMPLATE}B1:%suffix[0,0,1]`, algorithm: "lbfgs", c2: 3 },
    { tagger: "hybrid" },
  ])(
    "take about the passes, and reach the accuracy, of the same rows with them: $algorithm",
    async (options) => {
      const [whole, parts] = [await fitHere([rows], options), await fitHere(cut, options)];
      expect(whole.contents.training.passes).toBeLessThan(1.5 * parts.contents.training.passes);
      expect(evaluate(whole, unseen).accuracy).toBeGreaterThan(evaluate(parts, unseen).accuracy - 0.015);
    },
  );

  test("give marginals that sum to 1 at both ends", async () => {
    const marginals = (await fitHere(cut, { template: TEMPLATE })).marginals(wordsOf([rows])[0]);
    for (const row of [marginals[0], marginals.at(-1)])
      expect(Object.values(row).reduce((sum, share) => sum + share)).toBeCloseTo(1, 5);
  });

  test("keep L-BFGS's objective that of the one sentence, and its transitions within the fast lattice's range", async () => {
    const tagger = await fitHere([rows], { template: TEMPLATE, c2: 0.5 });
    const { values } = tagger.contents.model.weights;
    const penalty = 0.5 * values.reduce((sum, value) => sum + value * value, 0);
    const loss = -tagger.logProbability(wordsOf([rows])[0], tagsOf([rows])[0]);
    expect((loss + penalty) / tagger.contents.training.objective).toBeCloseTo(1, 4);
    expect(Math.max(...values.slice(-36).map(Math.abs))).toBeLessThan(18);
  });
});
