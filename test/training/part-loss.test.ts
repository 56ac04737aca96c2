import fc from "fast-check";
import { expect, test } from "vitest";
import { CrfDescent } from "../../src/training/crf-descent.ts";
import { CrfProblem } from "../../src/training/crf-problem.ts";
import { OWN_SHARE } from "../../src/training/part-loss.ts";
import { everyFeature } from "../../src/training/shape.ts";
import { listPaths } from "../support/lattices.ts";
import { dice, logSumExp, range, sumOf } from "../support/numbers.ts";
import { randomParts } from "../support/parts.ts";

const [ATTRIBUTES, PARTS, LABELS] = [3, 6, 5];

/** One sentence, each token of which has two attributes, with its loss worked out by listing every path. */
function randomProblem(seed, { length, margin, isPartial, isFirstCellGiven }) {
  const random = dice(seed);
  const { partsOf, parts } = randomParts(random, LABELS, PARTS);
  const gold = range(length).map(() => (isPartial && random.chance(0.4) ? -1 : random.below(LABELS)));
  const lists = gold.map(() => [random.below(ATTRIBUTES), random.below(ATTRIBUTES)]);
  const start = Float32Array.from(range((ATTRIBUTES + PARTS) * PARTS), () => random.signed(0.5));
  function lossAt(weights) {
    const rowSum = (row, label) => sumOf(partsOf[label], (part) => weights[row * PARTS + part]);
    const own = (token, label) =>
      isFirstCellGiven && gold[token] >= 0 && partsOf[label][0] !== partsOf[gold[token]][0]
        ? -Infinity
        : sumOf(lists[token], (attribute) => rowSum(attribute, label)) - margin * (label === gold[token]);
    const paths = listPaths(
      length,
      LABELS,
      (token, previous, label) =>
        own(token, label) + sumOf(partsOf[previous] ?? [], (part) => rowSum(ATTRIBUTES + part, label)),
    );
    const agreeing = paths.filter(({ labels }) =>
      labels.every((label, at) => [-1, label].includes(gold[at])),
    );
    const [all, observed] = [paths, agreeing].map((some) => logSumExp(some.map(({ score }) => score)));
    const ofTokens = sumOf(range(length), (token) =>
      gold[token] < 0
        ? 0
        : logSumExp(range(LABELS).map((label) => own(token, label))) - own(token, gold[token]),
    );
    return (1 - OWN_SHARE) * (all - observed) + OWN_SHARE * ofTokens;
  }
  const examples = {
    lists: {
      attributeCount: ATTRIBUTES,
      slots: 1,
      starts: Int32Array.from(range(length + 1), (token) => 2 * token),
      attributes: Int32Array.from(lists.flat()),
    },
    pairs: { attributeCount: 1, slots: 1, varies: false, attributes: Int32Array.of(0) },
    sentenceStarts: Int32Array.of(0, length),
    labels: Int32Array.from(gold),
    labelCount: PARTS,
    mostRepeats: 2,
  };
  return {
    plan: { examples, shape: everyFeature(new Uint8Array(ATTRIBUTES).fill(1), PARTS), start, parts },
    lossAt,
  };
}

test("a step of descent has the loss of every path, and follows its finite differences", () => {
  const cases = fc.record({
    length: fc.integer({ min: 1, max: 3 }),
    margin: fc.constantFrom(0, 2),
    isPartial: fc.boolean(),
    isFirstCellGiven: fc.boolean(),
  });
  const property = fc.property(fc.integer({ min: 1, max: 2 ** 30 }), cases, (seed, settings) => {
    const { plan, lossAt } = randomProblem(seed, settings);
    const { margin, isFirstCellGiven } = settings;
    const problem = new CrfProblem(plan);
    const exact = { seed, pruning: 0, smallResidual: 1e-9, batchTokens: 1 };
    const descent = new CrfDescent(problem, { ...exact, margin, isFirstCellGiven });
    const loss = descent.visit(Int32Array.of(0), () => ({ rate: 1, transitionRate: 1 }));
    const start = [...plan.start];
    expect(loss).toBeCloseTo(lossAt(start), 4);
    for (const [weight, moved] of problem.readWeights().entries()) {
      const shifted = (by) => lossAt(start.map((value, at) => (at === weight ? value + by : value)));
      expect(start[weight] - moved).toBeCloseTo((shifted(1e-5) - shifted(-1e-5)) / 2e-5, 4);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
