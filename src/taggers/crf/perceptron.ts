/**
 * The averaged structured perceptron (Collins, 2002). Its objective is the number of tags it got wrong in a pass.
 *
 * If Δ is added after c of N visits, it is in N - c of the weight vectors, so their mean is w - Σ c·Δ / N.
 */
import { Random } from "../../random.ts";
import { readWeights } from "../../training/compact-weights.ts";
import { CrfMistakes } from "../../training/crf-mistakes.ts";
import type { Optimiser } from "./model.ts";

export const trainPerceptron: Optimiser = (problem, { maxPasses }, context, start) => {
  const { lists, sentenceStarts } = problem.examples;
  // An attribute with large values takes small steps, so that it moves the scores no more than any other.
  const largest = problem.largestValues as Float32Array;
  const steps = lists.values?.map((value, at) => value / Math.max(1, largest[lists.attributes[at]]) ** 2);
  const mistakes = new CrfMistakes(problem, steps, start);
  const random = new Random(context.seed);
  const lateness = new Float64Array(problem.layout.offsets.length);
  let visits = 0;
  let passes = 0;
  let objective = 0;
  do {
    objective = 0;
    for (const sentence of random.permutation(sentenceStarts.length - 1)) {
      const wrong = mistakes.examine(sentence);
      if (wrong > 0) mistakes.step(1);
      mistakes.difference.forEach((count, weight) => {
        lateness[weight] += visits * count;
      });
      objective += wrong;
      visits++;
    }
    passes++;
    context.report({ stage: "perceptron", fraction: Math.min(1, passes / maxPasses), passes, objective });
    // A pass without mistakes is no reason to stop: the mean is still moving towards the weights that made it.
  } while (passes < maxPasses);
  const values = readWeights(problem).map((value, weight) => value - lateness[weight] / visits);
  return { values, objective, passes };
};
