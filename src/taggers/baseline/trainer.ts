import {
  countWordTags,
  describeWordTags,
  KHASI_PSEUDO_WORDS,
  PSEUDO_WORD_SETTINGS,
  wordMappingOf,
} from "../count-word-tags.ts";
import type { Trainer } from "../trainer.ts";
import type { BaselineModel, BaselineOptions } from "./model.ts";

export const baselineTrainer: Trainer<BaselineModel, BaselineOptions> = {
  summary: "each word's most frequent tag",
  settings: PSEUDO_WORD_SETTINGS,
  presets: { khasi: KHASI_PSEUDO_WORDS },
  train(corpus, options, context) {
    const { wordTags } = countWordTags(corpus, wordMappingOf(options, context));
    return { model: { kind: "baseline", labels: corpus.labelNames, columnCount: 1, wordTags } };
  },
  describe: ({ wordTags, labels }, top) => [describeWordTags(wordTags, labels, top)],
};
