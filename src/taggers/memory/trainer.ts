/** The memory-based tagger of Daelemans, Zavrel, Berck and Gillis, "MBT" (1996). */
import * as v from "valibot";
import { type Corpus, UNLABELLED } from "../../corpus/corpus.ts";
import { StringInterner } from "../../corpus/interner.ts";
import { WordStore } from "../../words/store.ts";
import { countWordTags, lookUp } from "../counting/count-word-tags.ts";
import type { OptionsOf, Trained, Trainer } from "../fitting/trainer.ts";
import { between, count, oneOf, schemaOf } from "../options/schema.ts";
import { featureOf, featureValue, wordRecorder } from "./features.ts";
import { buildTree } from "./igtree.ts";
import type { IgTree, MemoryModel } from "./model.ts";

const KNOWN_FEATURES = ["tag-2", "tag-1", "class", "class+1"];
const UNKNOWN_FEATURES = [
  "tag-1",
  "class+1",
  "shape",
  "first letter",
  "last letter",
  "second last letter",
  "third last letter",
];
/** The words seen at most this often stand for unknown ones. */
const RARE_COUNT = 3;

const schema = schemaOf({
  weighting: v.optional(
    oneOf(["gain-ratio", "information-gain"], "what the features are ranked by"),
    "gain-ratio",
  ),
  minLead: v.optional(
    between(1, Infinity, count("how many more cases a tag needs to overrule a less specific match")),
    2,
  ),
});

function train(corpus: Corpus, { weighting, minLead }: OptionsOf<typeof schema>): Trained<MemoryModel> {
  const { labelNames: labels, sentenceStarts } = corpus;
  const { wordTags } = countWordTags(corpus);
  const words = new WordStore();
  const values = new StringInterner();
  const recordOf = wordRecorder(words, wordTags, labels.length, (value) => values.add(value));
  const ofType = Array.from(words.idsOf(corpus.types.columns[0]), recordOf);
  const records = Array.from(corpus.tokens, (type) => ofType[type]);
  const columnOf = (name: string): Int32Array => {
    const feature = featureOf(name);
    const column = new Int32Array(records.length);
    for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
      const start = sentenceStarts[sentence - 1];
      const end = sentenceStarts[sentence];
      for (let token = start; token < end; token++)
        column[token] = featureValue(feature, token, start, end, records, corpus.labels, labels.length);
    }
    return column;
  };
  const treeOf = (names: string[], cases: Int32Array): IgTree => {
    const features = new Map(names.map((name) => [name, lookUp(columnOf(name), cases)]));
    return buildTree(features, lookUp(corpus.labels, cases), weighting, minLead);
  };
  const labelled = Int32Array.from(records.keys()).filter((token) => corpus.labels[token] !== UNLABELLED);
  const rare = labelled.filter((token) => records[token].count <= RARE_COUNT);
  const known = treeOf(KNOWN_FEATURES, labelled);
  const unknown = treeOf(UNKNOWN_FEATURES, rare.length > 0 ? rare : labelled);
  return {
    model: { kind: "memory", labels, columnCount: 1, wordTags, values: values.strings, known, unknown },
    figures: { knownCases: labelled.length, unknownCases: rare.length || labelled.length },
  };
}

export const memoryTrainer: Trainer<MemoryModel, typeof schema> = {
  summary: "a memory of the training cases, for known and for unknown words, compressed as IGTrees",
  schema,
  train,
};
