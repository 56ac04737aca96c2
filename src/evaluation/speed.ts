import { type AnyCorpusInput, toAnyCorpus } from "../corpus/attribute-corpus.ts";
import { hasAttributes, unpackAttributes } from "../corpus/attributes.ts";
import { type Sentences, typeCount } from "../corpus/corpus.ts";
import { UsageError } from "../errors.ts";
import { Random } from "../random.ts";
import type { Tagger, Token } from "../taggers/tagger.ts";
import { mapTypes } from "./contexts.ts";

/** One thread's rates, in tokens a second. */
export interface Speed {
  tokens: number;
  types: number;
  /** The first pass, in which every word is new and the code is cold. */
  first: number;
  /** Medians of later passes: the decoder on interned tokens, `tagAll` on strings, and `tag` for each sentence. */
  decode: number;
  tagAll: number;
  tag: number;
  /** For a model with several targets, `annotate` for each sentence, which gives them all. The others give the first. */
  annotate?: number;
}

const SAMPLE_SENTENCES = 5000;
const SAMPLE_LENGTH = 20;

/** The model's own words at random, with Zipf's frequencies. Common words tend to come early in its list. */
function sampleOf({ contents }: Tagger): Sentences {
  const words = contents.vocabulary?.words ?? [];
  if (words.length === 0 || contents.model.columnCount > 1) {
    throw new UsageError("text cannot be made up for this model; give some to time it on");
  }
  const random = new Random(1);
  return {
    types: { columns: [words] },
    tokens: new Int32Array(SAMPLE_SENTENCES * SAMPLE_LENGTH).map(
      () => (words.length + 1) ** random.next() - 1,
    ),
    sentenceStarts: new Int32Array(SAMPLE_SENTENCES + 1).map((_, sentence) => sentence * SAMPLE_LENGTH),
  };
}

/** Times a tagger on this machine for about `seconds`, on the given sentences or else on made-up ones. */
export function measureSpeed(tagger: Tagger, input?: AnyCorpusInput, seconds = 1.5): Speed {
  const sentences = input === undefined ? sampleOf(tagger) : toAnyCorpus(input);
  const { types, tokens } = sentences;
  const rateOf = (work: () => unknown): number => {
    const start = performance.now();
    work();
    return (1000 * tokens.length) / Math.max(performance.now() - start, 0.001);
  };
  const medianRateOf = (work: () => unknown): number => {
    const end = performance.now() + (1000 * seconds) / 3;
    const rates = [rateOf(work)];
    while (performance.now() < end) rates.push(rateOf(work));
    return rates.sort((first, second) => first - second)[rates.length >> 1];
  };
  const first = rateOf(() => tagger.decode(sentences));
  const rows = types.columns[0].map((word, type): Token => {
    if (hasAttributes(sentences)) return unpackAttributes(word);
    return tagger.contents.model.columnCount === 1 ? word : types.columns.map((column) => column[type]);
  });
  const arrays = mapTypes(sentences, (type) => rows[type]);
  return {
    tokens: tokens.length,
    types: typeCount(types),
    first,
    decode: medianRateOf(() => tagger.decode(sentences)),
    tagAll: medianRateOf(() => tagger.tagAll(arrays)),
    tag: medianRateOf(() => arrays.map((sentence) => tagger.tag(sentence))),
    ...(tagger.targets.length > 1 && {
      annotate: medianRateOf(() => arrays.map((sentence) => tagger.annotate(sentence))),
    }),
  };
}
