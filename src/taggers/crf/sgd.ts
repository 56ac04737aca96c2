/** Stochastic gradient descent on the CRF's own objective, for a fixed number of passes. The last is averaged. */
import { Random } from "../../random.ts";
import { readWeights, writeWeights } from "../../training/compact-weights.ts";
import { CrfDescent } from "../../training/crf-descent.ts";
import { CrfPasses } from "../../training/crf-passes.ts";
import type { CrfProblem } from "../../training/crf-problem.ts";
import type { Optimiser } from "./model.ts";

function penaltyOf(values: Float32Array, c1: number, c2: number, centre?: Float32Array): number {
  let penalty = 0;
  for (let weight = 0; weight < values.length; weight++) {
    const size = Math.abs(values[weight] - (centre ? centre[weight] : 0));
    penalty += size * (c1 + c2 * size);
  }
  return penalty;
}

/** A whole pass's share of the penalties, towards `centre` in place of 0. */
function shrinkTowards(problem: CrfProblem, centre: Float32Array, threshold: number, decay: number): void {
  const shrunk = readWeights(problem).map((value, weight) => {
    const change = value - centre[weight];
    return centre[weight] + Math.sign(change) * Math.max(0, Math.abs(change) - threshold) * decay;
  });
  writeWeights(problem, shrunk);
}

export const trainBySgd: Optimiser = (problem, { c1, c2, maxPasses }, context, start) =>
  context.team.lend(
    problem.instance,
    (crew) => {
      problem.addWorkspaces(1);
      problem.setPruning(0.001, 0.001);
      if (start) writeWeights(problem, start);
      const descent = new CrfDescent(problem, context.seed);
      const random = new Random(context.seed);
      const passes = Math.max(1, maxPasses);
      // How far a step moves a token's scores. A weak penalty lets the weights grow larger, which takes longer steps.
      const scoreRate = Math.min(5, Math.max(1.5, 3 * c2 ** -0.2));
      for (let pass = 1; pass <= passes; pass++) {
        const rate = scoreRate / Math.max(10, problem.meanAttributes) / (0.7 + 0.3 * pass);
        const loss = descent.runEpoch(random.permutation(problem.examples.sentenceStarts.length - 1), {
          rate,
          transitionRate: rate,
          c1: start ? 0 : c1,
          c2: start ? 0 : c2,
          smallResidual: 0.03,
          isAveraged: pass === passes && pass > 1,
        });
        if (start) shrinkTowards(problem, start, c1 * rate, 1 / (1 + 2 * c2 * rate));
        const objective = loss + penaltyOf(readWeights(problem), c1, c2, start);
        context.report({ stage: "SGD", fraction: pass / passes, passes: pass, objective });
      }
      // The losses met on the way belong to changing weights and a pruned lattice, so the result is measured anew.
      const values = readWeights(problem);
      const exact = new CrfPasses(problem, crew);
      const point = exact.createVector();
      point.view.set(values);
      return { values, objective: exact.loss(point, true) + penaltyOf(values, c1, c2, start), passes };
    },
    1,
  );
