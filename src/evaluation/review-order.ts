/** The order of a review: doubtful sentences first, but not the same doubt twice. */
import TinyQueue from "tinyqueue";
import { StringInterner } from "../corpus/interner.ts";
import { PairTable } from "../corpus/pair-table.ts";

interface Doubted {
  confidence: number;
  tokens: readonly { text: string; confidence: number }[];
}

interface Candidate<Sentence> {
  sentence: Sentence;
  /** Its place by confidence alone, which settles ties. */
  rank: number;
  /** [token] → its word, ignoring case and the value of numbers. */
  words: number[];
  /** What it was worth when last looked at. */
  worth: number;
}

/** Beyond either end of a sentence, the word is -1. */
const wordAt = (words: number[], token: number): number =>
  token >= 0 && token < words.length ? words[token] : -1;

/**
 * Takes, again and again, the sentence with the most new doubt for each token. A token's doubt, 1 − confidence,
 * is not new once a sentence that was taken has the same word, or any word between the same two neighbours. So
 * "Chapter XI" leaves nothing to ask of "Chapter XII".
 *
 * Worth only falls, so a sentence need be looked at again only when it reaches the head of the queue.
 */
export function inVariedOrder<Sentence extends Doubted>(sentences: readonly Sentence[]): Sentence[] {
  const interner = new StringInterner();
  const wordOfText = new Map<string, number>();
  const wordOf = ({ text }: Doubted["tokens"][number]): number => {
    let word = wordOfText.get(text);
    if (word === undefined) {
      word = interner.add(text.toLowerCase().replace(/\p{Nd}+/gu, "0"));
      wordOfText.set(text, word);
    }
    return word;
  };
  const candidates = sentences
    .toSorted((first, second) => first.confidence - second.confidence)
    .map((sentence, rank): Candidate<Sentence> => {
      return { sentence, rank, words: sentence.tokens.map(wordOf), worth: 1 - sentence.confidence };
    });
  const isShown = new Uint8Array(interner.strings.length);
  /** The pairs of neighbours that a word has been shown between. */
  const frames = new PairTable();

  function worthOf({ sentence, words }: Candidate<Sentence>): number {
    let doubt = 0;
    for (let token = 0; token < words.length; token++) {
      if (isShown[words[token]] || frames.find(wordAt(words, token - 1), wordAt(words, token + 1)) >= 0)
        continue;
      doubt += 1 - sentence.tokens[token].confidence;
    }
    return doubt / words.length;
  }

  const queue = new TinyQueue(
    candidates,
    (first, second) => second.worth - first.worth || first.rank - second.rank,
  );
  const ordered: Sentence[] = [];
  for (let best = queue.pop(); best; best = queue.pop()) {
    const worth = worthOf(best);
    if (worth < best.worth) {
      best.worth = worth;
      queue.push(best);
      continue;
    }
    ordered.push(best.sentence);
    const { words } = best;
    for (let token = 0; token < words.length; token++) {
      isShown[words[token]] = 1;
      frames.add(wordAt(words, token - 1), wordAt(words, token + 1));
    }
  }
  return ordered;
}
