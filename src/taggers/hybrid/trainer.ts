import type { Corpus } from "../../corpus/corpus.ts";
import { UsageError } from "../../errors.ts";
import { functionsWith } from "../../features/word-knowledge.ts";
import { countWordTags } from "../count-word-tags.ts";
import { FITTING_SETTINGS, trainChain } from "../crf/chain-trainer.ts";
import { describeChain } from "../crf/describe.ts";
import type { Trained, Trainer, TrainingContext } from "../trainer.ts";
import { jackknife } from "./jackknife.ts";
import { trainWithMargin } from "./margin-trainer.ts";
import type { Advisers, HybridModel, HybridOptions } from "./model.ts";
import { hybridTemplates } from "./templates.ts";

/** The share of a run that the advisers take, roughly. */
const ADVISERS_SHARE = 0.3;
/** Much past this, the gold label's probability would underflow. */
const MOST_MARGIN = 20;
/** With fewer tokens than this, chance matters more and runs are quick, so twice as many are averaged. */
const SMALL_CORPUS = 100_000;
/** A larger corpus's model is pruned to this, which costs it no accuracy. */
const LEAST_WEIGHT = 0.07;

/** A context whose progress, from 0 to 1, is reported as running from `start` for `share`. */
function during(context: TrainingContext, start: number, share: number): TrainingContext {
  return {
    ...context,
    report: (progress) => context.report({ ...progress, fraction: start + share * progress.fraction }),
  };
}

function checkOptions({ held, heldFolds, featureSet, algorithm, margin, dropout }: HybridOptions): void {
  if (heldFolds === 0) throw new UsageError("the option heldFolds must be 1 or more");
  if ((dropout ?? 0) >= 1) throw new UsageError(`the option dropout must be less than 1, not ${dropout}`);
  if ((margin ?? 0) > MOST_MARGIN)
    throw new UsageError(`the option margin must be at most ${MOST_MARGIN}, not ${margin}`);
  if (algorithm && (margin ?? dropout) !== undefined)
    throw new UsageError(`the algorithm ${algorithm} has no margin or dropout; give one or the other`);
  if (held === "none" && featureSet === "khasi")
    throw new UsageError("the khasi features read the held tagger's tags, so held cannot be none");
}

async function train(
  corpus: Corpus,
  options: HybridOptions,
  context: TrainingContext,
): Promise<Trained<HybridModel>> {
  checkOptions(options);
  const { held = "hmm", heldFolds = 10, featureSet = "full", ...fitting } = options;
  const advisersFrom = async (part: Corpus): Promise<Advisers> => ({
    labels: part.labelNames,
    wordTags: featureSet === "full" ? countWordTags(part).wordTags : undefined,
    held: held === "none" ? undefined : (await context.train(part, held)).model,
  });
  const morphology = context.language?.morphology;
  // Dictionaries induced from a corpus would give away its tags.
  const isAnalysed = featureSet === "full" && morphology && !morphology.induced;
  const advisers = { ...(await advisersFrom(corpus)), knowledge: isAnalysed ? { morphology } : undefined };
  const functions = functionsWith(advisers.knowledge);
  const streams = await jackknife(
    corpus,
    advisers,
    advisersFrom,
    heldFolds,
    during(context, 0, ADVISERS_SHARE),
  );
  const columnCount = corpus.types.columns.length;
  const { templates, sets } = hybridTemplates(featureSet === "khasi", columnCount, advisers);
  const input = { ...corpus, streams, labelCount: advisers.labels.length };
  const isSmall = corpus.tokens.length < SMALL_CORPUS;
  const runs = isSmall ? [...sets, ...sets] : sets;
  const leastWeight = isSmall ? 0 : LEAST_WEIGHT;
  const remainder = during(context, ADVISERS_SHARE, 1 - ADVISERS_SHARE);
  const { chain, figures } = fitting.algorithm
    ? trainChain(templates, input, fitting, remainder, functions)
    : trainWithMargin(templates, runs, input, { ...fitting, leastWeight }, remainder, functions);
  return { model: { kind: "hybrid", columnCount, ...advisers, ...chain }, figures };
}

const { algorithm, c1, c2, maxPasses } = FITTING_SETTINGS;

export const hybridTrainer: Trainer<HybridModel, HybridOptions> = {
  summary: "a CRF that also reads an HMM's tags and what the training words suggest; the most accurate",
  settings: {
    held: { type: "string", help: "the tagger or preset whose tags the CRF reads, or none (default: hmm)" },
    heldFolds: {
      type: "integer",
      help: "the CRF learns from tags given to each of this many parts by a model of the others (default: 10)",
    },
    featureSet: {
      type: "string",
      choices: ["full", "khasi"],
      help: "the CRF's features: all of them, or the Khasi paper's (default: full)",
    },
    margin: {
      type: "number",
      help: "train until the right tag's score leads by about this much (default: 4)",
    },
    dropout: { type: "number", help: "the share of attributes hidden at random in training (default: 0.25)" },
    algorithm,
    c1,
    c2,
    maxPasses,
  },
  presets: { khasi: { held: "hmm:khasi", featureSet: "khasi", algorithm: "lbfgs" } },
  train,
  describe: (model, top, inner) => [
    ...describeChain(model, model.labels, top),
    ...(model.held ? inner(model.held) : []),
  ],
};
