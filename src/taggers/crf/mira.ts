/**
 * MIRA as CRF++ has it: sentences in order, one best path each, and no averaging. A wrongly tagged sentence adds
 * μ·Δ, with μ = max(0, (wrong tags - w·Δ) / ‖Δ‖²), and one sentence's μ values total at most C over the run.
 * The objective is the sum of those numerators in a pass.
 */
import { readWeights } from "../../training/compact-weights.ts";
import { CrfMistakes } from "../../training/crf-mistakes.ts";
import type { Optimiser } from "./model.ts";

export const trainMira: Optimiser = (problem, { cost, shrinkingSize, maxPasses }, context, start) => {
  const mistakes = new CrfMistakes(problem, problem.examples.lists.values, start);
  const sentenceCount = problem.examples.sentenceStarts.length - 1;
  const spent = new Float64Array(sentenceCount);
  const timesRight = new Int32Array(sentenceCount);
  let passes = 0;
  let objective = 0;
  let quietPasses = 0;
  do {
    let isQuiet = true;
    let wrongTokens = 0;
    let wrongSentences = 0;
    objective = 0;
    for (let sentence = 0; sentence < sentenceCount; sentence++) {
      if (timesRight[sentence] >= Math.max(1, shrinkingSize)) continue;
      const wrong = mistakes.examine(sentence);
      timesRight[sentence] = wrong > 0 ? 0 : timesRight[sentence] + 1;
      if (wrong === 0) continue;
      const { margin, squaredNorm } = mistakes.measure();
      // Where the two paths have the same features, no step can help, and this is infinite.
      const wanted = Math.max(0, (wrong - margin) / squaredNorm);
      const size = Math.min(wanted, cost - spent[sentence]);
      if (wanted > 0 && size === wanted) isQuiet = false;
      if (size > 0) mistakes.step(size);
      spent[sentence] = size === wanted ? spent[sentence] + size : cost;
      objective += wrong - margin;
      wrongTokens += wrong;
      wrongSentences++;
    }
    passes++;
    quietPasses = isQuiet ? quietPasses + 1 : 0;
    if (isQuiet) timesRight.fill(0);
    const fraction = Math.min(1, Math.max(passes / maxPasses, passes / (passes + 20)));
    context.report({
      stage: "MIRA",
      fraction,
      passes,
      objective,
      tokenErrors: wrongTokens / problem.examples.labels.length,
      sentenceErrors: wrongSentences / sentenceCount,
    });
  } while (passes < maxPasses && quietPasses < 2);
  return { values: readWeights(problem), objective, passes };
};
