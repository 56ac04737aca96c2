/**
 * The advisers' view of the training text. Each fold of it is described by advisers built on the other folds, so
 * that the CRF learns how far to trust them on text that they have not seen.
 */

import { type Corpus, selectSentences, sentenceCount } from "../../corpus/corpus.ts";
import { StringInterner, TypeInterner } from "../../corpus/interner.ts";
import type { FeatureInput } from "../../features/feature-set.ts";
import { PROFILE_COLUMNS, Profiler } from "../../words/profiler.ts";
import { WordStore } from "../../words/store.ts";
import type { TrainingContext } from "../trainer.ts";
import type { Advisers } from "./model.ts";

export async function jackknife(
  corpus: Corpus,
  whole: Advisers,
  advisersFrom: (part: Corpus) => Promise<Advisers>,
  folds: number,
  context: TrainingContext,
): Promise<FeatureInput["streams"]> {
  const { types, tokens, sentenceStarts } = corpus;
  const sentences = [...Array(sentenceCount(corpus)).keys()];
  const profiled = new TypeInterner(types.columns.length + PROFILE_COLUMNS.length);
  const profiledTokens = new Int32Array(tokens.length);
  const tagNames = new StringInterner();
  const tags = new Int32Array(tokens.length);
  for (let fold = 0; fold < Math.min(folds, sentences.length); fold++) {
    context.report({ stage: "jackknife", fraction: fold / folds });
    const own = sentences.filter((sentence) => sentence % folds === fold);
    const rest = selectSentences(
      corpus,
      sentences.filter((sentence) => sentence % folds !== fold),
    );
    const { labels, wordTags, held } = rest.labelNames.length > 0 ? await advisersFrom(rest) : whole;
    const part = selectSentences(corpus, own);
    const scatter = (target: Int32Array, values: Int32Array, ids: number[]): void => {
      let next = 0;
      for (const sentence of own) {
        for (let token = sentenceStarts[sentence]; token < sentenceStarts[sentence + 1]; token++)
          target[token] = ids[values[next++]];
      }
    };
    const base = held && context.open(held);
    if (wordTags) {
      const words = base?.words ?? new WordStore();
      const profiler = new Profiler(words, wordTags, labels);
      const { columns } = part.types;
      const ids = Array.from(words.internRows([columns[0]], [...columns[0].keys()]), (word, type) =>
        profiled.addRow(columns.map((column) => column[type]).concat(profiler.profileOf(word))),
      );
      scatter(profiledTokens, part.tokens, ids);
    }
    if (base)
      scatter(
        tags,
        base.decode(part),
        held.labels.map((name) => tagNames.add(name)),
      );
  }
  const streams = [whole.wordTags ? { types: profiled.table, tokens: profiledTokens } : { types, tokens }];
  return whole.held ? [...streams, { types: { columns: [tagNames.strings] }, tokens: tags }] : streams;
}
