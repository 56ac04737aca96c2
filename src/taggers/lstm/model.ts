import type { Model } from "../model.ts";

/** The width of an embedding, and of a direction's state. See assembly/taggers/lstm/cell.ts. */
export const UNITS = 64;
export const GATES = 4 * UNITS;
/** A direction has a row of gates for each input, for each unit of its state, and for its bias. */
export const DIRECTION_SIZE = (2 * UNITS + 1) * GATES;
/** What the softmax reads: the two directions, and the word. */
export const SOURCES = 3;
/** Every weight is a whole number of 1 / STEPS, which fits in 16 bits. */
export const STEPS = 64;

export interface LstmModel extends Model {
  kind: "lstm";
  features: string[];
  /** [feature][UNITS] */
  embeddings: Float32Array;
  /** [2][DIRECTION_SIZE], left to right first. */
  directions: Float32Array;
  /** [source][UNITS][label] */
  outputs: Float32Array;
}

/** The kernels' row for a number of labels: 0 for each, padded with -Infinity. */
export function barrierFor(labelCount: number): Float32Array {
  return new Float32Array(16 * Math.ceil(labelCount / 16)).fill(-Infinity, labelCount);
}
