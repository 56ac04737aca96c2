/**
 * MIRA as CRF++ has it: sentences in order, one best path each, and no averaging. A wrongly tagged sentence adds
 * μ·Δ, with μ = max(0, (wrong tags + w·Δ) / ‖Δ‖²), where the textbook subtracts w·Δ. One sentence's μ values total
 * at most C over the run. The objective is ‖w‖².
 */
import { CrfMistakes } from "./crf-mistakes.ts";
import { CrfProblem } from "./crf-problem.ts";
import { runEpochs } from "./online.ts";
import type { Fitted, Plan, RunContext } from "./optimiser.ts";

export interface MiraSettings {
  /** C and H. */
  cost: number;
  shrinkingSize: number;
  maxPasses: number;
}

/** Its steps are scaled to the sentence, so a long one can stay whole, as in CRF++. A whole text is too few steps. */
const LONGEST_SEGMENT = 1000;
/** About half of a run is over after this many passes. */
const USUAL_PASSES = 20;

export function trainMira(
  plan: Plan,
  { cost, shrinkingSize, maxPasses }: MiraSettings,
  context: RunContext,
): Fitted {
  const problem = new CrfProblem(plan, { longestSegment: LONGEST_SEGMENT });
  const { segmentCount } = problem;
  const mistakes = new CrfMistakes(problem, plan.examples.lists.values, true);
  const spent = new Float32Array(segmentCount);
  const timesRight = new Int32Array(segmentCount);
  const schedule = { stage: "MIRA", segmentCount, epochs: maxPasses, keepsOrder: true };
  let quietPasses = 0;
  let objective = plan.start?.reduce((sum, value) => sum + value * value, 0) ?? 0;
  const reached = runEpochs(schedule, context, (order, epoch) => {
    let wrongTokens = 0;
    let wrongSegments = 0;
    quietPasses++;
    for (const segment of order) {
      if (timesRight[segment] >= Math.max(1, shrinkingSize)) continue;
      const wrong = mistakes.examine(segment);
      timesRight[segment] = wrong > 0 ? 0 : timesRight[segment] + 1;
      if (wrong === 0) continue;
      const { margin, squaredNorm } = mistakes.measure();
      // Where the two paths have the same features, no step can help, and this is infinite.
      const wanted = Math.max(0, (wrong + margin) / squaredNorm);
      const size = Math.min(wanted, Math.max(0, Math.fround(cost) - spent[segment]));
      if (wanted > 0 && size === wanted) quietPasses = 0;
      if (size > 0) mistakes.step(size);
      spent[segment] += size;
      objective += size * (2 * margin + size * squaredNorm);
      wrongTokens += wrong;
      wrongSegments++;
    }
    if (quietPasses > 0) timesRight.fill(0);
    return {
      fraction: Math.min(1, (epoch + 1) / Math.min(maxPasses, epoch + 1 + USUAL_PASSES)),
      objective,
      tokenErrors: wrongTokens / plan.examples.labels.length,
      sentenceErrors: wrongSegments / segmentCount,
      isLast: quietPasses === 2,
    };
  });
  return { ...reached, values: problem.readWeights(mistakes.weights.view) };
}
