/** Dealing a corpus into folds, so that a tagger can learn from what another says of text that it has not seen. */
import { type Corpus, type Sentences, sentencesWhere } from "../../corpus/corpus.ts";
import { segmentsOf } from "../../training/online.ts";

/**
 * [sentence] → a number shared by its copies, counting up from 0, and how many there are of each. Sentences are
 * compared by a hash: a collision only puts two of them in one fold.
 */
function findCopies({ tokens, sentenceStarts }: Sentences): { identities: Int32Array; counts: number[] } {
  const numbers = new Map<number, number>();
  const counts: number[] = [];
  const identities = sentenceStarts.subarray(1).map((end, sentence) => {
    let hash = 1;
    for (let token = sentenceStarts[sentence]; token < end; token++)
      hash = Math.imul((hash ^ (hash >>> 15)) + tokens[token], 0x9e3779b1);
    const identity = numbers.get(hash) ?? counts.push(0) - 1;
    numbers.set(hash, identity);
    counts[identity]++;
    return identity;
  });
  return { identities, counts };
}

/** How many times the corpus holds its median sentence. */
export function usualCopies(corpus: Sentences): number {
  const { counts } = findCopies(corpus);
  return Int32Array.from(counts).sort()[(counts.length - 1) >> 1];
}

/**
 * Deals segments, so that a text without sentence ends has folds too, and keeps copies together. Gives the corpus
 * with those as its sentences, and each fold's, ascending: in turns like cards, or else as stretches of the text.
 */
export function dealSegments(
  whole: Corpus,
  most: number,
  inTurns: boolean,
): { corpus: Corpus; folds: number[][] } {
  const corpus = { ...whole, sentenceStarts: segmentsOf(whole.sentenceStarts) };
  const { identities, counts } = findCopies(corpus);
  const folds = Array.from({ length: Math.min(most, counts.length) }, (): number[] => []);
  identities.forEach((identity, sentence) => {
    folds[inTurns ? identity % folds.length : Math.floor((identity * folds.length) / counts.length)].push(
      sentence,
    );
  });
  return { corpus, folds };
}

/** The corpus without a fold's sentences or, if that would leave no tag, all of it. */
export function withoutFold(corpus: Corpus, fold: readonly number[]): Corpus {
  const isLeftOut = new Set(fold);
  const rest = sentencesWhere(corpus, (sentence) => !isLeftOut.has(sentence));
  return rest.labelNames.length > 0 ? rest : corpus;
}

/** Puts a value for each token of a fold, plus `shift`, in that token's place in the corpus. */
export function placeFold(
  target: Int32Array | Uint8Array,
  { sentenceStarts }: Corpus,
  fold: Iterable<number>,
  values: ArrayLike<number>,
  shift = 0,
): void {
  let next = 0;
  for (const sentence of fold) {
    for (let token = sentenceStarts[sentence]; token < sentenceStarts[sentence + 1]; token++)
      target[token] = shift + values[next++];
  }
}
