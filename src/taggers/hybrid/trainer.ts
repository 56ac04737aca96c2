import type { Corpus } from "../../corpus/corpus.ts";
import { UsageError } from "../../errors.ts";
import { BUILT_IN_FUNCTIONS } from "../../features/functions.ts";
import { parseTemplates } from "../../features/templates.ts";
import { countWordTags } from "../count-word-tags.ts";
import { FITTING_SETTINGS, trainChain } from "../crf/chain-trainer.ts";
import { describeChain } from "../crf/describe.ts";
import type { Trained, Trainer, TrainingContext } from "../trainer.ts";
import { blend } from "./blend.ts";
import { jackknife } from "./jackknife.ts";
import type { Advisers, HybridModel, HybridOptions } from "./model.ts";
import { templateSets } from "./templates.ts";

/** The share of a run that the advisers take, roughly. */
const ADVISERS_SHARE = 0.2;

/** A context whose progress, from 0 to 1, is reported as running from `start` for `share`. */
function during(context: TrainingContext, start: number, share: number): TrainingContext {
  return {
    ...context,
    report: (progress) => context.report({ ...progress, fraction: start + share * progress.fraction }),
  };
}

function train(corpus: Corpus, options: HybridOptions, context: TrainingContext): Trained<HybridModel> {
  const { held = "hmm", heldFolds = 10, featureSet = "full", ...fitting } = options;
  if (heldFolds < 1) throw new UsageError("the option heldFolds must be 1 or more");
  if (held === "none" && featureSet === "khasi")
    throw new UsageError("the khasi features read the held tagger's tags, so held cannot be none");
  const advisersFrom = (part: Corpus): Advisers => ({
    labels: part.labelNames,
    wordTags: featureSet === "full" ? countWordTags(part).wordTags : undefined,
    held: held === "none" ? undefined : context.train(part, held).model,
  });
  const advisers = advisersFrom(corpus);
  const streams = jackknife(corpus, advisers, advisersFrom, heldFolds, during(context, 0, ADVISERS_SHARE));
  const { labels, sentenceStarts } = corpus;
  const labelCount = advisers.labels.length;
  const columnCount = corpus.types.columns.length;
  const allColumns = streams.reduce((sum, { types }) => sum + types.columns.length, 0);
  const sets = templateSets(featureSet, columnCount, advisers);
  const share = (1 - ADVISERS_SHARE) / sets.length;
  const fits = sets.map((text, index) =>
    trainChain(
      parseTemplates(text, allColumns, BUILT_IN_FUNCTIONS),
      { sentenceStarts, streams, labels, labelCount },
      { c2: index === 0 ? 0.1 : 0.5, tolerance: 0.02, maxPasses: 14, ...fitting },
      during(context, ADVISERS_SHARE + index * share, share),
    ),
  );
  const chain = blend(
    fits.map((fit) => fit.chain),
    labelCount,
  );
  const total = (name: string): number => fits.reduce((sum, { figures }) => sum + figures[name], 0);
  return {
    model: { kind: "hybrid", columnCount, ...advisers, ...chain },
    figures: { weights: chain.weights.values.length, objective: total("objective"), passes: total("passes") },
  };
}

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
    ...FITTING_SETTINGS,
  },
  presets: { khasi: { held: "hmm:khasi", featureSet: "khasi" } },
  train,
  describe: (model, top, inner) => [
    ...describeChain(model, model.labels, top),
    ...(model.held ? inner(model.held) : []),
  ],
};
