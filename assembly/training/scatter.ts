/**
 * The reverse of scoring: adds each item's row of residuals to every weight row that the item names.
 *
 * A gradient is summed in fixed point, as i32. Integer addition is associative, so the sum does not depend on
 * which thread took which sentence, and it wraps, so only the final total has to fit. Online trainers add f32
 * rows straight to the weights, through a mask that keeps absent features at 0.
 */
import { byteOffsetOf, DENSE, keepRest, Rows, SPARSE_BATCH, splitReferences } from "../lattice/rows";
import { addScaled, addTo } from "../runtime/vector";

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

/** As scatterItems, from f32 rows, each multiplied by the factor beside its reference. Full rows need no `mask`. */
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
  const rowBytes = rows.rowBytes;
  const weights = rows.weights;
  for (; count > 0; count--, starts += 4, source += rowBytes) {
    // Both lists hold (reference, factor), and are filled without a branch.
    let denseEnd = rows.denseList;
    let sparseEnd = rows.sparseList;
    for (let at = load<u32>(starts) << 2, end = load<u32>(starts, 4) << 2; at < end; at += 4) {
      const size = load<u32>(references + at) & 31;
      const entry = <u64>load<u32>(references + at) | ((<u64>load<u32>(factors + at)) << 32);
      store<u64>(denseEnd, entry);
      store<u64>(sparseEnd, entry);
      denseEnd += (<usize>(size === DENSE)) << 3;
      sparseEnd += (<usize>(size - 1 < DENSE - 1)) << 3;
    }
    for (let entry = rows.denseList; entry < denseEnd; entry += 8) {
      const row = target + byteOffsetOf(load<u32>(entry));
      if (isFloat<T>() && !mask) addScaled(row, source, load<f32>(entry, 4), rowBytes);
      else {
        for (let at: usize = 0; at < rowBytes; at += 16) {
          const amounts = f32x4.mul(v128.load(source + at), v128.load32_splat(entry, 4));
          addVector<T>(row + at, isFloat<T>() ? amounts : toFixedPoint(amounts), mask - target);
        }
      }
    }
    while (sparseEnd > rows.sparseList) {
      let next = rows.sparseList;
      for (let entry = next; entry < sparseEnd; entry += 8) {
        const reference = load<u32>(entry);
        const cell = target + byteOffsetOf(reference);
        const amount =
          load<f32>(entry, 4) * load<f32>(source + load<usize>(weights + byteOffsetOf(reference), 4));
        if (isFloat<T>()) addTo(cell, amount);
        else store<i32>(cell, load<i32>(cell) + <i32>nearest(amount));
        next = keepRest(next, reference, load<usize>(entry, 4));
      }
      sparseEnd = next;
    }
  }
}
