/**
 * The averaged structured perceptron (Collins, 2002). Its objective is the number of tags it got wrong in a pass.
 *
 * If Δ is added after c of N visits, it is in N - c of the weight vectors, so their mean is w - Σ c·Δ / N.
 */
import { CrfMistakes } from "./crf-mistakes.ts";
import { CrfProblem } from "./crf-problem.ts";
import { runEpochs } from "./online.ts";
import type { Fitted, Plan, RunContext } from "./optimiser.ts";

export function trainPerceptron(
  plan: Plan,
  { maxPasses }: { maxPasses: number },
  context: RunContext,
): Fitted {
  const problem = new CrfProblem(plan);
  const mistakes = new CrfMistakes(problem, problem.stepFactors(1));
  const lateness = new Float64Array(problem.layout.offsets.length);
  // A pass without mistakes is no reason to stop: the mean is still moving towards the weights that made it.
  const schedule = { stage: "perceptron", segmentCount: problem.segmentCount, epochs: maxPasses };
  let visits = 0;
  const reached = runEpochs(schedule, context, (order) => {
    let objective = 0;
    for (const segment of order) {
      const wrong = mistakes.examine(segment);
      if (wrong > 0) mistakes.step(1);
      const { weights, counts, size } = mistakes.difference;
      for (let at = 0; at < size; at++) lateness[weights[at]] += visits * counts[at];
      objective += wrong;
      visits++;
    }
    return { objective };
  });
  return {
    ...reached,
    values: problem.readWeights().map((value, weight) => value - lateness[weight] / visits),
  };
}
