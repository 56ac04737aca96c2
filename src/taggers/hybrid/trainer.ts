import * as v from "valibot";
import type { Corpus } from "../../corpus/corpus.ts";
import { UsageError } from "../../errors.ts";
import { functionsWith } from "../../features/word-knowledge.ts";
import { trainChain } from "../crf/chain-trainer.ts";
import { choosePartsFor } from "../crf/choose-parts.ts";
import { ALGORITHMS, SHAPE_OPTIONS } from "../crf/options.ts";
import { during } from "../fitting/progress.ts";
import type { OptionsOf, Trained, Trainer, TrainingContext } from "../fitting/trainer.ts";
import { between, count, name, oneOf, schemaWithAlgorithms } from "../options/schema.ts";
import { evidenceFrom, jackknife } from "./jackknife.ts";
import { findSpellings } from "./letter-case.ts";
import type { HybridModel } from "./model.ts";
import { RESOURCE_OPTIONS, tabulateResources } from "./resources.ts";
import { FEATURE_SETS, hybridTemplates } from "./templates.ts";

/** The share of a run that the jackknife takes, roughly. */
const JACKKNIFE_SHARE = 0.3;

/**
 * Each fold costs a training run, and a larger corpus loses less by leaving more of itself out. So the folds together
 * read about this many tokens.
 */
const FOLDS = { tokens: 600_000, least: 2, most: 10 };

const USUAL_BASE = "hmm:pruned";

const schema = schemaWithAlgorithms(
  {
    held: v.optional(
      name("the base tagger or preset, whose tags the CRF reads, or none", { usual: USUAL_BASE }),
    ),
    heldFolds: v.optional(
      between(
        1,
        Infinity,
        count("the CRF learns from tags given to each of this many parts by a model of the others", {
          usual: `${FOLDS.least} to ${FOLDS.most}, more for a smaller corpus`,
        }),
      ),
    ),
    featureSet: v.optional(
      oneOf(
        FEATURE_SETS,
        "the CRF's features: all of them, those that are quickest to tag with, or the Khasi paper's",
      ),
      "full",
    ),
    ...RESOURCE_OPTIONS,
    ...SHAPE_OPTIONS,
  },
  ALGORITHMS,
  "margin",
);

async function train(
  corpus: Corpus,
  options: OptionsOf<typeof schema>,
  context: TrainingContext,
): Promise<Trained<HybridModel>> {
  const usualFolds = Math.max(
    FOLDS.least,
    Math.min(FOLDS.most, Math.round(FOLDS.tokens / corpus.tokens.length)),
  );
  // Guessing at a new word takes time for each of the many joined labels, and adds little once its first tag is known.
  const lacksGuesses = context.isFirstCellGiven || undefined;
  const {
    held = lacksGuesses ? "none" : USUAL_BASE,
    heldFolds = usualFolds,
    featureSet,
    raw,
    vectors,
    dictionary,
    ...fitting
  } = options;
  const isKhasi = featureSet === "khasi";
  if (held === "none" && isKhasi)
    throw new UsageError("the khasi features read the base tagger's tags, so held cannot be none");
  const sources = {
    base: held === "none" ? undefined : held,
    hasProfiles: featureSet === "full",
    lacksGuesses,
    spellings: isKhasi ? undefined : findSpellings(corpus),
  };
  const morphology = context.language?.morphology;
  // Dictionaries induced from a corpus would give away its tags.
  const knowledge = !isKhasi && morphology && !morphology.induced ? { morphology } : undefined;
  const groups = await jackknife(corpus, sources, heldFolds, {
    ...context,
    report: during(context.report, 0, JACKKNIFE_SHARE),
  });
  const tabled = tabulateResources(
    { raw, vectors, dictionary },
    { corpus, spell: context.spell, isFast: featureSet === "fast" },
  );
  groups[0].types.columns.push(...(tabled?.columnsOf(groups[0].types.columns[0]) ?? []));
  const evidence = { ...(await evidenceFrom(corpus, sources, context)), wordTable: tabled?.table, knowledge };
  const columnCount = corpus.types.columns.length;
  const hasCoarseTags = !context.isFirstCellGiven && choosePartsFor(corpus, fitting) !== undefined;
  const features = {
    ...hybridTemplates(featureSet, columnCount, evidence, hasCoarseTags),
    functions: functionsWith(knowledge),
  };
  const input = { ...corpus, groups, labelCount: evidence.labels.length };
  const { chain, figures } = await trainChain(features, input, fitting, {
    ...context,
    report: during(context.report, JACKKNIFE_SHARE, 1),
  });
  return { model: { kind: "hybrid", columnCount, ...evidence, ...chain }, figures };
}

export const hybridTrainer: Trainer<HybridModel, typeof schema> = {
  summary: "a CRF that also reads an HMM's tags and what the training words suggest; the most accurate",
  schema,
  presets: {
    fast: { held: "none", featureSet: "fast" },
    khasi: { held: "hmm:khasi", featureSet: "khasi", algorithm: "lbfgs" },
  },
  train,
};
