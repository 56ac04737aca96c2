import { countWordTags } from "../counting/count-word-tags.ts";
import { KHASI_PSEUDO_WORDS, PSEUDO_WORD_OPTIONS, wordMappingOf } from "../counting/pseudo-words.ts";
import type { Trainer } from "../fitting/trainer.ts";
import { schemaOf } from "../options/schema.ts";
import type { BaselineModel } from "./model.ts";

const schema = schemaOf(PSEUDO_WORD_OPTIONS);

export const baselineTrainer: Trainer<BaselineModel, typeof schema> = {
  summary: "each word's most frequent tag",
  schema,
  presets: { khasi: KHASI_PSEUDO_WORDS },
  train(corpus, options, context) {
    const { wordTags } = countWordTags(corpus, wordMappingOf(options, context));
    return { model: { kind: "baseline", labels: corpus.labelNames, columnCount: 1, wordTags } };
  },
};
