/** From templates and tagged tokens to weights, for the CRF and the hybrid tagger alike. */
import type { AttributeLists } from "../../features/examples.ts";
import { type FeatureInput, FeatureSet } from "../../features/feature-set.ts";
import type { FieldFunctions } from "../../features/functions.ts";
import { type FeatureIndex, indexFeatures } from "../../features/indexer.ts";
import { isSpanned } from "../../features/ngrams.ts";
import type { Template } from "../../features/templates.ts";
import type { Figures, TrainingContext } from "../fitting/trainer.ts";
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
function smallColumnsOf(templates: readonly Template[], { groups }: FeatureInput): number[] {
  const most = Math.sqrt(groups[0].tokens.length) / 2;
  return groups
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

/** Gives each token a list of its own, in the order of the templates, in which MIRA must add its weights up. */
function inTemplateOrder({ lists, runs }: FeatureIndex): AttributeLists {
  const { attributeCount, slots, starts, attributes, listOfToken = new Int32Array(0) } = lists;
  // A token's lists, joined, have an attribute for each run.
  const lines = runs.map(({ template }) => template.line).sort((first, second) => first - second);
  const places = runs.map(({ template }) => lines.indexOf(template.line));
  const tokenCount = listOfToken.length / slots;
  const ordered = new Int32Array(tokenCount * runs.length);
  for (let token = 0; token < tokenCount; token++) {
    for (let slot = token * slots, run = 0; slot < (token + 1) * slots; slot++) {
      for (let at = starts[listOfToken[slot]]; at < starts[listOfToken[slot] + 1]; at++)
        ordered[token * runs.length + places[run++]] = attributes[at];
    }
  }
  const tokenStarts = new Int32Array(tokenCount + 1).map((_, token) => token * runs.length);
  return { attributeCount, slots: 1, starts: tokenStarts, attributes: ordered };
}

export async function trainChain(
  { templates, functions, subsets }: ChainFeatures,
  input: FeatureInput & Labelling,
  options: FittingOptions,
  context: TrainingContext,
  inheritance?: Inheritance,
): Promise<{ chain: LinearChain; figures: Figures }> {
  context.report({ stage: "features", fraction: 0 });
  const groupColumns = input.groups.map(({ types }) => types.columns.length);
  const smallColumns = smallColumnsOf(templates, input);
  const index = indexFeatures(new FeatureSet(templates, groupColumns, functions, smallColumns), input);
  if (options.algorithm === "mira" && index.runs.length > 0) index.lists = inTemplateOrder(index);
  const sources = [index.runs, index.pairRuns].flatMap((runs) =>
    runs.map(({ template: { line }, start, end }) => ({
      name: `${templates.find((template) => template.line === line)?.text} on template line ${line}`,
      areTransitions: runs === index.pairRuns,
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
