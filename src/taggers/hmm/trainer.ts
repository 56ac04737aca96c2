import { KHASI_PSEUDO_WORDS } from "../counting/pseudo-words.ts";
import type { Trainer } from "../fitting/trainer.ts";
import { estimateHmm } from "./estimate.ts";
import type { HmmModel } from "./model.ts";
import { hmmSchema } from "./options.ts";
import { trainFromRawText } from "./semi-supervised.ts";

/** The textbook model, whose states are just the tags. */
const PLAIN = { smoothing: "deleted-interpolation", ignoreCapitals: true, wordStates: 0 } as const;

export const hmmTrainer: Trainer<HmmModel, typeof hmmSchema> = {
  summary: "a hidden Markov model, with an affix model for unknown words",
  schema: hmmSchema,
  presets: {
    tnt: { ...PLAIN, guess: "suffixes", ignoreCapitals: false },
    pruned: { leastShare: 0.003 },
    khasi: { ...PLAIN, ...KHASI_PSEUDO_WORDS },
    gujarati: { ...PLAIN, order: 1, guess: "suffixes" },
  },
  needsNoCorpus: ({ dictionary }) => dictionary !== undefined,
  train(corpus, options, context) {
    return (options.raw || options.dictionary ? trainFromRawText : estimateHmm)(corpus, options, context);
  },
};
