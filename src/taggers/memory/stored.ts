import { PairTable } from "../../corpus/pair-table.ts";
import { areIndexes, areWeights, haveLength } from "../../model/bounds.ts";
import { record, texts } from "../../model/form.ts";
import { fitsLabels, floats, integers, modelFields, shorts, wordTags } from "../../model/stored-parts.ts";
import { FEATURES } from "./features.ts";
import type { IgTree, MemoryModel } from "./model.ts";

/** Whether the root comes first, every other node after its parent, and no two have one parent and value. */
function isTrie({ parents, values }: IgTree): boolean {
  return (
    parents[0] === -1 &&
    parents.every((parent, node) => node === 0 || (parent >= 0 && parent < node)) &&
    PairTable.of(parents, values).size === parents.length
  );
}

const tree = record<IgTree>(
  {
    features: ["features", texts],
    weights: ["weights", floats],
    parents: ["parents", integers],
    values: ["values", integers],
    labels: ["labels", shorts],
  },
  (own) =>
    own.features.every((name) => FEATURES.has(name)) &&
    own.weights.length === own.features.length &&
    areWeights(own.weights) &&
    haveLength(own.parents.length, own.values, own.labels) &&
    isTrie(own),
);

export const storedMemory = record<MemoryModel>(
  {
    ...modelFields("memory"),
    wordTags: ["wordTags", wordTags],
    values: ["values", texts],
    known: ["known", tree],
    unknown: ["unknown", tree],
  },
  ({ labels, wordTags: table, known, unknown }) =>
    fitsLabels(table, labels) && [known, unknown].every((own) => areIndexes(own.labels, labels.length)),
);
