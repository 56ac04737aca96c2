/** Softmax regression from a word's vector to its tags: P(label | x) ∝ exp(weights[label] · x + biases[label]). */
import { addScaled, addTo, dot } from "../../runtime/vector";

@unmanaged
export class Classifier {
  /** f32 [word] and [label] rows of `bytes`. */
  vectors: usize;
  weights: usize;
  bytes: usize;
  labelCount: i32;
  /** f32 [label] */
  biases: usize;
  probabilities: usize;
  /** i32 [word + 1] → first entry; u16 and f32 [entry], a label and its share of the word. */
  starts: usize;
  labels: usize;
  shares: usize;
}

/** Fills `probabilities`. */
export function classifyWord(model: Classifier, word: i32): void {
  const vector = model.vectors + <usize>word * model.bytes;
  const start = model.probabilities;
  const end = start + (model.labelCount << 2);
  let highest: f32 = -Infinity;
  for (let at = start, row = model.weights; at < end; at += 4, row += model.bytes) {
    store<f32>(at, dot(row, vector, model.bytes) + load<f32>(model.biases + at - start));
    highest = max(highest, load<f32>(at));
  }
  let total: f32 = 0;
  for (let at = start; at < end; at += 4) {
    store<f32>(at, Mathf.exp(load<f32>(at) - highest));
    total += load<f32>(at);
  }
  for (let at = start; at < end; at += 4) store<f32>(at, load<f32>(at) / total);
}

/** One step of gradient descent on the word's cross-entropy. */
export function learnWord(model: Classifier, word: i32, rate: f32): void {
  classifyWord(model, word);
  const end = load<i32>(model.starts + (word << 2), 4);
  for (let entry = load<i32>(model.starts + (word << 2)); entry < end; entry++) {
    const label = <usize>load<u16>(model.labels + (entry << 1));
    addTo(model.probabilities + (label << 2), -load<f32>(model.shares + (entry << 2)));
  }
  const vector = model.vectors + <usize>word * model.bytes;
  for (let label: usize = 0; label < <usize>model.labelCount; label++) {
    const step = -rate * load<f32>(model.probabilities + (label << 2));
    addScaled(model.weights + label * model.bytes, vector, step, model.bytes);
    addTo(model.biases + (label << 2), step);
  }
}
