/** Dealing a corpus into folds, so that a tagger can learn from what another says of text that it has not seen. */
import type { Corpus } from "../corpus/corpus.ts";
import { segmentsOf } from "../training/online.ts";
import { spellingsOf } from "./count-word-tags.ts";

export interface Segments {
  /** The corpus with its segments as sentences, so that a text without sentence ends can be dealt too. */
  corpus: Corpus;
  /** [segment] → a number shared by its copies, counting up from 0. Copies must go to one fold. */
  identities: Int32Array;
  distinct: number;
}

/** Segments are compared by a hash of their words: a collision only puts two of them in one fold. */
export function identifySegments(whole: Corpus): Segments {
  const sentenceStarts = segmentsOf(whole.sentenceStarts);
  const { ids } = spellingsOf(whole);
  const numbers = new Map<number, number>();
  const identities = sentenceStarts.subarray(1).map((end, segment) => {
    let hash = 1;
    for (let token = sentenceStarts[segment]; token < end; token++)
      hash = Math.imul((hash ^ (hash >>> 15)) + ids[token], 0x9e3779b1);
    if (!numbers.has(hash)) numbers.set(hash, numbers.size);
    return numbers.get(hash) as number;
  });
  return { corpus: { ...whole, sentenceStarts }, identities, distinct: numbers.size };
}
