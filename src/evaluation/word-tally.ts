import { type Corpus, type Sentences, UNLABELLED } from "../corpus/corpus.ts";
import { StringInterner } from "../corpus/interner.ts";

/** [token] → its word's number in `spellings`, whatever its other columns hold. */
export function numberWords(
  { types, tokens }: Sentences,
  spell: (word: string) => string,
  spellings: StringInterner,
): Int32Array {
  const wordOfType = types.columns[0].map((word) => spellings.add(spell(word)));
  return tokens.map((type) => wordOfType[type]);
}

export interface WordTally {
  word: string;
  count: number;
  /** label → count. */
  tags: Map<number, number>;
}

export interface TalliedWords {
  words: WordTally[];
  /** [token] → index into `words`. */
  wordOfToken: Int32Array;
}

export function tallyWords(corpus: Corpus): TalliedWords {
  const spellings = new StringInterner();
  const wordOfToken = numberWords(corpus, String, spellings);
  const words: WordTally[] = spellings.strings.map((word) => ({ word, count: 0, tags: new Map() }));
  for (let token = 0; token < wordOfToken.length; token++) {
    const tally = words[wordOfToken[token]];
    tally.count++;
    if (corpus.labels[token] !== UNLABELLED) countOne(tally.tags, corpus.labels[token]);
  }
  return { words, wordOfToken };
}

export function countOne<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

export interface TagCount {
  tag: string;
  count: number;
}

/** Counts by label as counts by tag, commonest first. */
export function rankTags(counts: Map<number, number>, labelNames: readonly string[]): TagCount[] {
  return [...counts]
    .map(([label, count]) => ({ tag: labelNames[label], count }))
    .sort((first, second) => second.count - first.count);
}
