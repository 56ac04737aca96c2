/** Rows of label scores as probabilities. A row is as in vector.ts, and a label that is ruled out has -infinity. */
import { exponentiate, horizontalMax, horizontalSum } from "./vector";

/** A row's largest score, in every lane. */
// @inline
export function highestOf(scores: usize, bytes: usize): v128 {
  let highest = v128.load(scores);
  for (let at: usize = 16; at < bytes; at += 16) highest = f32x4.pmax(highest, v128.load(scores + at));
  return horizontalMax(highest);
}

/** Turns a row into ln p = score - ln Σ exp(score). `scratch` is another row. */
export function logSoftmax(scores: usize, scratch: usize, bytes: usize): void {
  const highest = highestOf(scores, bytes);
  // The shift is read before the row is written.
  v128.store(scratch, highest);
  exponentiate(scratch, scores, scratch, 1, bytes);
  let sums = v128.load(scratch);
  for (let at: usize = 16; at < bytes; at += 16) sums = f32x4.add(sums, v128.load(scratch + at));
  const logSum = f32x4.splat(Mathf.log(horizontalSum(sums)));
  for (const end = scores + bytes; scores < end; scores += 16)
    v128.store(scores, f32x4.sub(f32x4.sub(v128.load(scores), highest), logSum));
}
