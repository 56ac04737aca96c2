/**
 * Weight rows, and the scores that tokens get from them.
 *
 * An attribute's weights are named by a reference, offset << 5 | size, with the offset in floats:
 *   size 0        no weights
 *   size 1 to 30  a sparse row: `size` entries, each an f32 weight and its label's byte offset in a dense row
 *   size 31       a dense row: one weight for each label, padded
 * Item i (a token, or a list of attributes that fire together) has the references starts[i] to starts[i + 1].
 */
import { addScaled, addTo } from "../runtime/vector";

export const DENSE: u32 = 31;

@unmanaged
export class Rows {
  /** f32 [offset] */
  weights: usize;
  /** The length of a dense row. */
  rowBytes: usize;
  /** Scratch for one item's dense rows: u32 byte offsets. */
  denseList: usize;
  /** Scratch for sparse rows that wait their turn: (reference, score row) pairs, for one item and SPARSE_BATCH. */
  sparseList: usize;
}

/** Sparse rows wait until this many bytes of them are listed, so that they run in one predictable loop. */
export const SPARSE_BATCH: usize = 2048;

// @inline
export function byteOffsetOf(reference: u32): usize {
  return (<usize>(reference >> 5)) << 2;
}

/**
 * Appends each reference to the dense or the sparse list, without a branch. Gives the new ends of the two
 * lists, dense in the high half.
 */
// @inline
export function splitReferences(references: usize, end: usize, dense: usize, sparse: usize, row: usize): u64 {
  for (; references < end; references += 4) {
    const reference = load<u32>(references);
    const size = reference & 31;
    store<usize>(dense, byteOffsetOf(reference));
    dense += (<usize>(size === DENSE)) << 2;
    store<u32>(sparse, reference);
    store<usize>(sparse, row, 4);
    sparse += (<usize>(size - 1 < DENSE - 1)) << 3;
  }
  return ((<u64>dense) << 32) | <u64>sparse;
}

/** Sums the first `vectors` (2, 4 or 6, a constant) vectors of the listed rows in registers. */
// @inline
function sumColumns(target: usize, weights: usize, list: usize, end: usize, vectors: i32): void {
  let sum0 = f32x4.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  let sum4 = sum0;
  let sum5 = sum0;
  for (; list < end; list += 4) {
    const row = weights + load<usize>(list);
    sum0 = f32x4.add(sum0, v128.load(row));
    sum1 = f32x4.add(sum1, v128.load(row, 16));
    if (vectors === 2) continue;
    sum2 = f32x4.add(sum2, v128.load(row, 32));
    sum3 = f32x4.add(sum3, v128.load(row, 48));
    if (vectors === 4) continue;
    sum4 = f32x4.add(sum4, v128.load(row, 64));
    sum5 = f32x4.add(sum5, v128.load(row, 80));
  }
  v128.store(target, sum0);
  v128.store(target, sum1, 16);
  if (vectors === 2) return;
  v128.store(target, sum2, 32);
  v128.store(target, sum3, 48);
  if (vectors === 4) return;
  v128.store(target, sum4, 64);
  v128.store(target, sum5, 80);
}

/**
 * Lists, at `next`, what is left of a sparse row after its first weight, and gives the list's new end. Taking one
 * weight from every row in each round leaves no loop whose length depends on a row's.
 */
// @inline
export function keepRest(next: usize, reference: u32, row: usize): usize {
  store<u32>(next, reference + (2 << 5) - 1);
  store<usize>(next, row, 4);
  return next + ((<usize>((reference & 31) > 1)) << 3);
}

// @inline
function addSparseWeight(scores: usize, entry: usize, value: f32): void {
  addTo(scores + load<usize>(entry, 4), value * load<f32>(entry));
}

export function addSparseRows(weights: usize, list: usize, end: usize): void {
  while (end > list) {
    let next = list;
    for (let at = list; at < end; at += 8) {
      const reference = load<u32>(at);
      const scores = load<usize>(at, 4);
      addSparseWeight(scores, weights + byteOffsetOf(reference), 1);
      next = keepRest(next, reference, scores);
    }
    end = next;
  }
}

/** scores[i] = the sum of item i's rows, for `count` items. */
export function scoreItems(rows: Rows, references: usize, starts: usize, count: i32, scores: usize): void {
  const weights = rows.weights;
  const rowBytes = rows.rowBytes;
  const denseList = rows.denseList;
  const sparseList = rows.sparseList;
  let sparseEnd = sparseList;
  for (; count > 0; count--, starts += 4, scores += rowBytes) {
    const first = references + (load<u32>(starts) << 2);
    const ends = splitReferences(
      first,
      references + (load<u32>(starts, 4) << 2),
      denseList,
      sparseEnd,
      scores,
    );
    const denseEnd = <usize>(ends >> 32);
    sparseEnd = <usize>ends;
    let at: usize = 0;
    for (; at + 96 <= rowBytes; at += 96) sumColumns(scores + at, weights + at, denseList, denseEnd, 6);
    if (at + 64 === rowBytes) sumColumns(scores + at, weights + at, denseList, denseEnd, 4);
    else if (at < rowBytes) sumColumns(scores + at, weights + at, denseList, denseEnd, 2);
    if (count > 1 && sparseEnd < sparseList + SPARSE_BATCH) continue;
    addSparseRows(weights, sparseList, sparseEnd);
    sparseEnd = sparseList;
  }
}

/** As scoreItems, with each row multiplied by the f32 beside its reference in `values`. */
export function scoreValuedItems(
  rows: Rows,
  references: usize,
  values: usize,
  starts: usize,
  count: i32,
  scores: usize,
): void {
  memory.fill(scores, 0, <usize>count * rows.rowBytes);
  for (; count > 0; count--, starts += 4, scores += rows.rowBytes) {
    for (let at = load<u32>(starts) << 2; at < load<u32>(starts, 4) << 2; at += 4) {
      const reference = load<u32>(references + at);
      const value = load<f32>(values + at);
      const row = rows.weights + byteOffsetOf(reference);
      if ((reference & 31) === DENSE) addScaled(scores, row, value, rows.rowBytes);
      else
        for (let index: u32 = 0; index < (reference & 31); index++)
          addSparseWeight(scores, row + (index << 3), value);
    }
  }
}
