/** From templates and tagged tokens to weights, for the CRF and the hybrid tagger alike. */
import { type FeatureInput, FeatureSet } from "../../features/feature-set.ts";
import type { FieldFunctions } from "../../features/functions.ts";
import { type FeatureIndex, indexFeatures } from "../../features/indexer.ts";
import { isSpanned } from "../../features/ngrams.ts";
import type { Template } from "../../features/templates.ts";
import type { Figures, TrainingContext } from "../trainer.ts";
import { fitWeights, type Inheritance, type Labelling } from "./fit-weights.ts";
import type { LinearChain } from "./model.ts";
import type { FittingOptions } from "./options.ts";

export interface ChainFeatures {
  templates: readonly Template[];
  functions: FieldFunctions;
  /** Some of the templates each, which are worth training apart. */
  subsets?: readonly (readonly Template[])[];
}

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

/** [attribute] → whether one of the templates was the first to give it. */
function attributesOf(templates: readonly Template[], { lists, runs }: FeatureIndex): Uint8Array {
  const mask = new Uint8Array(lists.attributeCount);
  for (const { template, start, end } of runs)
    if (templates.some(({ line }) => line === template.line)) mask.fill(1, start, end);
  return mask;
}

export async function trainChain(
  { templates, functions, subsets }: ChainFeatures,
  input: FeatureInput & Labelling,
  options: FittingOptions,
  context: TrainingContext,
  inheritance?: Inheritance,
): Promise<{ chain: LinearChain; figures: Figures }> {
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
  const { weights, figures } = await fitWeights(
    {
      ...index,
      sources,
      mostRepeats: mostRepeatsOf(templates),
      subsets: subsets?.map((subset) => attributesOf(subset, index)),
    },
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
