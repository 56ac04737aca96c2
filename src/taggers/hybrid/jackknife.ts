/**
 * Each fold of the training text is described by a base tagger and profiles built on the other folds, so that the
 * CRF learns how far to trust them on text that they have not seen. The folds are shared among threads.
 */
import { type Corpus, selectSentences, type TypeTable } from "../../corpus/corpus.ts";
import type { FeatureInput } from "../../features/feature-set.ts";
import { threadsFor } from "../../runtime/team.ts";
import { loadProfiler, PROFILE_COLUMNS, profileOf } from "../../words/profiler.ts";
import { WordStore } from "../../words/store.ts";
import { countWordTags } from "../counting/count-word-tags.ts";
import { dealSegments, placeFold, withoutFold } from "../fitting/folds.ts";
import type { Setup, TrainingContext } from "../fitting/trainer.ts";
import type { HmmModel } from "../hmm/model.ts";
import { readCases, restyled } from "./letter-case.ts";
import type { Evidence } from "./model.ts";

/** What to build: a base tagger of this name, and profiles. */
export interface Sources {
  base?: string;
  hasProfiles: boolean;
  lacksGuesses?: boolean;
  /** With these, some sentences are rewritten in other letter cases, and all are read as a Caser reads them. */
  spellings?: string[];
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
export type Fold = FeatureInput["groups"];

export async function evidenceFrom(
  corpus: Corpus,
  sources: Sources,
  context: TrainingContext,
): Promise<Evidence> {
  const base = sources.base === undefined ? undefined : (await context.train(corpus, sources.base)).model;
  const { spellings, lacksGuesses } = sources;
  if (!sources.hasProfiles) return { labels: corpus.labelNames, base, spellings };
  // An HMM without pseudo-words has counted the same table.
  const hmm = base?.kind === "hmm" ? (base as HmmModel) : undefined;
  const { wordTags } = hmm && hmm.guess !== "row" ? hmm : countWordTags(corpus);
  return { labels: corpus.labelNames, wordTags, lacksGuesses, base, spellings };
}

/** The types with their profiles as further columns. */
function withProfiles({ columns }: TypeTable, words: WordStore, profiler: number): TypeTable {
  const added = PROFILE_COLUMNS.map((): string[] => []);
  for (const word of words.idsOf(columns[0])) {
    const profile = profileOf(words, profiler, word);
    for (let column = 0; column < added.length; column++) added[column].push(profile[column]);
  }
  return { columns: [...columns, ...added] };
}

export async function describeFolds(
  { sources, corpus, items }: FoldsRequest,
  context: TrainingContext,
): Promise<Fold[]> {
  const folds: Fold[] = [];
  for (const own of items) {
    context.report({ stage: "jackknife", fraction: folds.length / items.length });
    const { labels, wordTags, base, spellings } = await evidenceFrom(
      withoutFold(corpus, own),
      sources,
      context,
    );
    const written = selectSentences(corpus, own);
    const [part, ...cases] = spellings ? readCases(restyled(written, own), spellings) : [written];
    const engine = base && context.open(base);
    const words = engine?.words ?? new WordStore();
    const types = wordTags
      ? withProfiles(part.types, words, loadProfiler(words, wordTags, labels, sources.lacksGuesses))
      : part.types;
    const tags = engine ? [{ types: { columns: [base.labels] }, tokens: engine.decode(part) }] : [];
    folds.push([{ types, tokens: part.tokens }, ...tags, ...cases]);
  }
  return folds;
}

/** The input's columns with each word's profile, then the base tagger's tags, then the tokens' cases. */
export async function jackknife(
  whole: Corpus,
  sources: Sources,
  foldCount: number,
  context: TrainingContext,
): Promise<FeatureInput["groups"]> {
  const { corpus, folds: items } = dealSegments(whole, foldCount, true);
  const { tokens } = corpus;
  const { seed, normalization, language, dev, team } = context;
  const request = { setup: { seed, normalization, language, dev }, sources, corpus, items };
  const folds = await team.share("jackknife", request, threadsFor(tokens.length), (own) =>
    describeFolds(own, context),
  );

  // Each fold keeps its own types, which follow the earlier folds'.
  return folds[0].map((first, group) => {
    const joined = new Int32Array(tokens.length);
    let columns = first.types.columns.map((): string[] => []);
    for (const [fold, { [group]: part }] of folds.entries()) {
      placeFold(joined, corpus, items[fold], part.tokens, columns[0].length);
      columns = columns.map((texts, column) => texts.concat(part.types.columns[column]));
    }
    return { types: { columns }, tokens: joined };
  });
}
