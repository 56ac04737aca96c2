import { type AnyCorpusInput, toAnyCorpus } from "../corpus/attribute-corpus.ts";
import { sentenceCount } from "../corpus/corpus.ts";
import { normalize } from "../text/normalize.ts";
import { readable } from "./contexts.ts";
import { byText, countOne, countTags, rankTags, sumOf, type TagCount } from "./counting.ts";
import { findInconsistencies, findSuspectTags, type Inconsistency, type SuspectTag } from "./suspect-tags.ts";
import { tallyWords } from "./word-tally.ts";

export interface CorpusStatistics {
  sentences: number;
  /** Unlabelled ones included. */
  tokens: number;
  unlabelled: number;
  /** Distinct words, exactly as they are written. */
  types: number;
  /** How many distinct tags there are. */
  tags: number;
  /** Distinct words once spellings that look the same are merged, as a tagger merges them. */
  normalizedTypes: number;
  withoutPunctuation: { tokens: number; types: number };
  /** Words seen with more than one tag, with their share of all types and of all tokens. */
  ambiguous: { types: number; typeShare: number; tokens: number; tokenShare: number };
  tagFrequencies: TagCount[];
  /** This and the next two leave punctuation out. */
  commonestWords: { word: string; count: number; tags: TagCount[] }[];
  /** How many types occur once, twice and so on. */
  frequencyOfFrequencies: { frequency: number; types: number }[];
  /** The words of rank 1 to 10, 20 to 100, 200 to 1,000 and so on. Zipf's law has rank × frequency constant. */
  zipf: { rank: number; word: string; frequency: number }[];
  suspectTags: SuspectTag[];
  inconsistencies: Inconsistency[];
}

/** Unicode calls `|` and the backtick symbols, but they are typed for a danda and an opening quote. */
const PUNCTUATION = /^[\p{P}|`]+$/u;

/** Describes a corpus. `commonest` is how many of its words to list. */
export function statistics(
  input: AnyCorpusInput,
  { commonest = 100 }: { commonest?: number } = {},
): CorpusStatistics {
  const corpus = toAnyCorpus(input);
  const tallied = tallyWords(corpus);
  const words = tallied.words.filter(({ count }) => count > 0);
  const ranked = words
    .filter(({ word }) => !PUNCTUATION.test(word))
    .sort((first, second) => second.count - first.count || byText(first.word, second.word));
  const ambiguous = words.filter(({ tags }) => tags.size > 1);
  const ambiguousTokens = sumOf(ambiguous, ({ count }) => count);
  const tagFrequencies = countTags(corpus);

  const typesByFrequency = new Map<number, number>();
  for (const { count } of ranked.toReversed()) countOne(typesByFrequency, count);
  const zipf: CorpusStatistics["zipf"] = [];
  for (let rank = 1; rank <= ranked.length; rank += 10 ** (String(rank).length - 1))
    zipf.push({ rank, word: readable(ranked[rank - 1].word), frequency: ranked[rank - 1].count });

  return {
    sentences: sentenceCount(corpus),
    tokens: corpus.tokens.length,
    unlabelled: corpus.tokens.length - sumOf(tagFrequencies, ({ count }) => count),
    types: words.length,
    tags: tagFrequencies.length,
    normalizedTypes: new Set(words.map(({ word }) => normalize(word))).size,
    withoutPunctuation: { tokens: sumOf(ranked, ({ count }) => count), types: ranked.length },
    ambiguous: {
      types: ambiguous.length,
      typeShare: ambiguous.length && ambiguous.length / words.length,
      tokens: ambiguousTokens,
      tokenShare: ambiguousTokens && ambiguousTokens / corpus.tokens.length,
    },
    tagFrequencies,
    commonestWords: ranked.slice(0, commonest).map(({ word, count, tags }) => ({
      word: readable(word),
      count,
      tags: rankTags(tags, corpus.labelNames),
    })),
    frequencyOfFrequencies: [...typesByFrequency].map(([frequency, types]) => ({ frequency, types })),
    zipf,
    suspectTags: findSuspectTags(corpus, tallied, tagFrequencies),
    inconsistencies: findInconsistencies(corpus, tallied),
  };
}
