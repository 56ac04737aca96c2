/** What every family of taggers provides for tagging. Training is in trainer.ts, so that it can be left out. */
import type { Sentences } from "../corpus/corpus.ts";

/**
 * A trained model: plain data and typed arrays, which may hold other models. Its family's stored form says how
 * the model file holds it.
 */
export interface Model {
  /** The family's name in the registries. */
  kind: string;
  labels: string[];
  /** How many input columns it reads; 1 for a model that reads only the word. */
  columnCount: number;
}

/** The labels each token may take: `labels[starts[token]]` up to `starts[token + 1]`. An empty list means any. */
export interface Allowed {
  starts: Int32Array;
  labels: Int32Array;
}

/** Sentences to tag. Their types are already normalised, so two types may be spelled the same. */
export interface Batch extends Sentences {
  allowed?: Allowed;
}

export interface RankedPath {
  labels: Int32Array;
  logProbability: number;
}

/**
 * The fast tables built from a model, with scratch space for one thread. Batches of any size share a type
 * table that grows between calls, so a decoder does its per-word work once for each type (see TypeTracker).
 * Results are fresh arrays that the caller may keep.
 */
export interface Decoder {
  /** [token] → label. */
  decode(batch: Batch): Int32Array;
  /** The same, at the start of an array that lasts only until the next call. It spares a sentence an allocation. */
  decodeInPlace?(batch: Batch): Int32Array;
  /** [token × label] → probability, for models that have one. */
  marginals?(batch: Batch): Float32Array;
  /** [sentence] → its `count` likeliest paths, best first. */
  bestPaths?(batch: Batch, count: number): RankedPath[][];
  /** [sentence] → ln p(labels | sentence), given [token] → label. */
  logProbabilities?(batch: Batch, labels: Int32Array): Float64Array;
}

/** Makes the decoder of any model. A family that holds other models is handed this. */
export type OpenModel = (model: Model) => Decoder;
