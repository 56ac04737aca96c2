import type { Head } from "./edits.ts";
import type { Orthography } from "./spelling.ts";

/** A word and its lemma as a corpus writes them, with how often it does. */
export interface LemmaExample {
  word: string;
  /** The values of the other targets, coarsest first, joined by tabs. */
  tag: string;
  lemma: string;
  count: number;
}

/** Each training word and tag, with its commonest lemma. */
export interface Entries {
  /** In NFC. Words with one key adjoin. */
  words: string[];
  /** [word] → how many entries it has. They follow those of the word before, commonest first. */
  sizes: Int32Array;
  tagNames: string[];
  /** [entry] → index in `tagNames`. */
  tags: Int32Array;
  /** [entry] → 1 if the lemma starts from the word in lower case. */
  lowered: Uint8Array;
  /** [entry] → how many code units the lemma drops from the word's end. */
  drops: Int32Array;
  endingTexts: string[];
  /** [entry] → index in `endingTexts` of what the lemma then adds. */
  endings: Int32Array;
  /** [entry] → its lemma's `Casing`. */
  casings: Uint8Array;
}

/** Each has a bit in a 32-bit mask. */
export const MOST_COMPLETIONS = 32;

/** The edit rules that new words may take. A rule is a head, and then a change of ending. */
export interface Rules {
  /** Commonest first, after the one that changes nothing. */
  heads: Head[];
  /** The empty text and the commonest of `added`. After any cut, one of them may complete a known lemma. */
  completions: string[];
  /** [rule] → index in `heads`. */
  headIndexes: Uint8Array;
  removed: string[];
  added: string[];
  /** [rule] → how many training words take it. */
  counts: Int32Array;
}

export interface LemmaModel {
  orthography: Orthography;
  entries: Entries;
  rules: Rules;
  /** [hash of a feature, modulo the length] → its weight, as a signed byte. The length is a power of two. */
  weights: Uint8Array;
}
