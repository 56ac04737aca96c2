/** Copies between a problem's padded weights and plain arrays in the order of WeightShape. */
import type { CrfProblem } from "./crf-problem.ts";

export function readWeights({ weights, layout: { offsets } }: CrfProblem): Float32Array {
  const padded = weights.view;
  const values = new Float32Array(offsets.length);
  for (let weight = 0; weight < offsets.length; weight++) values[weight] = padded[offsets[weight]];
  return values;
}

export function writeWeights(problem: CrfProblem, values: Float32Array): void {
  const padded = problem.weights.view;
  const { offsets } = problem.layout;
  for (let weight = 0; weight < offsets.length; weight++) padded[offsets[weight]] = values[weight];
  problem.touch();
}
