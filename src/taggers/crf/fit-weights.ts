/** From numbered attributes and tagged tokens to a model's weights, by any of the training algorithms. */

import type { Examples } from "../../features/examples.ts";
import type { FeatureIndex } from "../../features/indexer.ts";
import type { WeightShape } from "../../lattice/weight-layout.ts";
import { CrfProblem } from "../../training/crf-problem.ts";
import {
  attributeFrequencies,
  everyFeature,
  seenFeatures,
  transitionFrequencies,
} from "../../training/shape.ts";
import type { Figures, TrainingContext } from "../trainer.ts";
import { checkSize } from "./check-size.ts";
import { extendWith } from "./continuing.ts";
import { minimise } from "./minimise.ts";
import { trainMira } from "./mira.ts";
import type { Algorithm, FittingOptions, Optimiser } from "./model.ts";
import { trainPerceptron } from "./perceptron.ts";
import type { CrfWeights } from "./scorer.ts";
import { trainBySgd } from "./sgd.ts";

/** A corpus's attributes. With templates, `sources` says which template gave which. */
export interface AttributeIndex extends Pick<FeatureIndex, "lists" | "pairs" | "names"> {
  mostRepeats: number;
  sources?: { name: string; arePairs: boolean; start: number; end: number }[];
}

export interface Labelling {
  sentenceStarts: Int32Array;
  labels: Int32Array;
  labelCount: number;
}

/** A model's weights to carry on from, with [its label] → the label here. */
export interface Inheritance {
  weights: CrfWeights;
  labelIds: number[];
}

const DEFAULTS = {
  c1: 0,
  c2: 0.1,
  tolerance: 0.001,
  minCount: 1,
  allPairs: false,
  countErrors: false,
  cost: 1,
  shrinkingSize: 20,
};

/** Inherited weights have a corpus behind them already, so a few new sentences should not move them far. */
const C2_OF_CHANGES = 1;

/** Each with its default number of passes, and the settings that are reported with its result. */
const ALGORITHMS: Record<Algorithm, [Optimiser, number, (keyof typeof DEFAULTS)[]]> = {
  lbfgs: [minimise, 1000, ["c1", "c2"]],
  sgd: [trainBySgd, 10, ["c1", "c2"]],
  perceptron: [trainPerceptron, 10, []],
  mira: [trainMira, 1000, ["cost"]],
};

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

/** Which weights a model has, the values that they start from if not 0, and how to name them. */
export interface Plan {
  examples: Examples;
  shape: WeightShape;
  start?: Float32Array;
  namesOf(kept: ArrayLike<number>): CrfWeights["names"];
  pairNames: CrfWeights["pairNames"];
}

function planWeights(index: AttributeIndex, labelling: Labelling, minCount: number, allPairs: boolean): Plan {
  const { lists, pairs, mostRepeats } = index;
  const { sentenceStarts, labels, labelCount } = labelling;
  const examples: Examples = { lists, pairs, mostRepeats, sentenceStarts, labels, labelCount };
  const frequent = (frequencies: Int32Array): Uint8Array =>
    new Uint8Array(frequencies.map((count) => Number(count >= Math.max(1, minCount))));
  const kept = allPairs || minCount > 1 ? frequent(attributeFrequencies(examples)) : undefined;
  const keptTransitions = frequent(transitionFrequencies(examples));
  const seen = allPairs ? undefined : seenFeatures(examples, kept);
  checkSize(index, (attribute, isPair) =>
    isPair
      ? keptTransitions[attribute] * labelCount ** 2
      : (seen?.rowSizes[attribute] ?? (kept as Uint8Array)[attribute] * labelCount),
  );
  let pairCount = 0;
  const pairIds = Int32Array.from(keptTransitions, (isKept) => (isKept ? pairCount++ : -1));
  examples.pairs = {
    ...pairs,
    attributeCount: pairCount,
    attributes: pairs.attributes.map((id) => pairIds[id]),
  };
  return {
    examples,
    shape: seen ?? everyFeature(kept as Uint8Array, labelCount),
    namesOf: (chosen) => index.names(chosen),
    pairNames: index.names(keptTransitions, true),
  };
}

export function fitWeights(
  index: AttributeIndex,
  labelling: Labelling,
  options: FittingOptions,
  context: TrainingContext,
  inheritance?: Inheritance,
): { weights: CrfWeights; figures: Figures } {
  const [optimise, maxPasses, reported] = ALGORITHMS[options.algorithm ?? "lbfgs"];
  const settings = { ...DEFAULTS, ...(inheritance && { c2: C2_OF_CHANGES }), maxPasses, ...options };
  const own = planWeights(index, labelling, settings.minCount, settings.allPairs);
  const { examples, shape, start, namesOf, pairNames } = inheritance ? extendWith(own, inheritance) : own;
  const weights = shape.labels.length + examples.pairs.attributeCount * labelling.labelCount ** 2;
  context.report({ stage: "features", fraction: 0, weights });
  const problem = new CrfProblem(examples, shape, context.team.size);
  const { values, ...reached } = optimise(problem, settings, context, start);
  const figures = {
    ...Object.fromEntries(reported.map((name) => [name, Number(settings[name])])),
    weights,
    ...reached,
  };
  const sparse = dropZeros(shape, values);
  const rowSizes = sparse.rowSizes.filter((size) => size > 0);
  return { weights: { ...sparse, rowSizes, names: namesOf(sparse.rowSizes), pairNames }, figures };
}
