import type { Morphology } from "../../morphology/pack.ts";
import type { WordTags } from "../../words/word-tags.ts";
import type { Model } from "../model.ts";
import type { Transitions } from "./lattice.ts";

/** Words whose candidates were fixed by a dictionary or by Baum-Welch. Entries are as in WordTags. */
export interface AdaptedWords {
  words: string[];
  starts: Int32Array;
  states: Uint16Array;
  labels: Uint16Array;
  /** [entry] → P(word | state). */
  emissions: Float32Array;
}

/**
 * The states are each label; then, with `capitals`, each label again for capitalised words; then one for each
 * entry of each of `ownStateRows`; and last the sentence boundary.
 */
export interface HmmModel extends Model {
  kind: "hmm";
  order: number;
  wordTags: WordTags;
  /** Where unknown words get their tags: from rare words that resemble them, or from their row of `wordTags`. */
  guess: "affixes" | "suffixes" | "row";
  /** A word does not take a tag whose count is less than this share of its commonest tag's. */
  leastShare?: number;
  capitals: boolean;
  /** The frequent words whose tags are states of their own, so that transitions can depend on the word. */
  ownStateRows: number[];
  transitions: Transitions;
  adapted?: AdaptedWords;
  /** The language's dictionaries. An unknown word that they can analyse takes only the tags of its analyses. */
  morphology?: Morphology;
}
