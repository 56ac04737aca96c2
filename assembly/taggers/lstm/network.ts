/**
 * Tagging with a two-way LSTM: scores = h_forward · V0 + h_backward · V1 + x · V2, where x is the sum of the word's
 * embeddings. Every product with x is worked out when the word is first met, and kept in its record:
 *
 *   f32 [2][GATES]   b + x · W for each direction
 *   f32 [stride]     x · V2, with -infinity past the last label
 *
 * Weights are multiples of 1/64, so products are taken in 16-bit integers, eight to an instruction. Only h is rounded.
 * A packed matrix has UNITS rows, as i16 [16 columns][pair of rows][column][row of the pair].
 */
import { claim } from "../../runtime/heap";
import { highestOf, logSoftmax } from "../../runtime/softmax";
import { exponentiate, indexOfValue, multiplyAdd } from "../../runtime/vector";
import { WordStore } from "../../words/store";
import { advance, GATE_BYTES, GATES, UNIT_BYTES, UNITS } from "./cell";

const WEIGHT_UNIT: f32 = 1 / 64.0;
const HIDDEN_STEPS: f32 = 16384;
/** The size of a vector of UNITS in 16 bits, and so of a packed matrix's column. */
const NARROW_BYTES: usize = 2 * UNITS;

@unmanaged
export class Network {
  words: WordStore;
  /** The labels, padded to a multiple of 16. */
  stride: i32;
  /** i16 [1 + feature][UNITS], after a row of zeros for unknown features. */
  embeddings: usize;
  /** What x is multiplied by to give a record, packed; and the record for an x of 0. */
  inputs: usize;
  biases: usize;
  /** For each direction, U and then its V, packed. */
  directions: usize;
  /** Scratch: a token's gates; h, c and one more vector of UNITS; and x or h in 16 bits. */
  gates: usize;
  state: usize;
  narrow: usize;
}

// @inline
function addPair(sum: v128, pair: v128, cells: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(pair, cells));
}

// @inline
function putSum(target: usize, base: usize, sum: v128, units: v128): void {
  v128.store(target, multiplyAdd(v128.load(base), f32x4.convert_i32x4_s(sum), units));
}

/** target[width] = base + unit · vector · matrix, for a vector in 16 bits and a packed matrix. */
function addProduct(target: usize, base: usize, vector: usize, matrix: usize, width: i32, unit: f32): void {
  for (; width > 0; width -= 16, target += 64, base += 64) {
    let sum0 = i32x4.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    for (let at = vector; at < vector + NARROW_BYTES; at += 4, matrix += 64) {
      const pair = v128.load32_splat(at);
      sum0 = addPair(sum0, pair, v128.load(matrix));
      sum1 = addPair(sum1, pair, v128.load(matrix, 16));
      sum2 = addPair(sum2, pair, v128.load(matrix, 32));
      sum3 = addPair(sum3, pair, v128.load(matrix, 48));
    }
    const units = f32x4.splat(unit);
    putSum(target, base, sum0, units);
    putSum(target + 16, base + 16, sum1, units);
    putSum(target + 32, base + 32, sum2, units);
    putSum(target + 48, base + 48, sum3, units);
  }
}

/** Makes the record of a word, given the rows of its `count` embeddings. It lasts until the store is cleared. */
export function addWord(network: Network, rows: usize, count: i32): usize {
  const width = 2 * GATES + network.stride;
  const record = claim(network.words.data, width << 2);
  for (let at: usize = 0; at < NARROW_BYTES; at += 16) {
    let sum = i16x8.splat(0);
    for (let index = 0; index < count; index++) {
      const row = network.embeddings + load<u32>(rows + (index << 2)) * NARROW_BYTES;
      sum = i16x8.add_sat_s(sum, v128.load(row + at));
    }
    v128.store(network.narrow + at, sum);
  }
  addProduct(record, network.biases, network.narrow, network.inputs, width, WEIGHT_UNIT * WEIGHT_UNIT);
  return record;
}

/** Writes h in 16 bits. Adding 1.5 · 2^23 leaves the nearest integer in a float's low bits. */
function narrowHidden(target: usize, hidden: usize): void {
  const steps = f32x4.splat(HIDDEN_STEPS);
  const rounder = f32x4.splat(12582912);
  for (const end = target + NARROW_BYTES; target < end; target += 16, hidden += 32) {
    const low = i32x4.sub(multiplyAdd(rounder, v128.load(hidden), steps), rounder);
    const high = i32x4.sub(multiplyAdd(rounder, v128.load(hidden, 16), steps), rounder);
    v128.store(target, i16x8.narrow_i32x4_s(low, high));
  }
}

/** Writes [token][stride] scores for a sentence, given [token] → record. */
export function scoreSentence(network: Network, records: usize, length: i32, scores: usize): void {
  const stride = network.stride;
  const hidden = network.state;
  const narrow = network.narrow;
  const unit = WEIGHT_UNIT / HIDDEN_STEPS;
  for (let direction = 0; direction < 2; direction++) {
    const recurrent = network.directions + direction * (GATES + stride) * NARROW_BYTES;
    memory.fill(hidden, 0, 2 * UNIT_BYTES);
    memory.fill(narrow, 0, NARROW_BYTES);
    for (let step = 0; step < length; step++) {
      const token = direction ? length - 1 - step : step;
      const record = load<usize>(records + (token << 2));
      const row = scores + ((token * stride) << 2);
      addProduct(network.gates, record + direction * GATE_BYTES, narrow, recurrent, GATES, unit);
      advance(network.gates, hidden + 2 * UNIT_BYTES, hidden, hidden + UNIT_BYTES);
      narrowHidden(narrow, hidden);
      const soFar = direction ? row : record + 2 * GATE_BYTES;
      addProduct(row, soFar, narrow, recurrent + GATES * NARROW_BYTES, stride, unit);
    }
  }
}

/** Writes the index of the highest score in each of `count` rows. */
export function pickHighest(scores: usize, bytes: usize, count: i32, labels: usize): void {
  for (; count > 0; count--, scores += bytes, labels += 4)
    store<i32>(labels, indexOfValue(scores, highestOf(scores, bytes), bytes));
}

/** Turns `count` rows of scores into probabilities. `scratch` is another row. */
export function softmax(scores: usize, scratch: usize, bytes: usize, count: i32): void {
  for (let row = 0; row < count; row++) logSoftmax(scores + row * bytes, scratch, bytes);
  store<f32>(scratch, 0);
  exponentiate(scores, scores, scratch, 1, count * bytes);
}
