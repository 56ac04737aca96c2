/** How often each word had each tag: the lexicon of the baseline, n-gram and HMM taggers. */
import { StringInterner } from "../corpus/interner.ts";
import type { LanguagePack } from "../morphology/pack.ts";

export type PseudoWords = LanguagePack["pseudoWords"];

/** There is a row for each word, then one for each pseudo-word, and last one for unknown words. */
export interface WordTags {
  words: string[];
  pseudoWords: PseudoWords;
  /** [row + 1] → first entry. No row is empty. Entries run commonest first, with ties in order of appearance. */
  starts: Int32Array;
  /** [entry] → label. */
  labels: Uint16Array;
  /** [entry] → count. */
  counts: Float32Array;
}

/** The index of the word's class, or -1. */
export function pseudoWordOf(word: string, pseudoWords: PseudoWords): number {
  if (pseudoWords.length === 0) return -1;
  const lower = word.toLowerCase();
  return pseudoWords.findIndex(({ prefix, except }) => lower.startsWith(prefix) && !except.includes(lower));
}

/** Makes the function from a word to its row. */
export function rowFinder({ words, pseudoWords }: WordTags): (word: string) => number {
  const rows = new StringInterner(words);
  return (word) => {
    const row = rows.find(word);
    if (row >= 0) return row;
    const pseudoWord = pseudoWordOf(word, pseudoWords);
    return words.length + (pseudoWord < 0 ? pseudoWords.length : pseudoWord);
  };
}

export function rowTotal({ starts, counts }: WordTags, row: number): number {
  let total = 0;
  for (let entry = starts[row]; entry < starts[row + 1]; entry++) total += counts[entry];
  return total;
}

/** The row's commonest tag among `allowed`; failing that the commonest for unknown words, or else the first. */
export function commonestAllowed({ starts, labels }: WordTags, row: number, allowed: Int32Array): number {
  const search = (within: number): number | undefined =>
    labels.subarray(starts[within], starts[within + 1]).find((label) => allowed.includes(label));
  return search(row) ?? search(starts.length - 2) ?? allowed[0];
}
