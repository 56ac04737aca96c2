/** Nearest neighbours by dot product, and the steps of spherical k-means. Vectors are f32 rows of `bytes`. */
import { addScaled, dot, multiplyAdd } from "../../runtime/vector";

/** Gives each vector the length 1, unless it is 0. */
export function normaliseVectors(vectors: usize, count: i32, bytes: usize): void {
  for (const end = vectors + count * bytes; vectors < end; vectors += bytes) {
    const length = sqrt(dot(vectors, vectors, bytes));
    for (let at = vectors; length > 0 && at < vectors + bytes; at += 16)
      v128.store(at, f32x4.div(v128.load(at), f32x4.splat(length)));
  }
}

/** Adds each vector to the row of `sums` that i32 `classes` names. */
export function sumByClass(vectors: usize, count: i32, bytes: usize, classes: usize, sums: usize): void {
  for (let index = 0; index < count; index++)
    addScaled(sums + load<i32>(classes + (index << 2)) * bytes, vectors + index * bytes, 1, bytes);
}

@unmanaged
export class Search {
  bytes: usize;
  /** Two tables of vectors, each with an i32 list of its rows that take part. */
  queries: usize;
  queryRows: usize;
  queryCount: i32;
  candidates: usize;
  candidateRows: usize;
  candidateCount: i32;
  /** i32 [query][wanted] the rows of the nearest candidates, nearest first. No more are wanted than there are. */
  found: usize;
  wanted: i32;
  /** Scratch: f32 [wanted], and the candidates, padded to a multiple of LANES, as [block][dimension][lane]. */
  scores: usize;
  blocks: usize;
}

/** This many candidates are scored at once, in four registers. */
const LANES = 16;

function interleave(search: Search): void {
  for (let index = 0; index < search.candidateCount; index++) {
    const vector = search.candidates + load<i32>(search.candidateRows + (index << 2)) * search.bytes;
    const lane = search.blocks + (index - (index % LANES)) * search.bytes + ((index % LANES) << 2);
    for (let at: usize = 0; at < search.bytes; at += 4) store<f32>(lane + LANES * at, load<f32>(vector + at));
  }
}

/** Ranks a candidate among the best so far. The earlier of equal ones stays ahead. */
function rank(search: Search, found: usize, index: i32, score: f32): void {
  const scores = search.scores;
  let at = (search.wanted - 1) << 2;
  if (index >= search.candidateCount || !(score > load<f32>(scores + at))) return;
  for (; at > 0 && score > load<f32>(scores + at - 4); at -= 4) {
    store<f32>(scores + at, load<f32>(scores + at - 4));
    store<i32>(found + at, load<i32>(found + at - 4));
  }
  store<f32>(scores + at, score);
  store<i32>(found + at, load<i32>(search.candidateRows + (index << 2)));
}

// @inline
function rankFour(search: Search, found: usize, first: i32, scores: v128): void {
  if (!v128.any_true(f32x4.gt(scores, v128.load32_splat(search.scores + ((search.wanted - 1) << 2))))) return;
  rank(search, found, first, f32x4.extract_lane(scores, 0));
  rank(search, found, first + 1, f32x4.extract_lane(scores, 1));
  rank(search, found, first + 2, f32x4.extract_lane(scores, 2));
  rank(search, found, first + 3, f32x4.extract_lane(scores, 3));
}

export function findNearest(search: Search): void {
  interleave(search);
  for (let query = 0; query < search.queryCount; query++) {
    const vector = search.queries + load<i32>(search.queryRows + (query << 2)) * search.bytes;
    const end = vector + search.bytes;
    const found = search.found + ((query * search.wanted) << 2);
    for (let place = 0; place < search.wanted; place++) store<f32>(search.scores + (place << 2), -Infinity);
    for (let first = 0, block = search.blocks; first < search.candidateCount; first += LANES) {
      let sum0 = f32x4.splat(0);
      let sum1 = sum0;
      let sum2 = sum0;
      let sum3 = sum0;
      for (let at = vector; at < end; at += 4, block += 4 * LANES) {
        const factor = v128.load32_splat(at);
        sum0 = multiplyAdd(sum0, factor, v128.load(block));
        sum1 = multiplyAdd(sum1, factor, v128.load(block, 16));
        sum2 = multiplyAdd(sum2, factor, v128.load(block, 32));
        sum3 = multiplyAdd(sum3, factor, v128.load(block, 48));
      }
      rankFour(search, found, first, sum0);
      rankFour(search, found, first + 4, sum1);
      rankFour(search, found, first + 8, sum2);
      rankFour(search, found, first + 12, sum3);
    }
  }
}
