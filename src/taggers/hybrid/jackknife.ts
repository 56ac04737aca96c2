/**
 * Each fold of the training text is described by a base tagger and profiles built on the other folds, so that the
 * CRF learns how far to trust them on text that they have not seen. The folds are shared among threads.
 */
import { type Corpus, selectSentences } from "../../corpus/corpus.ts";
import { StringInterner, TypeInterner } from "../../corpus/interner.ts";
import type { FeatureInput } from "../../features/feature-set.ts";
import { threadsFor } from "../../runtime/team.ts";
import { PROFILE_COLUMNS, Profiler } from "../../words/profiler.ts";
import { WordStore } from "../../words/store.ts";
import { countWordTags } from "../count-word-tags.ts";
import { identifySegments } from "../folds.ts";
import type { Setup, TrainingContext } from "../trainer.ts";
import type { Evidence } from "./model.ts";

/** What to build: a base tagger of this name, and profiles. */
export interface Sources {
  base?: string;
  hasProfiles: boolean;
}

/** One thread's share of the folds. */
export interface FoldsRequest {
  setup: Setup;
  sources: Sources;
  corpus: Corpus;
  /** Each fold's sentences, ascending. */
  items: number[][];
}

/** A fold's tokens, in order, in each group of columns. */
export interface Fold {
  profiles?: { rows: string[][]; tokens: Int32Array };
  tags?: { names: string[]; tokens: Int32Array };
}

export async function evidenceFrom(
  corpus: Corpus,
  { base, hasProfiles }: Sources,
  context: TrainingContext,
): Promise<Evidence> {
  return {
    labels: corpus.labelNames,
    wordTags: hasProfiles ? countWordTags(corpus).wordTags : undefined,
    held: base === undefined ? undefined : (await context.train(corpus, base)).model,
  };
}

export async function describeFolds(
  { sources, corpus, items }: FoldsRequest,
  context: TrainingContext,
): Promise<Fold[]> {
  const sentences = [...corpus.sentenceStarts.subarray(1).keys()];
  const folds: Fold[] = [];
  for (const own of items) {
    context.report({ stage: "jackknife", fraction: folds.length / items.length });
    const isOwn = new Set(own);
    const rest = selectSentences(
      corpus,
      sentences.filter((sentence) => !isOwn.has(sentence)),
    );
    const { labels, wordTags, held } = await evidenceFrom(
      rest.labelNames.length > 0 ? rest : corpus,
      sources,
      context,
    );
    const part = selectSentences(corpus, own);
    const { columns } = part.types;
    const base = held && context.open(held);
    const words = base?.words ?? new WordStore();
    const profiler = wordTags && new Profiler(words, wordTags, labels);
    folds.push({
      profiles: profiler && {
        rows: Array.from(words.internRows([columns[0]], [...columns[0].keys()]), (word, type) =>
          columns.map((column) => column[type]).concat(profiler.profileOf(word)),
        ),
        tokens: part.tokens,
      },
      tags: base && { names: held.labels, tokens: base.decode(part) },
    });
  }
  return folds;
}

/** The input's columns with each word's profile, then the base tagger's tags. */
export async function jackknife(
  whole: Corpus,
  sources: Sources,
  foldCount: number,
  context: TrainingContext,
): Promise<FeatureInput["streams"]> {
  const { corpus, identities, distinct } = identifySegments(whole);
  const { types, tokens, sentenceStarts } = corpus;
  const items = Array.from({ length: Math.min(foldCount, distinct) }, (): number[] => []);
  for (const [sentence, identity] of identities.entries()) items[identity % foldCount].push(sentence);
  const { seed, normalization, language, dev, team } = context;
  const request = { setup: { seed, normalization, language, dev }, sources, corpus, items };
  const folds = await team.share("jackknife", request, threadsFor(tokens.length), (own) =>
    describeFolds(own, context),
  );

  const profiled = new TypeInterner(types.columns.length + PROFILE_COLUMNS.length);
  const profiledTokens = new Int32Array(tokens.length);
  const tagNames = new StringInterner();
  const tagTokens = new Int32Array(tokens.length);
  for (const [fold, { profiles, tags }] of folds.entries()) {
    const scatter = (target: Int32Array, values: Int32Array, ids: number[]): void => {
      let next = 0;
      for (const sentence of items[fold]) {
        for (let token = sentenceStarts[sentence]; token < sentenceStarts[sentence + 1]; token++)
          target[token] = ids[values[next++]];
      }
    };
    if (profiles)
      scatter(
        profiledTokens,
        profiles.tokens,
        profiles.rows.map((row) => profiled.addRow(row)),
      );
    if (tags)
      scatter(
        tagTokens,
        tags.tokens,
        tags.names.map((name) => tagNames.add(name)),
      );
  }
  const words = sources.hasProfiles ? { types: profiled.table, tokens: profiledTokens } : { types, tokens };
  return sources.base === undefined
    ? [words]
    : [words, { types: { columns: [tagNames.strings] }, tokens: tagTokens }];
}
