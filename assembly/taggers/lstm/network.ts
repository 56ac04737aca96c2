/**
 * Tagging with a two-way LSTM: scores = h_forward · V0 + h_backward · V1 + x · V2, where x is the sum of the word's
 * embeddings. Every product with x is worked out when the word is first met, and kept in its record:
 *
 *   f32 [2][GATES]   each direction's opened gates
 *   f32 [stride]     x · V2, with -infinity past the last label
 */
import { claim } from "../../runtime/heap";
import { highestOf } from "../../runtime/softmax";
import { indexOfValue } from "../../runtime/vector";
import { WordStore } from "../../words/store";
import { advance, DIRECTION_BYTES, embed, GATE_BYTES, openGates, UNIT_BYTES, UNITS } from "./cell";
import { multiply } from "./matrix";

@unmanaged
export class Network {
  words: WordStore;
  /** The labels, padded to a multiple of 32. */
  stride: i32;
  /** f32 [feature][UNITS] */
  embeddings: usize;
  /** The two directions' weights. */
  directions: usize;
  /** f32 [3][UNITS][stride] V. */
  outputs: usize;
  /** f32 [stride] 0 for a label, and -infinity for padding. */
  barrier: usize;
  /** Scratch: a token's gates, and three vectors of UNITS. */
  gates: usize;
  state: usize;
}

// @inline
function addScores(network: Network, scores: usize, vector: usize, source: i32): void {
  multiply(scores, vector, network.outputs + source * network.stride * UNIT_BYTES, 1, UNITS, network.stride);
}

/** Makes the record of a word that has `count` features. It lasts until the store is cleared. */
export function addWord(network: Network, features: usize, count: i32): usize {
  const bytes = (<usize>network.stride) << 2;
  const record = claim(network.words.data, 2 * GATE_BYTES + bytes);
  const input = network.state;
  embed(input, network.embeddings, features, features + (count << 2));
  openGates(network.directions, record, input, 1);
  openGates(network.directions + DIRECTION_BYTES, record + GATE_BYTES, input, 1);
  memory.copy(record + 2 * GATE_BYTES, network.barrier, bytes);
  addScores(network, record + 2 * GATE_BYTES, input, 2);
  return record;
}

/** Writes [token][stride] scores for a sentence, given [token] → record. */
export function scoreSentence(network: Network, records: usize, length: i32, scores: usize): void {
  const bytes = (<usize>network.stride) << 2;
  const hidden = network.state;
  for (let token = 0; token < length; token++)
    memory.copy(scores + token * bytes, load<usize>(records + (token << 2)) + 2 * GATE_BYTES, bytes);
  for (let direction = 0; direction < 2; direction++) {
    const weights = network.directions + direction * DIRECTION_BYTES;
    memory.fill(hidden, 0, 2 * UNIT_BYTES);
    for (let step = 0; step < length; step++) {
      const token = direction ? length - 1 - step : step;
      memory.copy(network.gates, load<usize>(records + (token << 2)) + direction * GATE_BYTES, GATE_BYTES);
      advance(weights, network.gates, hidden + 2 * UNIT_BYTES, hidden, hidden + UNIT_BYTES);
      addScores(network, scores + token * bytes, hidden, direction);
    }
  }
}

/** Writes the index of the highest score in each of `count` rows. */
export function pickHighest(scores: usize, bytes: usize, count: i32, labels: usize): void {
  for (; count > 0; count--, scores += bytes, labels += 4)
    store<i32>(labels, indexOfValue(scores, highestOf(scores, bytes), bytes));
}
