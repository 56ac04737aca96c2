import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Team } from "../../src/runtime/team.ts";
import { CrfPasses } from "../../src/training/crf-passes.ts";
import { CrfProblem } from "../../src/training/crf-problem.ts";
import { listPaths } from "../support/lattices.ts";
import { dice, logSumExp, range } from "../support/numbers.ts";

const ATTRIBUTES = 6;
const startsOf = (lists) =>
  Int32Array.from([0, ...lists.map((_, at) => lists.slice(0, at + 1).flat().length)]);

/** A random corpus and weights, with the loss worked out by listing every path. */
function randomProblem(
  seed,
  { labelCount, longest, size = 1, values, partial, transitionsVary, sharedLists },
) {
  const { below, chance, signed } = dice(seed);
  const sentences = range(sharedLists ? 30 : 3).map(() => range(1 + below(longest)));
  const sentenceStarts = startsOf(sentences);
  const tokens = sentences.flat().map((_, token) => token);
  const labels = Int32Array.from(tokens, () => (partial && chance(0.4) ? -1 : below(labelCount)));
  const slots = sharedLists ? 2 : 1;
  const lists = range(sharedLists ? 2 : tokens.length).map(() =>
    range(sharedLists ? 5 : below(5)).map(() => below(ATTRIBUTES)),
  );
  const listOfToken = sharedLists && Int32Array.from(range(slots * tokens.length), () => below(lists.length));
  const starts = startsOf(lists);
  const attributes = Int32Array.from(lists.flat());
  const amounts = Float32Array.from(attributes, (attribute) =>
    values ? signed(attribute === 0 ? values : 2) : 1,
  );
  const rows = range(ATTRIBUTES).map(() => {
    const share = chance(0.6) ? 0.9 : 1.5 / labelCount;
    return range(labelCount).filter(() => chance(share));
  });
  const rowStarts = startsOf(rows);
  const pairs = transitionsVary
    ? {
        attributeCount: 3,
        slots: 2,
        varies: true,
        attributes: Int32Array.from(tokens.flatMap(() => [0, below(4) - 1])),
      }
    : { attributeCount: 1, slots: 1, varies: false, attributes: Int32Array.of(0) };
  const firstTransition = rowStarts[ATTRIBUTES];
  const weights = range(firstTransition + pairs.attributeCount * labelCount ** 2).map((weight) =>
    signed(values && weight < rowStarts[1] ? size / values : size),
  );

  function step(token, previous, label) {
    let score = 0;
    for (const list of listOfToken ? listOfToken.subarray(token * slots, (token + 1) * slots) : [token]) {
      for (let at = starts[list]; at < starts[list + 1]; at++) {
        const place = rows[attributes[at]].indexOf(label);
        if (place >= 0) score += amounts[at] * weights[rowStarts[attributes[at]] + place];
      }
    }
    for (const pair of transitionsVary ? pairs.attributes.subarray(2 * token, 2 * token + 2) : [0]) {
      if (pair >= 0 && previous >= 0)
        score += weights[firstTransition + (pair * labelCount + previous) * labelCount + label];
    }
    return score;
  }
  function sentenceLoss({ length }, sentence) {
    const first = sentenceStarts[sentence];
    const paths = listPaths(length, labelCount, (token, previous, label) =>
      step(first + token, previous, label),
    );
    const agreeing = paths.filter((path) =>
      path.labels.every((label, at) => [-1, label].includes(labels[first + at])),
    );
    return logSumExp(paths.map(({ score }) => score)) - logSumExp(agreeing.map(({ score }) => score));
  }
  const examples = {
    lists: {
      attributeCount: ATTRIBUTES,
      slots,
      starts,
      attributes,
      listOfToken: listOfToken || undefined,
      values: values && amounts,
    },
    pairs,
    sentenceStarts,
    labels,
    labelCount,
    mostRepeats: 10,
  };
  const shape = {
    rowSizes: Uint16Array.from(rows, (row) => row.length),
    labels: Uint16Array.from(rows.flat()),
  };
  return {
    problem: new CrfProblem({ examples, shape }, { passThreads: 1 }),
    weights,
    /** How much a weight's values magnify it. */
    scaleOf: (weight) => (values && weight < rowStarts[1] ? values : 1),
    slowLoss: () => sentences.map(sentenceLoss).reduce((sum, loss) => sum + loss),
  };
}

function withPasses({ problem, weights }, work) {
  new Team(1).lend(problem.instance, 1, (crew) => {
    const passes = new CrfPasses(problem, crew);
    const [point, gradient] = [passes.createVector(), passes.createVector()];
    point.view.set(weights);
    work(passes, point, gradient);
  });
}

const seeds = fc.integer({ min: 1, max: 2 ** 30 });
const expectNear = (actual, expected, slack) =>
  expect(Math.abs(actual - expected)).toBeLessThanOrEqual(slack);

describe.each([
  ["plain attributes", {}],
  ["lists that tokens share", { sharedLists: true }],
  ["values", { values: 3 }],
  ["huge values", { values: 1e6 }],
  ["partial labels", { partial: true }],
  ["B macros", { transitionsVary: true }],
  ["extreme weights", { size: 60 }],
  ["all of these", { values: 100, partial: true, transitionsVary: true, size: 25 }],
])("with %s", (_, kind) => {
  const { size = 1, sharedLists } = kind;
  const slack = (sharedLists ? 2e-4 : 5e-5) * Math.max(1, size / 5);

  test.each([
    [[1, 2, 3, 5], sharedLists ? 2 : 4, 8],
    [[9, 19], sharedLists ? 1 : 2, 3],
    [[67], sharedLists ? 1 : 2, 1],
  ])(
    "the gradient for %j labels matches finite differences of the enumerated loss",
    (counts, longest, numRuns) => {
      const check = (seed, labelCount) => {
        const made = randomProblem(seed, { ...kind, labelCount, longest });
        const { weights, scaleOf, slowLoss } = made;
        withPasses(made, (passes, point, gradient) => {
          const loss = slowLoss();
          expectNear(passes.gradient(point, gradient, true), loss, slack + 1e-6 * loss);
          expectNear(passes.loss(point, true), loss, slack + 1e-6 * loss);
          const { below } = dice(seed);
          // A random direction takes in every weight, and single weights show where a fault is.
          const directions = [
            weights.map(() => below(3) - 1),
            ...range(labelCount > 20 ? 2 : 8).map(() => {
              const chosen = below(weights.length);
              return weights.map((_, weight) => Number(weight === chosen));
            }),
          ];
          for (const signs of directions) {
            const direction = signs.map((sign, weight) => sign / scaleOf(weight));
            const move = (distance) => {
              for (const [weight, change] of direction.entries()) weights[weight] += distance * change;
              return slowLoss();
            };
            const slope = (move(1e-5) - move(-2e-5)) / 2e-5;
            for (const [weight, change] of direction.entries()) weights[weight] += 1e-5 * change;
            const computed = direction.reduce(
              (sum, change, weight) => sum + change * gradient.view[weight],
              0,
            );
            expectNear(computed, slope, slack * (signs === directions[0] ? 10 : 1));
          }
        });
      };
      fc.assert(fc.property(seeds, fc.constantFrom(...counts), check), { seed: 2, numRuns });
    },
  );

  test.skipIf(kind.partial)(
    "the pruned loss is never above the exact one, and nears it as pruning ends",
    () => {
      const check = (seed, labelCount) => {
        const made = randomProblem(seed, { size: 3, ...kind, labelCount, longest: 8 });
        withPasses(made, (passes, point, gradient) => {
          const first = passes.loss(point, false);
          const exact = passes.loss(point, true);
          const rounding = slack + 1e-6 * exact;
          expect(first).toBeLessThanOrEqual(exact + rounding);
          let pruned = 0;
          for (const threshold of [0.5, 0.05, 1e-3, 1e-9]) {
            made.problem.setPruning(threshold, threshold);
            passes.loss(point, true);
            pruned = passes.gradient(point, gradient, false);
            expect(pruned).toBeLessThanOrEqual(exact + rounding);
            expect(pruned).toBeGreaterThanOrEqual(-rounding);
          }
          expectNear(pruned, exact, rounding);
        });
      };
      fc.assert(fc.property(seeds, fc.constantFrom(2, 5, 13, 70), check), { seed: 3, numRuns: 12 });
    },
  );
});

test("CRFsuite's weights for two items give its loss and probability, and no gradient", () => {
  const examples = {
    lists: { attributeCount: 2, slots: 1, starts: Int32Array.of(0, 1, 2), attributes: Int32Array.of(0, 1) },
    pairs: { attributeCount: 1, slots: 1, varies: false, attributes: Int32Array.of(0) },
    sentenceStarts: Int32Array.of(0, 2),
    labels: Int32Array.of(0, 1),
    labelCount: 2,
    mostRepeats: 1,
  };
  const shape = { rowSizes: Uint16Array.of(1, 1), labels: Uint16Array.of(0, 1) };
  const problem = new CrfProblem({ examples, shape }, { passThreads: 1 });
  // By default it has only the transition that it saw, so the other three are held at 0. Its c2 is 1.
  const weights = [0.202241, 0.202241, 0, 0.313554, 0, 0];
  withPasses({ problem, weights }, (passes, point, gradient) => {
    const loss = passes.gradient(point, gradient, true);
    expect(Math.exp(-loss)).toBeCloseTo(0.372889, 5);
    expect(weights.reduce((sum, weight) => sum + weight ** 2, loss)).toBeCloseTo(1.166593, 5);
    for (const weight of [0, 1, 3]) expect(gradient.view[weight] + 2 * weights[weight]).toBeCloseTo(0, 4);
  });
});
