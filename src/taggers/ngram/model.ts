import type { WordTags } from "../../words/word-tags.ts";
import type { Model } from "../model.ts";

/** The links that are learned, in the order in which they are asked. Patterns and the default tag follow. */
export const LEARNED_LINKS = ["trigram", "bigram", "unigram", "suffix", "prefix"] as const;
export type LinkName = (typeof LEARNED_LINKS)[number];

/** The contexts that one link has an answer for, each array by context. */
export interface Link {
  name: LinkName;
  /** A row of `wordTags` or, for an affix link, an index into `affixes`. */
  keys: Int32Array;
  /** The tags before, packed with `historyFactorsOf`. */
  histories: Int32Array;
  labels: Uint16Array;
  affixes: string[];
}

export interface NgramModel extends Model {
  kind: "ngram";
  wordTags: WordTags;
  backward: boolean;
  affixLength: number;
  links: Link[];
  patterns: { pattern: string; label: number }[];
  defaultLabel: number;
}
