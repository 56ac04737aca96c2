/** Where a CRF's weights lie in memory, for tagging and training alike. See assembly/lattice/rows.ts. */
import { LimitError } from "../errors.ts";
import type { Arena, Region } from "../runtime/arena.ts";

/** Which weights exist. Their order is that of `labels`, then [transition attribute][previous label][label]. */
export interface WeightShape {
  /** [attribute] → how many labels it has a weight for. */
  rowSizes: Uint16Array;
  /** Those labels, attribute by attribute, ascending within each. */
  labels: Uint16Array;
}

export interface WeightLayout {
  /** Floats in a dense row. */
  stride: number;
  /** [attribute] and [transition attribute] → reference. */
  references: Int32Array;
  transitionReferences: Int32Array;
  /** [weight] → offset. */
  offsets: Int32Array;
  /** Sparse rows come first, and these are their cells with the labels filled in. Then come dense rows, then matrices. */
  sparseRows: Int32Array;
  transitionStart: number;
  size: number;
}

export const DENSE = 31;
/** A reference has 27 bits for its offset. */
export const MOST_FLOATS = 2 ** 27;

/** [attribute + 1] → its first weight. */
export function rowStartsOf({ rowSizes }: Pick<WeightShape, "rowSizes">): Int32Array {
  const starts = new Int32Array(rowSizes.length + 1);
  for (let row = 0; row < rowSizes.length; row++) starts[row + 1] = starts[row] + rowSizes[row];
  return starts;
}

export function strideOf(labelCount: number): number {
  return Math.ceil(labelCount / 8) * 8;
}

export function layOutWeights(
  { rowSizes, labels }: WeightShape,
  matrixCount: number,
  labelCount: number,
): WeightLayout {
  const stride = strideOf(labelCount);
  // Cache lines count for more than instructions, and a line holds eight sparse weights.
  const denseFrom = Math.min(DENSE, Math.max(2, stride / 4));
  let sparseSize = 0;
  let denseCount = 0;
  for (let attribute = 0; attribute < rowSizes.length; attribute++) {
    if (rowSizes[attribute] < denseFrom) sparseSize += 2 * rowSizes[attribute];
    else denseCount++;
  }
  const denseStart = Math.ceil(sparseSize / 16) * 16;
  const transitionStart = denseStart + denseCount * stride;
  const size = transitionStart + matrixCount * stride * stride;
  if (size > 0.75 * MOST_FLOATS) {
    throw new LimitError(
      `the model's weights take ${Math.round(size / 2 ** 18)} MB, too much for memory; use fewer features`,
    );
  }

  const references = new Int32Array(rowSizes.length);
  const offsets = new Int32Array(labels.length + matrixCount * labelCount * labelCount);
  const sparseRows = new Int32Array(sparseSize);
  let weight = 0;
  for (let attribute = 0, sparse = 0, dense = denseStart; attribute < rowSizes.length; attribute++) {
    const rowSize = rowSizes[attribute];
    const end = weight + rowSize;
    if (rowSize >= denseFrom) {
      references[attribute] = (dense << 5) | DENSE;
      for (; weight < end; weight++) offsets[weight] = dense + labels[weight];
      dense += stride;
    } else if (rowSize > 0) {
      references[attribute] = (sparse << 5) | rowSize;
      for (; weight < end; weight++) {
        offsets[weight] = sparse;
        sparseRows[sparse + 1] = 4 * labels[weight];
        sparse += 2;
      }
    }
  }
  const transitionReferences = new Int32Array(matrixCount);
  for (let attribute = 0; attribute < matrixCount; attribute++) {
    const matrix = transitionStart + attribute * stride * stride;
    transitionReferences[attribute] = (matrix << 5) | DENSE;
    for (let from = 0; from < labelCount; from++) {
      for (let to = 0; to < labelCount; to++) offsets[weight++] = matrix + from * stride + to;
    }
  }
  return { stride, references, transitionReferences, offsets, sparseRows, transitionStart, size };
}

/** Makes room for a layout's weights, all 0, and for `extra` floats after them. */
export function allocateWeights(
  arena: Arena,
  { size, sparseRows }: WeightLayout,
  extra: number,
): Region<Float32Array> {
  const weights = arena.region(Float32Array, size + extra);
  new Int32Array(arena.memory.buffer, weights.pointer).set(sparseRows);
  return weights;
}
