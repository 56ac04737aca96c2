/** From templates and tagged tokens to weights: the part of CRF training that the hybrid tagger shares. */
import { type FeatureInput, FeatureSet } from "../../features/feature-set.ts";
import { BUILT_IN_FUNCTIONS } from "../../features/functions.ts";
import { indexFeatures } from "../../features/indexer.ts";
import { isSpanned } from "../../features/ngrams.ts";
import type { Template } from "../../features/templates.ts";
import type { Figures, Setting, TrainingContext } from "../trainer.ts";
import { fitWeights, type Inheritance, type Labelling } from "./fit-weights.ts";
import type { FittingOptions, LinearChain } from "./model.ts";

export const FITTING_SETTINGS: Record<keyof FittingOptions, Setting> = {
  algorithm: {
    type: "string",
    help: "how the weights are fitted (default: lbfgs)",
    choices: ["lbfgs", "sgd", "perceptron", "mira"],
  },
  c1: { type: "number", help: "the L1 penalty, which makes the model smaller (default: 0)" },
  c2: { type: "number", help: "the L2 penalty (default: 0.1, or 1 with from)" },
  tolerance: { type: "number", help: "stop within this share of the objective's minimum (default: 0.001)" },
  maxPasses: {
    type: "integer",
    help: "stop after this many passes over the corpus (default: 1000, or 10 for sgd and perceptron)",
  },
  minCount: { type: "integer", help: "drop attributes seen fewer times than this (default: 1)" },
  allPairs: { type: "boolean", help: "give each attribute a weight for every label, seen with it or not" },
  countErrors: { type: "boolean", help: "count the errors on the corpus in each pass, for progress reports" },
  cost: {
    type: "number",
    help: "C in an SVM or in MIRA: a larger one fits the corpus more closely (default: 1 for MIRA)",
  },
  shrinkingSize: {
    type: "integer",
    help: "MIRA skips a sentence once it is right this many times in a row (default: 20)",
  },
};

/** Two templates can give one attribute only if the text before one's first macro starts with the other's. */
function mostRepeatsOf(templates: readonly Template[]): number {
  const heads = templates.map(({ literals }) => literals[0]);
  return Math.max(...heads.map((head) => heads.filter((other) => head.startsWith(other)).length));
}

/** The columns that templates span and that have so few values that the corpus holds most of their common n-grams. */
function smallColumnsOf(templates: readonly Template[], { streams }: FeatureInput): number[] {
  const most = Math.sqrt(streams[0].tokens.length) / 2;
  return streams
    .flatMap(({ types }) => types.columns)
    .flatMap((texts, column) => (isSpanned(templates, column) && !hasMoreThan(most, texts) ? [column] : []));
}

function hasMoreThan(most: number, texts: readonly string[]): boolean {
  const values = new Set<string>();
  return texts.some((text) => values.add(text).size > most);
}

export function trainChain(
  templates: readonly Template[],
  input: FeatureInput & Labelling,
  options: FittingOptions,
  context: TrainingContext,
  functions = BUILT_IN_FUNCTIONS,
  inheritance?: Inheritance,
): { chain: LinearChain; figures: Figures } {
  context.report({ stage: "features", fraction: 0 });
  const streamColumns = input.streams.map(({ types }) => types.columns.length);
  const smallColumns = smallColumnsOf(templates, input);
  const index = indexFeatures(new FeatureSet(templates, streamColumns, functions, smallColumns), input);
  const sources = [index.runs, index.pairRuns].flatMap((runs) =>
    runs.map(({ template: { line }, start, end }) => ({
      name: `${templates.find((template) => template.line === line)?.text} on template line ${line}`,
      arePairs: runs === index.pairRuns,
      start,
      end,
    })),
  );
  const { weights, figures } = fitWeights(
    { ...index, sources, mostRepeats: mostRepeatsOf(templates) },
    input,
    options,
    context,
    inheritance,
  );
  return {
    chain: { templates: templates.map(({ text }) => text), weights, smallColumns },
    figures,
  };
}
