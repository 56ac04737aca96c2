import { UsageError } from "../../errors.ts";
import { KHASI_PSEUDO_WORDS, PSEUDO_WORD_SETTINGS } from "../count-word-tags.ts";
import type { Trainer } from "../trainer.ts";
import { describeHmm } from "./describe.ts";
import { estimateHmm } from "./estimate.ts";
import type { HmmModel, HmmOptions } from "./model.ts";
import { trainFromRawText } from "./semi-supervised.ts";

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
    wordStates: { type: "integer", help: "how many frequent words get states of their own (default: 500)" },
    ...PSEUDO_WORD_SETTINGS,
    raw: { type: "corpus", help: "untagged sentences to re-estimate the model on, by Baum-Welch" },
    dictionary: { type: "corpus", help: "the tags each word may take, as a word and a tag on each line" },
    maxPasses: { type: "integer", help: "the most passes over the data" },
    allPasses: { type: "boolean", help: "do not stop Baum-Welch when held-out accuracy falls" },
  },
  presets: {
    tnt: { ...PLAIN, guess: "suffixes", ignoreCapitals: false },
    khasi: { ...PLAIN, ...KHASI_PSEUDO_WORDS },
    gujarati: { ...PLAIN, order: 1, guess: "suffixes" },
  },
  needsNoCorpus: ({ dictionary }) => dictionary !== undefined,
  train(corpus, options, context) {
    if (!options.raw && (options.maxPasses || options.allPasses))
      throw new UsageError("an hmm makes passes only over untagged text; give it that with the option raw");
    return (options.raw || options.dictionary ? trainFromRawText : estimateHmm)(corpus, options, context);
  },
  describe: describeHmm,
};
