/** Stochastic gradient descent on the CRF's own objective, for a fixed number of passes. The last is averaged. */
import { CrfDescent } from "./crf-descent.ts";
import { CrfPasses } from "./crf-passes.ts";
import { CrfProblem } from "./crf-problem.ts";
import { type Epoch, runEpochs } from "./online.ts";
import type { Fitted, Penalties, Plan, RunContext } from "./optimiser.ts";

interface SgdSettings extends Penalties {
  epochs: number;
  seed: number;
  pruning: number;
  smallResidual: number;
  /** How far a step first moves a token's scores, if c2 is 1, and at most. */
  scoreRate: number;
  mostScoreRate: number;
}

/**
 * All weights share one rate, so that they stay in the span of the data. Outside it only the penalty has any
 * curvature, and L-BFGS would take long to undo what a rate for each weight had put there. A weak penalty lets
 * the weights grow larger, which takes longer steps.
 */
export function sgdEpoch(problem: CrfProblem, settings: SgdSettings): Epoch {
  const { epochs, seed, pruning, smallResidual, scoreRate, mostScoreRate, c2 } = settings;
  const batchTokens = Math.min(4 * problem.layout.stride, 256);
  const descent = new CrfDescent(problem, { seed, pruning, smallResidual, batchTokens });
  // Every attribute of a token takes the step, so its score moves by the rate times their number.
  const rate =
    Math.min(mostScoreRate, Math.max(1.5, scoreRate * c2 ** -0.2)) / Math.max(10, problem.meanAttributes);
  return (order, epoch) => ({
    objective: descent.runEpoch(order, rate / (1 + 0.3 * epoch), settings, epoch > 0 && epoch === epochs - 1),
  });
}

function penaltyOf(problem: CrfProblem, { c1, c2 }: Penalties): number {
  const values = problem.readWeights();
  let penalty = 0;
  for (let weight = 0; weight < values.length; weight++) {
    const size = Math.abs(values[weight] - (problem.start?.[weight] ?? 0));
    penalty += size * (c1 + c2 * size);
  }
  return penalty;
}

export function trainBySgd(
  plan: Plan,
  settings: Penalties & { maxPasses: number },
  context: RunContext,
): Fitted {
  const problem = new CrfProblem(plan, { passThreads: 1 });
  const { maxPasses: epochs } = settings;
  const tuning = { pruning: 0.001, smallResidual: 0.03, scoreRate: 3, mostScoreRate: 5 };
  const runEpoch = sgdEpoch(problem, { ...settings, ...tuning, epochs, seed: context.seed });
  const schedule = { stage: "SGD", segmentCount: problem.segmentCount, epochs };
  const { passes } = runEpochs(schedule, context, (order, epoch) => ({
    objective: runEpoch(order, epoch).objective + penaltyOf(problem, settings),
  }));
  // The losses met on the way belong to changing weights and a pruned lattice, so the result is measured anew.
  const values = problem.readWeights();
  const loss = context.team.lend(problem.instance, problem.threads, (crew) => {
    const exact = new CrfPasses(problem, crew);
    const point = exact.createVector();
    point.view.set(values);
    return exact.loss(point, true);
  });
  return { values, objective: loss + penaltyOf(problem, settings), passes };
}
