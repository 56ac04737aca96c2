import { type Corpus, type Sentences, UNLABELLED } from "../corpus/corpus.ts";
import { StringInterner } from "../corpus/interner.ts";
import { normalize } from "../text/normalize.ts";

/** A corpus's words as a tagger sees them: normalised, and apart from any other columns. */
export function numberWords(
  { types, tokens }: Sentences,
  spellings = new StringInterner(),
): { spellings: string[]; wordOfToken: Int32Array } {
  const wordOfType = types.columns[0].map((word) => spellings.add(normalize(word)));
  return { spellings: spellings.strings, wordOfToken: tokens.map((type) => wordOfType[type]) };
}

export interface WordTally {
  word: string;
  count: number;
  /** label → count. */
  tags: Map<number, number>;
}

export function tallyWords(corpus: Corpus): { words: WordTally[]; wordOfToken: Int32Array } {
  const { spellings, wordOfToken } = numberWords(corpus);
  const words: WordTally[] = spellings.map((word) => ({ word, count: 0, tags: new Map() }));
  for (let token = 0; token < wordOfToken.length; token++) {
    const [tally, label] = [words[wordOfToken[token]], corpus.labels[token]];
    tally.count++;
    if (label !== UNLABELLED) tally.tags.set(label, (tally.tags.get(label) ?? 0) + 1);
  }
  return { words, wordOfToken };
}
