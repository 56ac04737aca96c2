/**
 * The reverse of scoring: adds each item's row of residuals to every weight row that the item names.
 *
 * A gradient is summed in fixed point, as i32. Integer addition is associative, so the sum does not depend on
 * which thread took which sentence, and it wraps, so only the final total has to fit. Online trainers add f32
 * rows straight to the weights, through a mask that keeps absent features at 0.
 */
import { byteOffsetOf, DENSE, keepRest, Rows, SPARSE_BATCH, splitReferences } from "../lattice/rows";
import { addTo } from "../runtime/vector";

/** Rounds to the nearest i32. */
// @inline
export function toFixedPoint(values: v128): v128 {
  return i32x4.trunc_sat_f32x4_s(f32x4.nearest(values));
}

// @inline
function addVector<T>(at: usize, amounts: v128, maskDistance: usize): void {
  if (isFloat<T>()) v128.store(at, f32x4.add(v128.load(at), v128.and(amounts, v128.load(at + maskDistance))));
  else v128.store(at, i32x4.add(v128.load(at), amounts));
}

/** Adds the first `vectors` (2, 4 or 6) vectors of `source`, held in registers, to the listed rows. */
// @inline
function addColumns<T>(
  target: usize,
  source: usize,
  list: usize,
  end: usize,
  maskDistance: usize,
  vectors: i32,
): void {
  const amounts0 = v128.load(source);
  const amounts1 = v128.load(source, 16);
  const amounts2 = v128.load(source, 32);
  const amounts3 = v128.load(source, 48);
  const amounts4 = v128.load(source, 64);
  const amounts5 = v128.load(source, 80);
  for (; list < end; list += 4) {
    const row = target + load<usize>(list);
    addVector<T>(row, amounts0, maskDistance);
    addVector<T>(row + 16, amounts1, maskDistance);
    if (vectors === 2) continue;
    addVector<T>(row + 32, amounts2, maskDistance);
    addVector<T>(row + 48, amounts3, maskDistance);
    if (vectors === 4) continue;
    addVector<T>(row + 64, amounts4, maskDistance);
    addVector<T>(row + 80, amounts5, maskDistance);
  }
}

function scatterSparseRows<T>(weights: usize, target: usize, list: usize, end: usize): void {
  while (end > list) {
    let next = list;
    for (let at = list; at < end; at += 8) {
      const reference = load<u32>(at);
      const source = load<usize>(at, 4);
      const cell = target + byteOffsetOf(reference);
      const amount = source + load<usize>(weights + byteOffsetOf(reference), 4);
      if (isFloat<T>()) addTo(cell, load<f32>(amount));
      else store<i32>(cell, load<i32>(cell) + load<i32>(amount));
      next = keepRest(next, reference, source);
    }
    end = next;
  }
}

/** `target` is laid out like the weights. For f32, `mask` is too, and holds all ones where a weight exists. */
export function scatterItems<T>(
  rows: Rows,
  references: usize,
  starts: usize,
  count: i32,
  source: usize,
  target: usize,
  mask: usize,
): void {
  const rowBytes = rows.rowBytes;
  const denseList = rows.denseList;
  const sparseList = rows.sparseList;
  const maskDistance = mask - target;
  let sparseEnd = sparseList;
  for (; count > 0; count--, starts += 4, source += rowBytes) {
    const first = references + (load<u32>(starts) << 2);
    const ends = splitReferences(
      first,
      references + (load<u32>(starts, 4) << 2),
      denseList,
      sparseEnd,
      source,
    );
    const denseEnd = <usize>(ends >> 32);
    sparseEnd = <usize>ends;
    let at: usize = 0;
    for (; at + 96 <= rowBytes; at += 96)
      addColumns<T>(target + at, source + at, denseList, denseEnd, maskDistance, 6);
    if (at + 64 === rowBytes) addColumns<T>(target + at, source + at, denseList, denseEnd, maskDistance, 4);
    else if (at < rowBytes) addColumns<T>(target + at, source + at, denseList, denseEnd, maskDistance, 2);
    if (count > 1 && sparseEnd < sparseList + SPARSE_BATCH) continue;
    scatterSparseRows<T>(rows.weights, target, sparseList, sparseEnd);
    sparseEnd = sparseList;
  }
}

/** As scatterItems, from f32 rows, each multiplied by the factor beside the reference in `factors`. */
export function scatterValuedItems<T>(
  rows: Rows,
  references: usize,
  factors: usize,
  starts: usize,
  count: i32,
  source: usize,
  target: usize,
  mask: usize,
): void {
  for (; count > 0; count--, starts += 4, source += rows.rowBytes) {
    for (let entry = load<u32>(starts) << 2; entry < load<u32>(starts, 4) << 2; entry += 4) {
      const reference = load<u32>(references + entry);
      const factor = load<f32>(factors + entry);
      const row = target + byteOffsetOf(reference);
      if ((reference & 31) === DENSE) {
        for (let at: usize = 0; at < rows.rowBytes; at += 16) {
          const amounts = f32x4.mul(v128.load(source + at), f32x4.splat(factor));
          addVector<T>(row + at, isFloat<T>() ? amounts : toFixedPoint(amounts), mask - target);
        }
        continue;
      }
      for (let index: u32 = 0; index < (reference & 31); index++) {
        const column = load<usize>(rows.weights + byteOffsetOf(reference) + (index << 3), 4);
        const amount = factor * load<f32>(source + column);
        const cell = row + (index << 3);
        if (isFloat<T>()) addTo(cell, amount);
        else store<i32>(cell, load<i32>(cell) + <i32>nearest(amount));
      }
    }
  }
}
