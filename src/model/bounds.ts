/** Checks on the numbers in a stored model, which may be millions. */
import type { TypedArray } from "../runtime/arena.ts";

/**
 * Large arrays of any type are copied through this, natively. One loop over one type is optimised once, early,
 * where a loop over several is optimised afresh for each.
 */
const block = new Float64Array(2048);

function sumBlock(count: number, least: number, most: number): number {
  let sum = 0;
  for (let index = 0; index < count; index++)
    sum += block[index] >= least && block[index] <= most ? block[index] : Number.NaN;
  return sum;
}

type Numbers = readonly number[] | TypedArray;

/** The values' sum, or NaN unless every one is from `least` to `most`. */
export function sumWithin(values: Numbers, least: number, most: number): number {
  let sum = 0;
  for (let first = 0; first < values.length; first += block.length) {
    const part = values.slice(first, first + block.length);
    block.set(part);
    sum += sumBlock(part.length, least, most);
  }
  return sum;
}

export function areWithin(values: Numbers, least: number, most: number): boolean {
  return !Number.isNaN(sumWithin(values, least, most));
}

/** Whether every value is an index into a list of `count`. */
export function areIndexes(values: Numbers, count: number): boolean {
  return areWithin(values, 0, count - 1);
}

export function haveLength(length: number, ...lists: ArrayLike<unknown>[]): boolean {
  return lists.every((items) => items.length === length);
}

/** No training gives a weight beyond this, and sums of much larger ones would overflow. */
export const LARGEST_WEIGHT = 1e12;

export function areWeights(values: Float32Array): boolean {
  return areWithin(values, -LARGEST_WEIGHT, LARGEST_WEIGHT);
}
