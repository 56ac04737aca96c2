/**
 * Trains a chain for accuracy, by descent with a margin and dropout (see assembly/training/margin-descent.ts).
 *
 * Trained together, strong features explain the data and leave weak ones with almost no weight, though those are
 * all there is when the strong ones are wrong. So several sets of templates are trained apart and their weights
 * averaged, which is again one CRF (Sutton, Sindelar and McCallum, 2006).
 */
import { type FeatureInput, FeatureSet } from "../../features/feature-set.ts";
import type { FieldFunctions } from "../../features/functions.ts";
import { type FeatureIndex, indexFeatures } from "../../features/indexer.ts";
import type { Template } from "../../features/templates.ts";
import type { WeightShape } from "../../lattice/weight-layout.ts";
import { Random } from "../../random.ts";
import { readWeights } from "../../training/compact-weights.ts";
import { CrfProblem } from "../../training/crf-problem.ts";
import { MarginDescent } from "../../training/margin-descent.ts";
import { attributeFrequencies, seenFeatures } from "../../training/shape.ts";
import { checkSize } from "../crf/check-size.ts";
import type { Labelling } from "../crf/fit-weights.ts";
import type { LinearChain } from "../crf/model.ts";
import type { CrfWeights } from "../crf/scorer.ts";
import type { Figures, TrainingContext } from "../trainer.ts";
import type { MarginOptions } from "./model.ts";

/** How far a token's score first moves for a residual of 1, summed over its attributes; and a transition's. */
const SCORE_RATE = 9;
const PAIR_RATE = 0.1;
/** Weights are rounded to multiples of this. That costs no accuracy, and makes the model file far smaller. */
const WEIGHT_STEP = 1 / 64;

/** An attribute seen with at least this share of the labels, and with two or more, gets a weight for all. */
const FULL_ROW_SHARE = 1 / 8;

/**
 * A margin inflates the scores. Dividing all weights by this changes no tag, and brings the probabilities close
 * to the accuracy on held-out text.
 */
export function temperatureOf(margin: number): number {
  return 1 + 0.18 * margin;
}

/** A small corpus needs more passes, and can afford them. */
function defaultEpochs(tokenCount: number): number {
  return Math.max(5, Math.min(12, Math.round(2400 / Math.sqrt(tokenCount))));
}

/** Lets a common attribute count against the labels it was never seen with. Such a row is stored in full anyway. */
function withFullRows(seen: WeightShape, labelCount: number): WeightShape {
  const least = Math.max(2, FULL_ROW_SHARE * labelCount);
  const rowSizes = seen.rowSizes.map((size) => (size >= least ? labelCount : size));
  const labels = new Uint16Array(rowSizes.reduce((sum, size) => sum + size, 0));
  for (let attribute = 0, from = 0, to = 0; attribute < rowSizes.length; from += seen.rowSizes[attribute++]) {
    const size = rowSizes[attribute];
    for (let index = 0; index < size; index++)
      labels[to++] = size === labelCount ? index : seen.labels[from + index];
  }
  return { rowSizes, labels };
}

const round = (weight: number): number => Math.round(weight / WEIGHT_STEP) * WEIGHT_STEP;

/** Rounds the weights, and leaves out the label weights that are too small. */
function roundedWeights(
  index: FeatureIndex,
  shape: WeightShape,
  exact: Float32Array,
  leastOf: (attribute: number) => number,
): CrfWeights {
  const values = new Float32Array(exact.length);
  const labels = new Uint16Array(shape.labels.length);
  const rowSizes = new Uint16Array(shape.rowSizes.length);
  let kept = 0;
  for (let attribute = 0, weight = 0; attribute < rowSizes.length; attribute++) {
    const least = Math.max(WEIGHT_STEP, leastOf(attribute));
    for (const end = weight + shape.rowSizes[attribute]; weight < end; weight++) {
      if (Math.abs(exact[weight]) < least) continue;
      labels[kept] = shape.labels[weight];
      values[kept++] = round(exact[weight]);
      rowSizes[attribute]++;
    }
  }
  const pairs = exact.subarray(labels.length);
  values.set(pairs.map(round), kept);
  return {
    rowSizes: rowSizes.filter((size) => size > 0),
    labels: labels.slice(0, kept),
    values: values.slice(0, kept + pairs.length),
    names: index.names(rowSizes),
    pairNames: index.names([1], true),
  };
}

/**
 * `templates` has one B template, the bare one. Each of `sets` is some of them, trained apart.
 * `leastWeight` makes the model smaller: an attribute seen once keeps only the weights that reach it.
 */
export function trainWithMargin(
  templates: readonly Template[],
  sets: readonly (readonly Template[])[],
  input: FeatureInput & Labelling,
  options: MarginOptions & { leastWeight?: number },
  context: Pick<TrainingContext, "seed" | "report">,
  functions: FieldFunctions,
): { chain: LinearChain; figures: Figures } {
  const {
    margin = 4,
    dropout = 0.25,
    maxPasses = defaultEpochs(input.labels.length),
    c1 = 0,
    c2 = 0,
    leastWeight = 0,
  } = options;
  const { labels, labelCount, sentenceStarts } = input;
  context.report({ stage: "features", fraction: 0 });
  const streamColumns = input.streams.map(({ types }) => types.columns.length);
  const index = indexFeatures(new FeatureSet(templates, streamColumns, functions), input);
  const examples = { ...index, labels, labelCount, sentenceStarts, mostRepeats: 1 };
  const shape = withFullRows(seenFeatures(examples), labelCount);
  checkSize(examples, (attribute) => shape.rowSizes[attribute]);
  const problem = new CrfProblem(examples, shape);
  const descent = new MarginDescent(problem, margin, dropout, context.seed);
  const random = new Random(context.seed);
  const epochs = Math.max(1, maxPasses);
  const mean = new Float32Array(problem.layout.offsets.length);
  const share = 1 / (sets.length * temperatureOf(margin));
  let passes = 0;
  let objective = 0;
  for (const set of sets) {
    const isUsed = new Uint8Array(shape.rowSizes.length);
    for (const { template, start, end } of index.runs)
      if (set.some(({ line }) => line === template.line)) isUsed.fill(1, start, end);
    descent.restart(isUsed);
    const rate = SCORE_RATE / (set.length * (1 - dropout));
    for (let epoch = 0; epoch < epochs; epoch++) {
      const [from, to] = [1 - epoch / epochs, 1 - (epoch + 1) / epochs];
      objective = descent.runEpoch(random.permutation(sentenceStarts.length - 1), {
        rate,
        transitionRate: PAIR_RATE,
        from,
        to,
        c1,
        c2,
      });
      passes++;
      context.report({ stage: "descent", fraction: passes / (epochs * sets.length), passes, objective });
    }
    const weights = readWeights(problem);
    for (let weight = 0; weight < mean.length; weight++) {
      // In use no attribute is hidden, so each counts for less than it did in training.
      mean[weight] += weights[weight] * (weight < shape.labels.length ? 1 - dropout : 1) * share;
    }
  }
  // A weight matters more the more often it is used.
  const frequencies = attributeFrequencies(examples);
  const weights = roundedWeights(
    index,
    shape,
    mean,
    (attribute) => leastWeight / Math.sqrt(Math.sqrt(frequencies[attribute])),
  );
  return {
    chain: { templates: templates.map(({ text }) => text), weights },
    figures: { weights: weights.values.length, objective, passes },
  };
}
