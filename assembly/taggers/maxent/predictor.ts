/** p(label | words, earlier labels) ∝ exp(the words' score + the weights of the last label and of the last two). */
import { logSoftmax } from "../../runtime/softmax";
import { addTo } from "../../runtime/vector";

@unmanaged
export class Predictor {
  labelCount: i32;
  rowBytes: usize;
  /** i32 [key of a history] → row, or 0 for the empty one. */
  rows: usize;
  /** i32 [row + 1] → entry, and each entry's u16 label and f32 weight. */
  starts: usize;
  labels: usize;
  weights: usize;
  /** Rows of floats. */
  result: usize;
  scratch: usize;
}

// @inline
function addHistory(predictor: Predictor, key: i32): void {
  const start = predictor.starts + (load<i32>(predictor.rows + (key << 2)) << 2);
  const result = predictor.result;
  const labels = predictor.labels;
  const weights = predictor.weights;
  for (let entry = load<i32>(start), end = load<i32>(start, 4); entry < end; entry++)
    addTo(result + ((<usize>load<u16>(labels + (entry << 1))) << 2), load<f32>(weights + (entry << 2)));
}

/** Leaves in `result` each label's ln p, given a token's row of scores and the keys of its history. */
export function predict(predictor: Predictor, scores: usize, lastKey: i32, pairKey: i32): void {
  const result = predictor.result;
  const bytes = predictor.rowBytes;
  for (let at: usize = 0; at < bytes; at += 16) v128.store(result + at, v128.load(scores + at));
  for (let at = (<usize>predictor.labelCount) << 2; at < bytes; at += 4) store<f32>(result + at, -Infinity);
  addHistory(predictor, lastKey);
  addHistory(predictor, pairKey);
  logSoftmax(result, predictor.scratch, bytes);
}
