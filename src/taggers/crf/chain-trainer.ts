/** From templates and tagged tokens to weights: the part of CRF training that the hybrid tagger shares. */
import { LimitError } from "../../errors.ts";
import { type FeatureInput, FeatureSet } from "../../features/feature-set.ts";
import { BUILT_IN_FUNCTIONS } from "../../features/functions.ts";
import { type FeatureIndex, indexFeatures } from "../../features/indexer.ts";
import type { Template } from "../../features/templates.ts";
import { LIMITS } from "../../limits.ts";
import { CrfProblem } from "../../wasm/crf-problem.ts";
import type { Examples } from "../../wasm/examples.ts";
import type { WeightShape } from "../../wasm/weight-layout.ts";
import type { Figures, Setting, TrainingContext } from "../trainer.ts";
import { minimise } from "./minimise.ts";
import type { FittingOptions, LinearChain } from "./model.ts";
import { attributeFrequencies, everyPair, pairFrequencies, seenPairs } from "./shape.ts";

export const FITTING_SETTINGS: Record<keyof FittingOptions, Setting> = {
  c1: { type: "number", help: "the L1 penalty, which makes the model smaller (default: 0)" },
  c2: { type: "number", help: "the L2 penalty (default: 0.1)" },
  tolerance: { type: "number", help: "stop within this share of the objective's minimum (default: 0.001)" },
  maxPasses: { type: "integer", help: "stop after this many passes over the corpus (default: 1000)" },
  minCount: { type: "integer", help: "drop attributes seen fewer times than this (default: 1)" },
  allPairs: { type: "boolean", help: "give each attribute a weight for every label, seen with it or not" },
};

const DEFAULTS = { c1: 0, c2: 0.1, tolerance: 0.001, maxPasses: 1000, minCount: 1, allPairs: false };

/** Refuses a model past the limit before its weights are allocated, naming the template that gives most. */
function checkSize(
  index: FeatureIndex,
  templates: readonly Template[],
  sizeOf: (attribute: number, isPair: boolean) => number,
): void {
  const sizes = [index.runs, index.pairRuns].flatMap((runs) =>
    runs.map(({ template, start, end }) => {
      let size = 0;
      for (let attribute = start; attribute < end; attribute++)
        size += sizeOf(attribute, runs === index.pairRuns);
      return { size, line: template.line };
    }),
  );
  const total = sizes.reduce((sum, { size }) => sum + size, 0);
  if (total <= LIMITS.weights) return;
  const { size, line } = sizes.reduce((largest, other) => (other.size > largest.size ? other : largest));
  const [all, limit, most] = [total, LIMITS.weights, size].map((count) => count.toLocaleString("en"));
  throw new LimitError(
    `the model would have ${all} weights, too many for memory (the limit is ${limit}); ${most} come from ` +
      `${templates.find((template) => template.line === line)?.text} on template line ${line}, so drop that or raise the minimum count`,
  );
}

/** Two templates can give one attribute only if the text before one's first macro starts with the other's. */
function mostRepeatsOf(templates: readonly Template[]): number {
  const heads = templates.map(({ literals }) => literals[0]);
  return Math.max(...heads.map((head) => heads.filter((other) => head.startsWith(other)).length));
}

/** Leaves out the weights that are 0, as an L1 penalty makes most of them. */
function dropZeros(shape: WeightShape, values: Float32Array): WeightShape & { values: Float32Array } {
  const { rowSizes, labels } = shape;
  let kept = 0;
  for (let attribute = 0, weight = 0; attribute < rowSizes.length; attribute++) {
    const before = kept;
    for (const end = weight + rowSizes[attribute]; weight < end; weight++) {
      if (values[weight] === 0) continue;
      labels[kept] = labels[weight];
      values[kept++] = values[weight];
    }
    rowSizes[attribute] = kept - before;
  }
  values.copyWithin(kept, labels.length);
  return {
    rowSizes,
    labels: labels.subarray(0, kept),
    values: values.subarray(0, values.length - labels.length + kept),
  };
}

export function trainChain(
  templates: readonly Template[],
  input: FeatureInput & { labels: Int32Array; labelCount: number },
  options: FittingOptions,
  context: TrainingContext,
  functions = BUILT_IN_FUNCTIONS,
): { chain: LinearChain; figures: Figures } {
  const { minCount, allPairs, ...objective } = { ...DEFAULTS, ...options };
  const { labels, labelCount, sentenceStarts } = input;
  context.report({ stage: "features", fraction: 0 });
  const features = new FeatureSet(
    templates,
    input.streams.map(({ types }) => types.columns.length),
    functions,
  );
  const index = indexFeatures(features, input);
  const examples: Examples = {
    ...index,
    sentenceStarts,
    labels,
    labelCount,
    mostRepeats: mostRepeatsOf(templates),
  };

  const frequent = (frequencies: Int32Array): Uint8Array =>
    new Uint8Array(frequencies.map((count) => Number(count >= Math.max(1, minCount))));
  const kept = allPairs || minCount > 1 ? frequent(attributeFrequencies(examples)) : undefined;
  const keptPairs = frequent(pairFrequencies(examples));
  const seen = allPairs ? undefined : seenPairs(examples, kept);
  checkSize(index, templates, (attribute, isPair) =>
    isPair
      ? keptPairs[attribute] * labelCount ** 2
      : (seen?.rowSizes[attribute] ?? (kept as Uint8Array)[attribute] * labelCount),
  );
  const shape = seen ?? everyPair(kept as Uint8Array, labelCount);
  let pairCount = 0;
  const pairIds = Int32Array.from(keptPairs, (isKept) => (isKept ? pairCount++ : -1));
  examples.pairs = {
    ...index.pairs,
    attributeCount: pairCount,
    attributes: index.pairs.attributes.map((id) => pairIds[id]),
  };

  const { values, ...figures } = minimise(new CrfProblem(examples, shape), objective, context);
  const weightCount = values.length;
  const sparse = dropZeros(shape, values);
  const weights = {
    ...sparse,
    rowSizes: sparse.rowSizes.filter((size) => size > 0),
    names: index.names(sparse.rowSizes),
    pairNames: index.names(keptPairs, true),
  };
  return {
    chain: { templates: templates.map(({ text }) => text), weights },
    figures: { c1: objective.c1, c2: objective.c2, weights: weightCount, ...figures },
  };
}
