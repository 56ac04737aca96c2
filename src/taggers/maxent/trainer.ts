/**
 * Ratnaparkhi's tagger ("A Maximum Entropy Model for Part-Of-Speech Tagging", 1996), with a CRF's features and
 * optimiser in place of his own and iterative scaling. A CRF whose sentences are single tokens is that classifier.
 */
import * as v from "valibot";
import { type Corpus, UNLABELLED } from "../../corpus/corpus.ts";
import { PairTable } from "../../corpus/pair-table.ts";
import type { AttributeLists } from "../../features/examples.ts";
import { FeatureSet } from "../../features/feature-set.ts";
import { indexFeatures } from "../../features/indexer.ts";
import { columnsRead } from "../../features/templates.ts";
import { fitWeights } from "../crf/fit-weights.ts";
import { ALGORITHMS, SHAPE_OPTIONS } from "../crf/options.ts";
import type { OptionsOf, Trained, Trainer, TrainingContext } from "../fitting/trainer.ts";
import { earlierLabels } from "../history/earlier-labels.ts";
import { classifierTemplates } from "../history/templates.ts";
import { between, count, schemaOf, text } from "../options/schema.ts";
import { historyKey, type MaxentModel, WIDEST_BEAM } from "./model.ts";

const { c1, c2, maxPasses, tolerance } = ALGORITHMS.lbfgs;

const schema = schemaOf({
  template: v.optional(text("feature templates in CRF++'s language, in place of the default ones")),
  beam: v.optional(between(1, WIDEST_BEAM, count("how many pairs of last tags the search keeps")), 3),
  ...SHAPE_OPTIONS,
  c1,
  c2,
  maxPasses,
  tolerance,
});

/** Gives each token one more list, of its last label and its last two. These attributes follow the others. */
function withHistory(lists: AttributeLists, corpus: Corpus): { lists: AttributeLists; keys: Int32Array } {
  const { attributeCount, slots, starts, attributes } = lists;
  const [lasts, beforeLasts] = [1, 2].map((distance) => earlierLabels(corpus, distance));
  const histories = new PairTable();
  const listOfToken = new Int32Array(lasts.length * (slots + 1));
  for (let token = 0; token < lasts.length; token++) {
    for (let slot = 0; slot < slots; slot++)
      listOfToken[token * (slots + 1) + slot] = (lists.listOfToken as Int32Array)[token * slots + slot];
    listOfToken[token * (slots + 1) + slots] =
      starts.length - 1 + histories.add(lasts[token], beforeLasts[token]);
  }
  const keys = new PairTable();
  const [added, ends]: number[][] = [[], []];
  for (let history = 0; history < histories.size; history++) {
    const labels = [histories.firsts[history], histories.seconds[history]];
    for (let length = 1; length <= 2 && labels[length - 1] !== UNLABELLED; length++) {
      const [last, beforeLast] = labels.slice(0, length);
      added.push(attributeCount + keys.add(historyKey(corpus.labelNames.length, last, beforeLast), 0));
    }
    ends.push(attributes.length + added.length);
  }
  return {
    lists: {
      attributeCount: attributeCount + keys.size,
      slots: slots + 1,
      listOfToken,
      starts: joined(starts, ends),
      attributes: joined(attributes, added),
    },
    keys: keys.firsts.slice(0, keys.size),
  };
}

function joined(first: Int32Array, second: number[]): Int32Array {
  const whole = new Int32Array(first.length + second.length);
  whole.set(first);
  whole.set(second, first.length);
  return whole;
}

async function train(
  corpus: Corpus,
  { template, beam, ...fitting }: OptionsOf<typeof schema>,
  context: TrainingContext,
): Promise<Trained<MaxentModel>> {
  context.report({ stage: "features", fraction: 0 });
  const { templates, functions, knowledge } = classifierTemplates(template, corpus, context.language);
  const features = new FeatureSet(templates, [corpus.types.columns.length], functions);
  const index = indexFeatures(features, { sentenceStarts: corpus.sentenceStarts, groups: [corpus] });
  const { lists, keys } = withHistory(index.lists, corpus);
  let keptKeys = keys;
  const { weights, figures } = await fitWeights(
    {
      lists,
      pairs: index.pairs,
      mostRepeats: templates.length,
      names(kept, areTransitions) {
        if (!areTransitions) keptKeys = keys.filter((_, key) => kept[index.lists.attributeCount + key]);
        return index.names(kept, areTransitions);
      },
    },
    {
      ...corpus,
      sentenceStarts: new Int32Array(corpus.tokens.length + 1).map((_, token) => token),
      labelCount: corpus.labelNames.length,
    },
    { ...fitting, algorithm: "lbfgs", countErrors: false },
    context,
  );
  const { rowSizes, labels, values } = weights;
  const rowCount = rowSizes.length - keptKeys.length;
  const weightCount = rowSizes.subarray(0, rowCount).reduce((sum, size) => sum + size, 0);
  return {
    model: {
      kind: "maxent",
      labels: corpus.labelNames,
      columnCount: columnsRead(templates),
      templates: templates.map(({ text }) => text),
      knowledge,
      weights: {
        ...weights,
        rowSizes: rowSizes.subarray(0, rowCount),
        labels: labels.subarray(0, weightCount),
        values: values.subarray(0, weightCount),
      },
      history: {
        keys: keptKeys,
        rowSizes: rowSizes.subarray(rowCount),
        labels: labels.subarray(weightCount),
        values: values.subarray(weightCount),
      },
      beam,
    },
    figures,
  };
}

export const maxentTrainer: Trainer<MaxentModel, typeof schema> = {
  summary: "a maximum-entropy classifier that reads the last two tags, with beam search",
  schema,
  train,
};
