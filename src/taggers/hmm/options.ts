import * as v from "valibot";
import { PSEUDO_WORD_OPTIONS } from "../counting/pseudo-words.ts";
import type { OptionsOf, Setting } from "../fitting/trainer.ts";
import { between, corpus, count, flag, number, oneOf, schemaOf } from "../options/schema.ts";

const WITH_RAW: Pick<Setting, "needs"> = { needs: ["untagged text in the option raw", ({ raw }) => raw] };

export const hmmSchema = schemaOf({
  order: v.optional(oneOf([1, 2], "how many earlier tags a tag depends on"), 2),
  smoothing: v.optional(
    oneOf(["witten-bell", "deleted-interpolation"], "how transitions are smoothed"),
    "witten-bell",
  ),
  guess: v.optional(
    oneOf(["affixes", "suffixes"], "what unknown words are guessed from", {
      needs: [
        "no pseudo-words",
        ({ rareCount, pseudoPrefixes }) => (rareCount ?? pseudoPrefixes) === undefined,
      ],
    }),
    "affixes",
  ),
  ignoreCapitals: v.optional(flag("give capitalised words no states of their own"), false),
  wordStates: v.optional(count("how many frequent words get states of their own"), 500),
  leastShare: v.optional(
    between(0, 1, number("drop a word's tags that are rarer than this share of its commonest")),
  ),
  ...PSEUDO_WORD_OPTIONS,
  raw: v.optional(corpus("untagged sentences to re-estimate the model on, by Baum-Welch")),
  dictionary: v.optional(corpus("the tags each word may take, as a word and a tag on each line")),
  maxPasses: v.optional(count("the most passes of Baum-Welch", WITH_RAW), 10),
  allPasses: v.optional(flag("do not stop Baum-Welch when held-out accuracy falls", WITH_RAW), false),
});

export type HmmOptions = OptionsOf<typeof hmmSchema>;
