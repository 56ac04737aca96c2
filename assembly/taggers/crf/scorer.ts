/** A token's scores: the summed rows of the words around it, plus the rows of its other attributes. */
import { findReferences, NARROW_UNIT, Places, recordsAt, TokenFeatures } from "../../features/extractor";
import { addSparseRows, byteOffsetOf, DENSE, Rows } from "../../lattice/rows";
import { addScaled } from "../../runtime/vector";

@unmanaged
export class Scorer {
  features: TokenFeatures;
  sums: Places;
  isNarrow: i32;
  rows: Rows;
  /** Scratch for a window: [attribute][token] references, and two lists of as many (reference, score row) pairs. */
  references: usize;
  denseList: usize;
  sparseList: usize;
}

// @inline
function add<T>(sum: v128, cells: v128): v128 {
  return isFloat<T>() ? f32x4.add(sum, cells) : i16x8.add(sum, cells);
}

/** Stores a vector of sums as scores, and gives the address after them. */
// @inline
function put<T>(target: usize, sums: v128, unit: v128): usize {
  if (isFloat<T>()) {
    v128.store(target, sums);
    return target + 16;
  }
  v128.store(target, f32x4.mul(f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(sums)), unit));
  v128.store(target, f32x4.mul(f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_s(sums)), unit), 16);
  return target + 32;
}

/**
 * Sums three or four vectors of each place's row, in registers, and gives the address after their scores. Summed rows
 * are not padded, so the labels past the last get whatever follows in the record. The lattice forbids those.
 */
// @inline
function sumVectors<T>(
  places: usize,
  placesEnd: usize,
  token: usize,
  part: usize,
  scores: usize,
  end: usize,
  hasFour: bool,
): usize {
  const unit = f32x4.splat(NARROW_UNIT);
  let sum0 = i32x4.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  for (let at = places; at < placesEnd; at += 8) {
    const row = load<usize>(load<usize>(at) + token) + load<usize>(at, 4) + part;
    sum0 = add<T>(sum0, v128.load(row));
    sum1 = add<T>(sum1, v128.load(row, 16));
    sum2 = add<T>(sum2, v128.load(row, 32));
    if (hasFour) sum3 = add<T>(sum3, v128.load(row, 48));
  }
  scores = put<T>(scores, sum0, unit);
  if (scores < end) scores = put<T>(scores, sum1, unit);
  if (scores < end) scores = put<T>(scores, sum2, unit);
  return hasFour ? put<T>(scores, sum3, unit) : scores;
}

function sumRecords<T>(scorer: Scorer, first: i32, count: i32, scores: usize): void {
  const rowBytes = scorer.rows.rowBytes;
  const places = scorer.denseList;
  const placesEnd = places + (scorer.sums.count << 3);
  for (let at = places, place = scorer.sums.list; at < placesEnd; at += 8, place += 8) {
    store<usize>(at, recordsAt(scorer.features.positions, place, first));
    store<usize>(at, load<usize>(place, 4), 4);
  }
  for (let token: usize = 0; token < <usize>(count << 2); token += 4) {
    const end = scores + rowBytes;
    let part: usize = 0;
    for (; scores + (isFloat<T>() ? 48 : 96) < end; part += 64)
      scores = sumVectors<T>(places, placesEnd, token, part, scores, end, true);
    // A fourth vector that is not needed would often cost a cache line.
    if (scores < end) scores = sumVectors<T>(places, placesEnd, token, part, scores, end, false);
  }
}

/** Writes the scores of `count` tokens from `first`, no more than a window. */
export function scoreTokens(scorer: Scorer, first: i32, count: i32, scores: usize): void {
  const features = scorer.features;
  const weights = scorer.rows.weights;
  const rowBytes = scorer.rows.rowBytes;
  if (scorer.isNarrow) sumRecords<i16>(scorer, first, count, scores);
  else sumRecords<f32>(scorer, first, count, scores);
  findReferences(features, first, count, scorer.references, count << 2, 4);
  // Sorting the references into two lists, without a branch, leaves only loops that are easy to predict.
  let dense = scorer.denseList;
  let sparse = scorer.sparseList;
  let next = scorer.references;
  for (let slot = features.own.count + features.templateCount; slot > 0; slot--) {
    for (let row = scores, end = scores + count * rowBytes; row < end; row += rowBytes, next += 4) {
      const reference = load<u32>(next);
      const pair = <u64>reference | ((<u64>row) << 32);
      store<u64>(dense, pair);
      store<u64>(sparse, pair);
      dense += (<usize>((reference & 31) === DENSE)) << 3;
      sparse += (<usize>((reference & 31) - 1 < DENSE - 1)) << 3;
    }
  }
  for (let at = scorer.denseList; at < dense; at += 8)
    addScaled(load<usize>(at, 4), weights + byteOffsetOf(load<u32>(at)), 1, rowBytes);
  addSparseRows(weights, scorer.sparseList, sparse);
}
