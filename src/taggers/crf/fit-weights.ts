/** From numbered attributes and tagged tokens to a model's weights: first a shape, then an optimiser. */

import type { Corpus } from "../../corpus/corpus.ts";
import type { Examples } from "../../features/examples.ts";
import type { FeatureIndex } from "../../features/indexer.ts";
import type { TagParts } from "../../lattice/tag-parts.ts";
import type { WeightShape } from "../../lattice/weight-layout.ts";
import { trainWithMargin } from "../../training/margin.ts";
import { minimise } from "../../training/minimise.ts";
import { trainMira } from "../../training/mira.ts";
import type { Fitted, Plan, RunContext } from "../../training/optimiser.ts";
import { trainPerceptron } from "../../training/perceptron.ts";
import { trainBySgd } from "../../training/sgd.ts";
import {
  attributeFrequencies,
  everyFeature,
  seenFeatures,
  transitionFrequencies,
  withFullRows,
} from "../../training/shape.ts";
import { usualCopies } from "../fitting/folds.ts";
import type { Figures } from "../fitting/trainer.ts";
import { checkSize } from "./check-size.ts";
import { choosePartsFor } from "./choose-parts.ts";
import { extendWith } from "./continuing.ts";
import type { FittingOptions } from "./options.ts";
import type { CrfWeights } from "./scorer.ts";

/** A corpus's attributes. With templates, `sources` says which template gave which. */
export interface AttributeIndex extends Pick<FeatureIndex, "lists" | "pairs" | "names"> {
  mostRepeats: number;
  sources?: { name: string; areTransitions: boolean; start: number; end: number }[];
  /** Masks of the attributes that are worth training apart, where the algorithm can. */
  subsets?: Uint8Array[];
}

export interface Labelling extends Corpus {
  labelCount: number;
}

/** A model's weights to carry on from, with [its label] → the label here. */
export interface Inheritance {
  weights: CrfWeights;
  labelIds: number[];
}

/** Leaves out the weights that are 0, as an L1 penalty makes most of them, and the attributes left with none. */
function dropZeros(
  { rowSizes, labels }: WeightShape,
  values: Float32Array,
  namesOf: NamedPlan["namesOf"],
): Omit<CrfWeights, "transitionNames"> {
  const isKept = new Uint8Array(rowSizes.length);
  let [kept, rows] = [0, 0];
  for (let attribute = 0, weight = 0; attribute < rowSizes.length; attribute++) {
    const before = kept;
    for (const end = weight + rowSizes[attribute]; weight < end; weight++) {
      if (values[weight] === 0) continue;
      labels[kept] = labels[weight];
      values[kept++] = values[weight];
    }
    if (kept === before) continue;
    isKept[attribute] = 1;
    rowSizes[rows++] = kept - before;
  }
  values.copyWithin(kept, labels.length);
  return {
    names: namesOf(isKept),
    rowSizes: rowSizes.subarray(0, rows),
    labels: labels.subarray(0, kept),
    values: values.subarray(0, values.length - labels.length + kept),
  };
}

/** Which weights a model has, and how to name them. */
export interface NamedPlan extends Plan {
  namesOf(kept: ArrayLike<number>): CrfWeights["names"];
  transitionNames: CrfWeights["transitionNames"];
}

function planWeights(
  index: AttributeIndex,
  labelling: Labelling,
  options: FittingOptions,
  parts?: TagParts,
): NamedPlan {
  const { minCount, allPairs, algorithm } = options;
  const { lists, pairs, mostRepeats } = index;
  const { sentenceStarts, labels } = labelling;
  const labelCount = parts?.names.length ?? labelling.labelCount;
  const examples: Examples = { lists, pairs, mostRepeats, sentenceStarts, labels, labelCount };
  const frequent = (frequencies: Int32Array): Uint8Array =>
    new Uint8Array(frequencies.map((count) => Number(count >= Math.max(1, minCount))));
  const kept = allPairs || minCount > 1 ? frequent(attributeFrequencies(examples)) : undefined;
  const keptTransitions = parts ? Uint8Array.of(1) : frequent(transitionFrequencies(examples));
  let seen = allPairs ? undefined : seenFeatures(examples, kept, parts);
  if (seen && algorithm === "margin") seen = withFullRows(seen, labelCount);
  checkSize(index, (attribute, isTransition) =>
    isTransition
      ? keptTransitions[attribute] * labelCount ** 2
      : (seen?.rowSizes[attribute] ?? (kept as Uint8Array)[attribute] * labelCount),
  );
  let transitionCount = 0;
  const transitionIds = Int32Array.from(keptTransitions, (isKept) => (isKept ? transitionCount++ : -1));
  examples.pairs = {
    ...pairs,
    attributeCount: transitionCount,
    attributes: pairs.attributes.map((id) => transitionIds[id]),
  };
  return {
    examples,
    parts,
    shape: seen ?? everyFeature(kept as Uint8Array, labelCount),
    namesOf: (chosen) => index.names(chosen),
    transitionNames: index.names(keptTransitions, true),
  };
}

function optimise(
  plan: Plan,
  options: FittingOptions,
  context: RunContext,
  corpus: Corpus,
  subsets?: Uint8Array[],
): Fitted | Promise<Fitted> {
  switch (options.algorithm) {
    case "lbfgs":
      return minimise(plan, options, context);
    case "margin":
      return trainWithMargin(plan, options, context, usualCopies(corpus), subsets);
    case "sgd":
      return trainBySgd(plan, options, context);
    case "perceptron":
      return trainPerceptron(plan, options, context);
    case "mira":
      return trainMira(plan, options, context);
  }
}

export async function fitWeights(
  index: AttributeIndex,
  labelling: Labelling,
  options: FittingOptions,
  context: RunContext,
  inheritance?: Inheritance,
): Promise<{ weights: CrfWeights; figures: Figures }> {
  const parts = choosePartsFor(labelling, options, context.isFirstCellGiven, index.pairs);
  const own = planWeights(index, labelling, options, parts);
  const { namesOf, transitionNames, ...plan } = inheritance ? extendWith(own, inheritance) : own;
  const weights =
    plan.shape.labels.length + plan.examples.pairs.attributeCount * plan.examples.labelCount ** 2;
  context.report({ stage: "features", fraction: 0, weights });
  const { values, ...reached } = await optimise(plan, options, context, labelling, index.subsets);
  const regularisation = Object.entries(options).filter(([name]) => ["c1", "c2", "cost"].includes(name));
  return {
    weights: { ...dropZeros(plan.shape, values, namesOf), transitionNames, ...(parts && { parts }) },
    figures: { ...(Object.fromEntries(regularisation) as Figures), weights, ...reached },
  };
}
