/** From the solution for the pruned kernel to its weights. */

import type { FeatureIndex } from "../../features/indexer.ts";
import { rowStartsOf } from "../../lattice/weight-layout.ts";
import type { CrfWeights } from "../crf/scorer.ts";
import type { SvmExamples } from "./examples.ts";
import { constantAttribute, type PrunedWeights } from "./model.ts";
import type { CommonPairs } from "./pruning.ts";
import type { Columns } from "./solver.ts";

/** Weights are whole numbers of 1 / STEPS, and none is more than MOST_STEPS from 0. */
const STEPS = 64;
const MOST_STEPS = 127;

/** Sets `weights` to one label's: [column] → its weight in the kernel × Σ α y over the examples that have it. */
function sumExamples(
  weights: Float32Array,
  columns: Columns,
  labels: Int32Array,
  alphas: Float32Array,
  label: number,
): void {
  const [rows, starts, sizes] = [columns.rows.view, columns.rowStarts.view, columns.rowSizes.view];
  const factors = columns.columnWeights.view;
  weights.fill(0);
  for (let example = 0; example < labels.length; example++) {
    const alpha = alphas[label * labels.length + example];
    if (alpha === 0) continue;
    const step = labels[example] === label ? alpha : -alpha;
    for (let at = starts[example] >> 2, end = at + (sizes[example] >> 2); at < end; at++)
      weights[rows[at] >> 2] += step * factors[rows[at] >> 2];
  }
}

function largestOf(weights: Float32Array): number {
  let largest = 0;
  for (let at = 0; at < weights.length; at++)
    if (Math.abs(weights[at]) > largest) largest = Math.abs(weights[at]);
  return largest;
}

/** Appends an attribute, its label and its steps for each weight that does not round to 0. */
function listWeights(entries: number[], weights: Float32Array, label: number, scale: number): void {
  for (let attribute = 0; attribute < weights.length; attribute++) {
    const steps = scale * weights[attribute];
    if (Math.abs(steps) > 0.5) entries.push(attribute, label, Math.round(steps));
  }
}

/** Sorts those entries into rows, and names the attributes that have one. */
function singlesOf(entries: number[], index: FeatureIndex): CrfWeights {
  const rowSizes = new Uint16Array(index.lists.attributeCount);
  for (let at = 0; at < entries.length; at += 3) rowSizes[entries[at]]++;
  const places = rowStartsOf({ rowSizes });
  const labels = new Uint16Array(entries.length / 3);
  const values = new Float32Array(labels.length);
  for (let at = 0; at < entries.length; at += 3) {
    const place = places[entries[at]]++;
    labels[place] = entries[at + 1];
    values[place] = entries[at + 2] / STEPS;
  }
  return {
    names: index.names(rowSizes),
    transitionNames: { strings: [], runs: [] },
    rowSizes: rowSizes.filter((size) => size > 0),
    labels,
    values,
  };
}

/** `alphas` is [label][example]. Only the weights' ratios matter, so they are scaled until the largest fills a byte. */
export function prunedWeightsOf(
  examples: SvmExamples,
  alphas: Float32Array,
  index: FeatureIndex,
  { common, cells }: CommonPairs,
  columns: Columns,
  history: number,
): PrunedWeights {
  const labelCount = examples.labelStarts.length - 1;
  const weights = new Float32Array(columns.columnWeights.length);
  let largest = 0;
  for (let label = 0; label < labelCount; label++) {
    sumExamples(weights, columns, examples.labels, alphas, label);
    largest = Math.max(largest, largestOf(weights));
  }
  const scale = MOST_STEPS / (largest || 1);

  const firstNamed = constantAttribute(history, labelCount) + 1;
  const endNamed = firstNamed + index.lists.attributeCount;
  const rowCount = cells.length + firstNamed;
  const rows = new Uint8Array(rowCount * labelCount);
  const entries: number[] = [];
  for (let label = 0; label < labelCount; label++) {
    sumExamples(weights, columns, examples.labels, alphas, label);
    // The rows are in the columns' order, after the empty one.
    for (let row = 0; row < rowCount; row++)
      rows[row * labelCount + label] = Math.round(scale * weights[1 + row]);
    listWeights(entries, weights.subarray(1 + rowCount, 1 + cells.length + endNamed), label, scale);
  }

  const isCommon = new Uint8Array(endNamed);
  for (const attribute of common) isCommon[attribute] = 1;
  return {
    history,
    singles: singlesOf(entries, index),
    unnamed: common.filter((attribute) => attribute < firstNamed),
    names: index.names(isCommon.subarray(firstNamed)),
    firsts: Uint16Array.from(cells, (cell) => Math.floor(cell / common.length)),
    seconds: Uint16Array.from(cells, (cell) => cell % common.length),
    rows,
  };
}
