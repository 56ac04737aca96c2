import { attributesOf, hasAttributes } from "../corpus/attributes.ts";
import type { Sentences } from "../corpus/corpus.ts";

/** A token and the words around it. Sentences and tokens are numbered from 1. */
export interface Occurrence {
  sentence: number;
  /** Its place in the sentence. */
  token: number;
  /** For a token given as attributes, its first few. */
  word: string;
  before: string;
  after: string;
}

const CONTEXT_WORDS = 3;
const SHOWN_ATTRIBUTES = 3;

export function wordsBetween({ types, tokens }: Sentences, from: number, to: number): string[] {
  const words: string[] = [];
  for (let token = from; token < to; token++) words.push(types.columns[0][tokens[token]]);
  return words;
}

function sentenceOf({ sentenceStarts }: Sentences, token: number): number {
  let [low, high] = [0, sentenceStarts.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (sentenceStarts[middle] <= token) low = middle;
    else high = middle;
  }
  return low;
}

/** Describes a token, given its index in the whole corpus. */
export function occurrenceOf(corpus: Sentences, token: number): Occurrence {
  const sentence = sentenceOf(corpus, token);
  const [start, end] = [corpus.sentenceStarts[sentence], corpus.sentenceStarts[sentence + 1]];
  const place = { sentence: sentence + 1, token: token - start + 1 };
  // Tokens that are attributes have no words to show around them.
  if (hasAttributes(corpus))
    return {
      ...place,
      word: attributesOf(corpus, token, token + 1)
        .names.slice(0, SHOWN_ATTRIBUTES)
        .join(" "),
      before: "",
      after: "",
    };
  return {
    sentence: place.sentence,
    token: place.token,
    word: corpus.types.columns[0][corpus.tokens[token]],
    before: wordsBetween(corpus, Math.max(start, token - CONTEXT_WORDS), token).join(" "),
    after: wordsBetween(corpus, token + 1, Math.min(end, token + 1 + CONTEXT_WORDS)).join(" "),
  };
}
