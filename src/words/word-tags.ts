/** How often each word had each tag: what most families know of the training words. */

/** Classes of rare and unknown words by prefix, such as `_JING_` for "jing", tried in order. */
export type PseudoWords = { name: string; prefix: string; except: string[] }[];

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
