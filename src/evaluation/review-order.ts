/** The order of a review: doubtful sentences first, but not the same doubt twice. */
import TinyQueue from "tinyqueue";
import { StringInterner } from "../corpus/interner.ts";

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

/**
 * Takes, again and again, the sentence with the most new doubt for each token. A token's doubt, 1 − confidence,
 * is not new once a sentence that was taken has the same word, or any word between the same two neighbours. So
 * "Chapter XI" leaves nothing to ask of "Chapter XII".
 *
 * Worth only falls, so a sentence need be looked at again only when it reaches the head of the queue.
 */
export function inVariedOrder<Sentence extends Doubted>(sentences: readonly Sentence[]): Sentence[] {
  const interner = new StringInterner();
  const wordOf = (text: string): number => interner.add(text.toLowerCase().replace(/\p{Nd}+/gu, "0"));
  const candidates = sentences
    .toSorted((first, second) => first.confidence - second.confidence)
    .map((sentence, rank): Candidate<Sentence> => {
      const words = sentence.tokens.map(({ text }) => wordOf(text));
      return { sentence, rank, words, worth: 1 - sentence.confidence };
    });
  /** Stands for the word beyond either end of a sentence. */
  const edge = interner.strings.length;
  const isShown = new Uint8Array(edge);
  /** [left neighbour] → the right neighbours that it was shown with. */
  const frames: Set<number>[] = new Array(edge + 1);

  function worthOf({ sentence, words }: Candidate<Sentence>): number {
    let doubt = 0;
    for (let token = 0; token < words.length; token++) {
      if (isShown[words[token]] || frames[words[token - 1] ?? edge]?.has(words[token + 1] ?? edge)) continue;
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
      queue.push({ ...best, worth });
      continue;
    }
    ordered.push(best.sentence);
    for (const [token, word] of best.words.entries()) {
      const left = best.words[token - 1] ?? edge;
      isShown[word] = 1;
      frames[left] ??= new Set();
      frames[left].add(best.words[token + 1] ?? edge);
    }
  }
  return ordered;
}
