import { countNames } from "../../features/key-table.ts";
import type { CrfWeights } from "./scorer.ts";

/** Whether the arrays agree with each other, so that the kernels, which check nothing, can be given them. */
export function areConsistent(
  { names, pairNames, rowSizes, labels, values }: CrfWeights,
  labelCount: number,
): boolean {
  let unplaced = labels.length;
  for (let row = 0; row < rowSizes.length; row++) unplaced -= rowSizes[row];
  for (let weight = 0; weight < labels.length; weight++) if (labels[weight] >= labelCount) return false;
  return (
    unplaced === 0 &&
    countNames(names) === rowSizes.length &&
    values.length === labels.length + countNames(pairNames) * labelCount ** 2
  );
}
