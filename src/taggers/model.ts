/** What every family of taggers provides for tagging. Training is in trainer.ts, so that it can be left out. */
import type { RankedPath, SentenceScores } from "../lattice/best-paths.ts";
import type { Region } from "../runtime/arena.ts";
import type { Batch } from "../words/batch.ts";
import type { WordStore } from "../words/store.ts";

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

export type { RankedPath };

/**
 * The fast tables built from a model, in the memory of a word store. What it works out about a word it keeps in the
 * word's entry, so it does that once.
 */
export interface Decoder {
  /** [token] → label, at the start of a region that lasts until the next call. */
  decode(batch: Batch): Region<Int32Array>;
  /** [token × label] → probability, for models that have one. */
  marginals?(batch: Batch): Float32Array;
  /** [sentence] → its `count` likeliest paths, best first. */
  bestPaths?(batch: Batch, count: number): RankedPath[][];
  /** [sentence] → ln p(labels | sentence), given [token] → label. */
  logProbabilities?(batch: Batch, labels: Int32Array): Float64Array;
  /**
   * Each sentence's marginals and its `pathCount` likeliest paths, for a model that finds both in one pass and whose
   * likeliest path is `decode`'s. They last until the next sentence, or until the memory grows.
   */
  scoreSentences?(batch: Batch, pathCount: number): Iterable<SentenceScores>;
}

/** Makes the decoder of any model. A family that holds other models is handed this. */
export type OpenModel = (model: Model, words: WordStore) => Decoder;
