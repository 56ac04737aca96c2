import type { WordTags } from "../../words/word-tags.ts";
import type { Model } from "../model.ts";

/** A case base, compressed to a trie in which a path spells a case's first values. */
export interface IgTree {
  /** The features' names, in the order of the trie's levels, and their weights, which fall. */
  features: string[];
  weights: Float32Array;
  /** [node] → its parent, which comes earlier; the value that leads to it; and its cases' commonest label. */
  parents: Int32Array;
  values: Int32Array;
  labels: Uint16Array;
}

export interface MemoryModel extends Model {
  kind: "memory";
  wordTags: WordTags;
  /** What a word's features can be. Such a value is an index into this, and an earlier tag's is its label. */
  values: string[];
  known: IgTree;
  unknown: IgTree;
}
