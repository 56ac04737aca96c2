import type { Morphology } from "../../morphology/pack.ts";
import type { WordTags } from "../../words/word-tags.ts";
import type { Model } from "../model.ts";

/**
 * A trie of state n-grams, each array by n-gram. Unigrams come first, in order of state, and the last state is
 * the sentence boundary. After a context, a state has the probability `backoff` × its probability after the
 * shorter context, plus (1 - `backoff`) × its share of the counts of the context's children.
 */
export interface Transitions {
  /** The n-gram without its last state, which comes earlier; -1 for a unigram. */
  parents: Int32Array;
  states: Uint16Array;
  counts: Float32Array;
  backoffs: Float32Array;
}

/** The number of states, the boundary included. */
export function stateCountOf({ parents }: Transitions): number {
  return parents.lastIndexOf(-1) + 1;
}

/** [n-gram] → the probability that it adds to what it gets by backing off. */
export function sharesOf({ parents, counts, backoffs }: Transitions): Float32Array {
  const totals = new Float64Array(parents.length + 1);
  for (let gram = 0; gram < parents.length; gram++) totals[parents[gram] + 1] += counts[gram];
  const shares = new Float32Array(parents.length);
  for (let gram = 0; gram < parents.length; gram++) {
    const parent = parents[gram];
    if (counts[gram] > 0)
      shares[gram] = ((parent < 0 ? 1 : 1 - backoffs[parent]) * counts[gram]) / totals[parent + 1];
  }
  return shares;
}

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
