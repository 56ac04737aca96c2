import type { CrfWeights } from "../../wasm/crf-scorer.ts";
import type { AttributeNames } from "../../wasm/key-table.ts";

/** How many names there are, or NaN if the parts of one are missing. */
function countNames({ runs }: AttributeNames): number {
  const isWhole = runs.every(
    ({ literals, count, parts }) =>
      literals.length === parts.length + 1 && count >= 0 && parts.every(({ length }) => length === count),
  );
  return isWhole ? runs.reduce((sum, { count }) => sum + count, 0) : Number.NaN;
}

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
