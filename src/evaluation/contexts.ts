import { MARKER } from "../corpus/attributes.ts";
import type { Sentences } from "../corpus/corpus.ts";

/** A token and the words around it. Sentences and tokens are numbered from 1. */
export interface Occurrence {
  sentence: number;
  /** Its place in the sentence. */
  token: number;
  /** For a token given as attributes, the first of them. */
  word: string;
  before: string;
  after: string;
}

const CONTEXT_WORDS = 3;

/** A word as it stands or, for a token that is packed attributes, the first one's name. */
export function readable(word: string): string {
  return word.startsWith(MARKER) ? word.slice(MARKER.length).split(/[\t\n]/, 1)[0] : word;
}

/** [sentence][token] → what `describe` makes of the token's type. */
export function mapTypes<Item>(corpus: Sentences, describe: (type: number) => Item): Item[][] {
  const { tokens, sentenceStarts } = corpus;
  return Array.from(sentenceStarts.subarray(1), (end, sentence) => {
    const items: Item[] = [];
    for (let token = sentenceStarts[sentence]; token < end; token++) items.push(describe(tokens[token]));
    return items;
  });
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
  const shown = (from: number, to: number): string => {
    const words: string[] = [];
    for (let at = from; at < to; at++) words.push(readable(corpus.types.columns[0][corpus.tokens[at]]));
    return words.join(" ");
  };
  return {
    sentence: sentence + 1,
    token: token - start + 1,
    word: shown(token, token + 1),
    before: shown(Math.max(start, token - CONTEXT_WORDS), token),
    after: shown(token + 1, Math.min(end, token + 1 + CONTEXT_WORDS)),
  };
}
