import { type Corpus, type Sentences, UNLABELLED } from "../corpus/corpus.ts";
import { StringInterner } from "../corpus/interner.ts";
import { lookUp } from "../taggers/counting/count-word-tags.ts";
import { countOne } from "./counting.ts";

/** [token] → its word's number in `spellings`, whatever its other columns hold. */
export function numberWords(
  { types, tokens }: Sentences,
  spell: (word: string) => string,
  spellings: StringInterner,
): Int32Array {
  const wordOfType = types.columns[0].map((word) => spellings.add(spell(word)));
  return lookUp(wordOfType, tokens);
}

interface WordTally {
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
