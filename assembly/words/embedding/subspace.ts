/**
 * The leading singular vectors of the matrix A of contexts, by subspace iteration from a random start (Halko,
 * Martinsson and Tropp, 2011): Q ← orth(AᵀAQ). Q is f32 [column][dimension], in rows of `bytes`.
 */
import { addScaled } from "../../runtime/vector";
import { Contexts } from "./sample";

/** Writes AQ to `vectors`, and adds AᵀAQ to `next`. */
export function projectRows(matrix: Contexts, basis: usize, vectors: usize, next: usize, bytes: usize): void {
  for (let row = 0; row < matrix.rowCount; row++, vectors += bytes) {
    const start = matrix.cells + (load<i32>(matrix.starts + (row << 2)) << 3);
    const end = matrix.cells + (load<i32>(matrix.starts + (row << 2), 4) << 3);
    memory.fill(vectors, 0, bytes);
    for (let cell = start; cell < end; cell += 8)
      addScaled(vectors, basis + load<i32>(cell) * bytes, load<f32>(cell, 4), bytes);
    for (let cell = start; cell < end; cell += 8)
      addScaled(next + load<i32>(cell) * bytes, vectors, load<f32>(cell, 4), bytes);
  }
}

function dotColumns(first: usize, second: usize, size: usize, bytes: usize): f64 {
  let sum: f64 = 0;
  for (let at: usize = 0; at < size; at += bytes) sum += <f64>load<f32>(first + at) * load<f32>(second + at);
  return sum;
}

/** What is left of a dimension below this share of its squared length is rounding error. */
const LEAST_SHARE = 1e-10;

/** Modified Gram-Schmidt. A dimension that the earlier ones span, as in a tiny text, becomes 0. */
export function orthonormalise(basis: usize, columnCount: i32, bytes: usize): void {
  const size = <usize>columnCount * bytes;
  for (let own = basis; own < basis + bytes; own += 4) {
    const whole = dotColumns(own, own, size, bytes);
    for (let earlier = basis; earlier < own; earlier += 4) {
      const overlap = <f32>dotColumns(own, earlier, size, bytes);
      for (let at: usize = 0; at < size; at += bytes)
        store<f32>(own + at, load<f32>(own + at) - overlap * load<f32>(earlier + at));
    }
    const left = dotColumns(own, own, size, bytes);
    const scale = left > LEAST_SHARE * whole ? <f32>(1 / sqrt(left)) : <f32>0;
    for (let at: usize = 0; at < size; at += bytes) store<f32>(own + at, scale * load<f32>(own + at));
  }
}
