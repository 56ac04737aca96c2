/**
 * The pruned kernel: the polynomial one, less all but the commonest pairs of attributes. What is left is small enough to
 * keep as weights, so tagging needs no support vectors. Kudo and Matsumoto ("Fast Methods for Kernel-Based Text
 * Analysis", 2003) prune after training. Pruning before it lets the other weights make up for the loss.
 *
 *   K(x, z) = the summed weights of the attributes, and of the kept pairs, that both have
 */
import type { Arena } from "../../runtime/arena.ts";
import type { SvmExamples } from "./examples.ts";
import { featureCount, MOST_COMMON, MOST_PAIRS } from "./model.ts";
import type { Columns } from "./solver.ts";

/** A bound on pairs × labels, which is the bytes of their weights. */
const MOST_PAIR_WEIGHTS = 2 ** 22;
/** Weights in the kernel. Under the whole kernel a rare attribute counts mostly through its pairs; here it must count alone. */
const PAIR_WEIGHT = 2;
const COMMON_WEIGHT = 12;
const RARE_WEIGHT = 50;
/** See `unsettledExamples`. */
const SETTLING_SHARE = 0.97;

/** The pairs that the kernel keeps. */
export interface CommonPairs {
  /** [common attribute] → attribute, ascending, and [attribute] → common attribute, or -1. */
  common: Int32Array;
  numbers: Int32Array;
  /** [pair] → first × common attributes + second, where the first has the earlier slot. */
  cells: Int32Array;
}

/** The indexes of the `most` highest counts above 0, ascending. Of equal counts, the earlier are taken. */
function commonest(counts: Int32Array, most: number): Int32Array {
  const present: number[] = [];
  for (let index = 0; index < counts.length; index++) if (counts[index] > 0) present.push(index);
  present.sort((first, second) => counts[second] - counts[first]);
  return Int32Array.from(present.slice(0, most)).sort();
}

/** Writes to `cells` each pair of an example's common attributes, and gives their number. `found` is working space. */
function listPairs(
  slots: Int32Array[],
  example: number,
  { common, numbers }: Omit<CommonPairs, "cells">,
  found: Int32Array,
  cells: Int32Array,
): number {
  let end = 0;
  for (let slot = 0, count = 0; slot < slots.length; slot++) {
    const number = numbers[slots[slot][example]];
    if (number < 0) continue;
    for (let earlier = 0; earlier < count; earlier++) cells[end++] = found[earlier] + number;
    found[count++] = number * common.length;
  }
  return end;
}

/**
 * The examples that no attribute settles alone. One does if nearly all the other examples that have it share this one's
 * label, as with "the". Pairs would add nothing there, so only the rest choose them.
 */
function unsettledExamples({ slots, attributeCount, labelStarts }: SvmExamples): Int32Array {
  const isSettled = new Uint8Array(slots[0].length);
  const [counts, ofLabel] = [new Int32Array(attributeCount), new Int32Array(attributeCount)];
  for (const slot of slots) {
    for (let example = 0; example < slot.length; example++) counts[slot[example]]++;
    for (let label = 1; label < labelStarts.length; label++) {
      const [first, end] = [labelStarts[label - 1], labelStarts[label]];
      for (let example = first; example < end; example++) ofLabel[slot[example]]++;
      for (let example = first; example < end; example++)
        if (ofLabel[slot[example]] - 1 >= SETTLING_SHARE * counts[slot[example]]) isSettled[example] = 1;
      for (let example = first; example < end; example++) ofLabel[slot[example]] = 0;
    }
  }
  return Int32Array.from(isSettled.keys()).filter((example) => !isSettled[example]);
}

export function choosePairs(examples: SvmExamples): CommonPairs {
  const { slots, attributeCount, labelStarts } = examples;
  const unsettled = unsettledExamples(examples);
  const counts = new Int32Array(attributeCount);
  for (const slot of slots)
    for (let index = 0; index < unsettled.length; index++) counts[slot[unsettled[index]]]++;
  const common = commonest(counts, MOST_COMMON);
  const chosen = { common, numbers: new Int32Array(attributeCount).fill(-1) };
  for (const [number, attribute] of common.entries()) chosen.numbers[attribute] = number;

  const pairCounts = new Int32Array(common.length ** 2);
  const [found, cells] = [new Int32Array(slots.length), new Int32Array(featureCount(slots.length, 2))];
  for (const example of unsettled) {
    const count = listPairs(slots, example, chosen, found, cells);
    for (let index = 0; index < count; index++) pairCounts[cells[index]]++;
  }
  // A pair that comes wherever one of its attributes does, such as a word and its suffix, tells nothing new.
  for (let first = 0, cell = 0; first < common.length; first++) {
    for (let second = 0; second < common.length; second++, cell++)
      if (pairCounts[cell] === Math.min(counts[common[first]], counts[common[second]])) pairCounts[cell] = 0;
  }
  const most = Math.min(MOST_PAIRS, Math.floor(MOST_PAIR_WEIGHTS / (labelStarts.length - 1)));
  return { ...chosen, cells: commonest(pairCounts, most) };
}

/** After the empty column come those of the pairs, and then those of the attributes. */
export function prunedColumns(
  arena: Arena,
  { slots, attributeCount }: SvmExamples,
  pairs: CommonPairs,
): Columns {
  const exampleCount = slots[0].length;
  const firstSingle = 1 + pairs.cells.length;
  const columnOfCell = new Uint16Array(pairs.common.length ** 2);
  for (let pair = 0; pair < pairs.cells.length; pair++) columnOfCell[pairs.cells[pair]] = 1 + pair;
  const longest = 4 * Math.ceil(featureCount(slots.length, 2) / 4);
  const columns = {
    rows: arena.region(Int32Array, exampleCount * longest),
    rowStarts: arena.region(Int32Array, exampleCount),
    rowSizes: arena.region(Int32Array, exampleCount),
    columnWeights: arena.region(Float32Array, firstSingle + attributeCount),
    own: arena.region(Float32Array, exampleCount),
    diagonals: arena.region(Float32Array, exampleCount),
  };
  const weights = columns.columnWeights.view.fill(PAIR_WEIGHT, 1).fill(RARE_WEIGHT, firstSingle);
  for (const attribute of pairs.common) weights[firstSingle + attribute] = COMMON_WEIGHT;
  const rows = columns.rows.view;
  const [found, cells] = [new Int32Array(slots.length), new Int32Array(longest)];
  for (let example = 0, start = 0; example < exampleCount; example++) {
    let end = start;
    for (let index = 0, count = listPairs(slots, example, pairs, found, cells); index < count; index++) {
      rows[end] = 4 * columnOfCell[cells[index]];
      end += Number(rows[end] > 0);
    }
    let diagonal = PAIR_WEIGHT * (end - start);
    for (const slot of slots) {
      rows[end++] = 4 * (firstSingle + slot[example]);
      diagonal += weights[firstSingle + slot[example]];
    }
    columns.diagonals.view[example] = diagonal;
    columns.rowStarts.view[example] = 4 * start;
    columns.rowSizes.view[example] = 4 * (end - start);
    start = 4 * Math.ceil(end / 4);
  }
  return columns;
}
