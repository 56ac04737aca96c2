import { keyOf as keyIn, type Orthography } from "../lemmas/spelling.ts";

/** Stands between the words of a multiword token. No word of CoNLL-U holds it. */
export const BETWEEN_WORDS = "\t";

/** Longer tokens are never split, which bounds the work on each. */
export const LONGEST_TOKEN = 64;

export const ORTHOGRAPHY: Orthography = { hasDotlessI: false, isDecomposed: false, precomposed: [] };

/** The spelling in which the model holds its texts: lower case, with plain marks. It has the same offsets. */
export function keyOf(text: string): string {
  return keyIn(text, ORTHOGRAPHY);
}

/** Makes `head + stem + tail`, which is several words, of `prefix + stem + suffix`. */
export interface SplitRule {
  prefix: string;
  suffix: string;
  head: string;
  tail: string;
}

/** How tokens are split into words. */
export interface SplitModel {
  /** The tokens that training mostly had as several words, and those words. */
  tokens: string[];
  splits: string[];
  /** Whether the corpus mostly has such words as tokens of their own, with no range above them. */
  areTokens: boolean;
  /** The training words, and the number of a tag of each. */
  words: string[];
  tags: Uint16Array;
  /** For other tokens. */
  rules: SplitRule[];
  /** The ranker's, as signed bytes. Their count is a power of 2. */
  weights: Uint8Array;
}
