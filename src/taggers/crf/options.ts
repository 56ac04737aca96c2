/** How a linear chain's weights are fitted, whatever its features. */
import * as v from "valibot";
import { LARGE_CORPUS, SMALL_CORPUS, USUAL_PASSES, WITH_PARTS } from "../../training/margin.ts";
import type { OptionsOf } from "../fitting/trainer.ts";
import { between, count, flag, number, oneOf, type schemaWithAlgorithms } from "../options/schema.ts";

/** Much past this, the gold label's probability would underflow. */
const MOST_MARGIN = 20;
/** Each run's weights are kept until all are done. */
const MOST_RUNS = 64;

const PASSES = "stop after this many passes over the corpus";
const c1 = v.optional(number("the L1 penalty, which makes the model smaller"), 0);
const c2 = number("the L2 penalty");
const LIKELIHOOD_PENALTIES = { c1, c2: v.optional(c2, 0.1) };

function bySize(option: "runs" | "minWeight"): { usual: string } {
  return { usual: `${LARGE_CORPUS[option]}, or ${SMALL_CORPUS[option]} below ${SMALL_CORPUS.tokens} tokens` };
}

export const SHAPE_OPTIONS = {
  minCount: v.optional(count("drop attributes seen fewer times than this"), 1),
  allPairs: v.optional(flag("give each attribute a weight for every label, seen with it or not"), false),
};

export const ALGORITHMS = {
  lbfgs: {
    ...LIKELIHOOD_PENALTIES,
    maxPasses: v.optional(count(PASSES), 1000),
    tolerance: v.optional(number("stop within this share of the objective's minimum"), 0.001),
    countErrors: v.optional(flag("count the errors on the corpus in each pass, for progress reports"), false),
  },
  margin: {
    c1,
    c2: v.optional(c2, 0),
    maxPasses: v.optional(
      count(PASSES, { usual: `${USUAL_PASSES.least} to ${USUAL_PASSES.most} in each run` }),
    ),
    margin: v.optional(
      between(0, MOST_MARGIN, number("train until the right tag's score leads by about this much")),
      4,
    ),
    dropout: v.optional(
      v.pipe(number("the share of attributes hidden at random"), v.ltValue(1, "less than 1")),
      0.25,
    ),
    runs: v.optional(
      between(1, MOST_RUNS, count("train this many times, and average the weights", bySize("runs"))),
    ),
    tagParts: v.optional(
      oneOf(
        ["auto", "on", "off"],
        "share weights among tags with a common part, and decode over short lists",
        {
          usual: "auto, or off for crf",
        },
      ),
    ),
    minWeight: v.optional(
      number("drop weights below this, which makes the model smaller", {
        usual: `${bySize("minWeight").usual}; ${WITH_PARTS.addedMinWeight} more with tag parts`,
      }),
    ),
  },
  sgd: { ...LIKELIHOOD_PENALTIES, maxPasses: v.optional(count(PASSES), 10) },
  perceptron: { maxPasses: v.optional(count(PASSES), 10) },
  mira: {
    maxPasses: v.optional(count(PASSES), 1000),
    cost: v.optional(number("C: a larger one fits the corpus more closely"), 1),
    shrinkingSize: v.optional(count("skip a sentence once it is right this many times in a row"), 20),
  },
};

/** The shape's options, and those of one algorithm. */
export type FittingOptions = OptionsOf<
  ReturnType<typeof schemaWithAlgorithms<typeof SHAPE_OPTIONS, typeof ALGORITHMS>>
>;
