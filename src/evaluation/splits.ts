/** Dividing a corpus into training and test data, so that no test sentence is trained on. */
import { type Corpus, selectSentences, sentenceCount, UNLABELLED } from "../corpus/corpus.ts";
import { StringInterner } from "../corpus/interner.ts";
import { InputError } from "../errors.ts";
import { Random } from "../random.ts";
import { normalize } from "../text/normalize.ts";
import { sumOf } from "./counting.ts";
import { numberWords } from "./word-tally.ts";

/** [corpus][sentence] → a number shared by all sentences with the same words, counting up from 0. */
function identifySentences(...corpora: Corpus[]): Int32Array[] {
  const spellings = new StringInterner();
  const sentences = new StringInterner();
  return corpora.map((corpus) => {
    const words = numberWords(corpus, normalize, spellings);
    const starts = corpus.sentenceStarts;
    return starts
      .slice(1)
      .map((end, sentence) => sentences.add(words.subarray(starts[sentence], end).join()));
  });
}

export interface Overlap {
  /** How many test sentences also occur in the training data, and their tokens. */
  sentences: number;
  tokens: number;
  /** Their numbers in the test data, from 1. */
  numbers: number[];
}

export function findOverlap(training: Corpus, test: Corpus): Overlap {
  const [trained, tested] = identifySentences(training, test);
  const known = new Set(trained);
  const starts = test.sentenceStarts;
  const numbers = [...tested].flatMap((identity, sentence) => (known.has(identity) ? [sentence + 1] : []));
  const tokens = sumOf(numbers, (number) => starts[number] - starts[number - 1]);
  return { sentences: numbers.length, tokens, numbers };
}

/** Sentence indices, ascending. */
export interface Split {
  training: Int32Array;
  test: Int32Array;
}

export interface Folds {
  /** How many distinct sentences have a tag. There can be no more folds than this. */
  distinct: number;
  /** How many tagged sentences repeat an earlier one. */
  repeats: number;
  split(fold: number, count: number): Split;
}

export function taggedSentences(corpus: Corpus): Int32Array {
  const { labels, sentenceStarts: starts } = corpus;
  return Int32Array.from({ length: sentenceCount(corpus) }, (_, sentence) => sentence).filter((sentence) =>
    labels.subarray(starts[sentence], starts[sentence + 1]).some((label) => label !== UNLABELLED),
  );
}

/** Deals the tagged sentences into folds at random, keeping all copies of a sentence together. */
export function dealFolds(corpus: Corpus, seed: number): Folds {
  const tagged = taggedSentences(corpus);
  const [identities] = identifySentences(selectSentences(corpus, tagged));
  const distinct = new Set(identities).size;
  const places = new Random(seed).permutation(distinct);
  return {
    distinct,
    repeats: tagged.length - distinct,
    split(fold, count) {
      if (distinct < count) {
        throw new InputError(
          `${count} folds need at least ${count} different tagged sentences, and the corpus has ${distinct}; use fewer folds or separate test data`,
        );
      }
      const isTest = (index: number): boolean => places[identities[index]] % count === fold;
      return {
        training: tagged.filter((_, index) => !isTest(index)),
        test: tagged.filter((_, index) => isTest(index)),
      };
    },
  };
}

/** Random sentences, just enough to hold `tokens` tokens. With one seed, a smaller sample is part of a larger. */
export function sampleSentences(corpus: Corpus, from: Int32Array, tokens: number, seed: number): Int32Array {
  const order = new Random(seed).permutation(from.length).map((index) => from[index]);
  let count = 0;
  for (let held = 0; held < tokens && count < order.length; count++)
    held += corpus.sentenceStarts[order[count] + 1] - corpus.sentenceStarts[order[count]];
  return order.slice(0, count).sort();
}
