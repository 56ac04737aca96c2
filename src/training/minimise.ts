/**
 * Minimises a CRF's objective: a few epochs of SGD to get near the minimum, then preconditioned L-BFGS.
 *
 * Most passes run on a pruned lattice (see assembly/training/pruned-lattice.ts). It holds a subset of the paths,
 * the gold one among them, so its objective g is nowhere above the true one, f. Hence
 *
 *   f(w) - min f  ≤  (f(w) - g(w)) + (g(w) - min g).
 *
 * An exact pass measures the first term, and recent progress estimates the second. Training ends when their sum
 * is within the tolerance, and prunes less if the first term is in the way. The objective reported is always f.
 */
import { CentredPasses } from "./centred-passes.ts";
import { CrfPasses } from "./crf-passes.ts";
import { CrfProblem } from "./crf-problem.ts";
import { Lbfgs, type Loss } from "./lbfgs.ts";
import { runEpochs } from "./online.ts";
import type { Fitted, Penalties, Plan, Progress, RunContext } from "./optimiser.ts";
import { sgdEpoch } from "./sgd.ts";

export interface LbfgsSettings extends Penalties {
  tolerance: number;
  maxPasses: number;
  countErrors?: boolean;
}

/** The share of a run that the warm start takes, roughly. */
const WARM_START_SHARE = 0.3;
/** Pruning saves too little to be worth checking below this probability, or with this few labels. */
const FINEST_PRUNING = 1e-5;
const FEW_LABELS = 24;
const WARM_START_PRUNING = 0.002;

/** Gives the number of passes. A weak penalty lets the weights grow larger, which takes more of them. */
function warmStart(problem: CrfProblem, { c1, c2, maxPasses }: LbfgsSettings, context: RunContext): number {
  const { seed } = context;
  const epochs = Math.min(c2 < 0.3 ? 7 : 5, Math.max(1, Math.floor(maxPasses / 2)));
  const pruning = problem.examples.labelCount <= FEW_LABELS ? 0 : WARM_START_PRUNING;
  const tuning = { pruning, smallResidual: 0.05, scoreRate: 2.4, mostScoreRate: 4.2 };
  // The losses met on the way are not the objective, so they are not reported.
  const report = ({ stage, fraction, passes }: Progress): void =>
    context.report({ stage, fraction: WARM_START_SHARE * fraction, passes });
  const schedule = { stage: "warm start", segmentCount: problem.segmentCount, epochs };
  return runEpochs(schedule, { seed, report }, sgdEpoch(problem, { ...tuning, c1, c2, epochs, seed })).passes;
}

/** Sets D to the inverse of each weight's curvature. For a transition, the root of its count stands in. */
function precondition(passes: CrfPasses, search: Lbfgs, c2: number): void {
  const { shape, examples } = passes.problem;
  const { labels, labelCount, pairs, sentenceStarts } = examples;
  passes.curvature(search.point, search.preconditioner, labelCount <= FEW_LABELS);
  const diagonal = search.preconditioner.view;
  const firstTransition = shape.labels.length;
  for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
    for (let token = sentenceStarts[sentence - 1] + 1; token < sentenceStarts[sentence]; token++) {
      if (labels[token - 1] < 0 || labels[token] < 0) continue;
      for (let slot = 0; slot < pairs.slots; slot++) {
        const attribute = pairs.attributes[pairs.varies ? token * pairs.slots + slot : slot];
        if (attribute >= 0)
          diagonal[
            firstTransition + (attribute * labelCount + labels[token - 1]) * labelCount + labels[token]
          ]++;
      }
    }
  }
  for (let weight = firstTransition; weight < passes.weightCount; weight++)
    diagonal[weight] = Math.sqrt(diagonal[weight]);
  // The estimate is made away from the minimum, so a weight is never trusted to be as flat as it looks.
  const floor = Math.max(2 * c2, 0.5);
  for (let weight = 0; weight < passes.weightCount; weight++)
    diagonal[weight] = 1 / (floor + diagonal[weight]);
}

/** What is left to gain is taken to be what the latest third of the steps gained. */
function estimateRemaining(gains: readonly number[]): number {
  const window = Math.max(5, Math.ceil(0.36 * gains.length));
  return gains.length < window ? Infinity : gains.slice(-window).reduce((sum, gain) => sum + gain, 0);
}

function errorsOf({ errors, problem, weightCount }: CrfPasses, search: Lbfgs): Partial<Progress> {
  const weights = search.point.view;
  let activeWeights = 0;
  for (let weight = 0; weight < weightCount; weight++) if (weights[weight] !== 0) activeWeights++;
  const { labels, sentenceStarts } = problem.examples;
  return {
    tokenErrors: errors.tokens / labels.length,
    sentenceErrors: errors.sentences / (sentenceStarts.length - 1),
    activeWeights,
  };
}

function descendToMinimum(
  passes: CrfPasses,
  search: Lbfgs,
  { tolerance, maxPasses, c2, countErrors }: LbfgsSettings,
  context: RunContext,
): number {
  const { labelCount } = passes.problem.examples;
  // The paths left out pair two unlikely labels, and a large tagset has more of those.
  let pruning = labelCount <= FEW_LABELS ? 0 : Math.min(0.01, tolerance / 2) * Math.min(1, 64 / labelCount);
  const isExact = (): boolean => pruning < FINEST_PRUNING;
  const evaluate: Loss = (point, gradient) => passes.gradient(point, gradient, isExact());
  passes.problem.setPruning(pruning, pruning / 4);
  precondition(passes, search, c2);
  search.evaluate(evaluate);
  const gains: number[] = [];
  let fraction = WARM_START_SHARE;
  for (;;) {
    const before = search.objective;
    const hasMoved =
      passes.count < maxPasses - 1 &&
      search.step(evaluate, Math.min(isExact() ? 12 : 3, maxPasses - 1 - passes.count));
    if (hasMoved) gains.push(before - search.objective);
    const allowance = tolerance * search.objective;
    const remaining = hasMoved ? estimateRemaining(gains) : 0;
    const closeness = 1 - Math.log(remaining / allowance) / Math.log(300);
    fraction = Math.min(0.99, Math.max(fraction, WARM_START_SHARE + (1 - WARM_START_SHARE) * closeness || 0));
    const progress = { stage: "L-BFGS", fraction, passes: passes.count, objective: search.objective };
    context.report(countErrors ? { ...progress, ...errorsOf(passes, search) } : progress);
    if (remaining > allowance * (isExact() ? 1 : 0.85)) continue;
    if (isExact()) return search.objective;

    pruning /= 8;
    passes.problem.setPruning(pruning, 0);
    const objective = passes.loss(search.point, true) + search.penalty;
    const gap = Math.max(0, objective - search.objective);
    if ((hasMoved && remaining + gap <= allowance) || passes.count >= maxPasses - 1) return objective;
    search.evaluate(evaluate);
  }
}

export function minimise(plan: Plan, settings: LbfgsSettings, context: RunContext): Fitted {
  const problem = new CrfProblem(plan, { passThreads: context.team.size });
  return context.team.lend(problem.instance, problem.threads, (crew) => {
    const { c1, c2, countErrors } = settings;
    const passes = plan.start
      ? new CentredPasses(plan.start, problem, crew, countErrors)
      : new CrfPasses(problem, crew, countErrors);
    const search = new Lbfgs(passes, c1, c2);
    if (plan.start) {
      // With no warm start, it takes an exact pass to choose the first active labels.
      problem.setPruning(WARM_START_PRUNING, WARM_START_PRUNING);
      passes.loss(search.point, true);
    } else {
      passes.count = warmStart(problem, settings, context);
      passes.gather(search.point);
    }
    const objective = descendToMinimum(passes, search, settings, context);
    const values = passes.weightsAt(search.point).view.slice(0, passes.weightCount);
    return { values, objective, passes: passes.count };
  });
}
