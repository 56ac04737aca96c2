import { KHASI_PSEUDO_WORDS, PSEUDO_WORD_SETTINGS } from "../count-word-tags.ts";
import type { Trainer } from "../trainer.ts";
import { estimateHmm } from "./estimate.ts";
import type { HmmModel, HmmOptions } from "./model.ts";

/** The textbook model, whose states are just the tags. */
const PLAIN: HmmOptions = { smoothing: "deleted-interpolation", ignoreCapitals: true, wordStates: 0 };

export const hmmTrainer: Trainer<HmmModel, HmmOptions> = {
  summary: "a hidden Markov model, with an affix model for unknown words",
  settings: {
    order: {
      type: "integer",
      choices: ["1", "2"],
      help: "how many earlier tags a tag depends on (default: 2)",
    },
    smoothing: {
      type: "string",
      choices: ["witten-bell", "deleted-interpolation"],
      help: "how transitions are smoothed (default: witten-bell)",
    },
    guess: {
      type: "string",
      choices: ["affixes", "suffixes"],
      help: "what unknown words are guessed from (default: affixes)",
    },
    ignoreCapitals: { type: "boolean", help: "give capitalised words no states of their own" },
    wordStates: { type: "integer", help: "how many frequent words get states of their own (default: 100)" },
    ...PSEUDO_WORD_SETTINGS,
  },
  presets: {
    tnt: { ...PLAIN, guess: "suffixes", ignoreCapitals: false },
    khasi: { ...PLAIN, ...KHASI_PSEUDO_WORDS },
    gujarati: { ...PLAIN, order: 1, guess: "suffixes" },
  },
  train: estimateHmm,
  describe: () => [],
};
