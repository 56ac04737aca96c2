import { areIndexes, areWithin, haveLength } from "../../model/bounds.ts";
import { record } from "../../model/form.ts";
import {
  areLabelRows,
  fitsLabels,
  floats,
  integers,
  modelFields,
  shorts,
  wordTags,
} from "../../model/stored-parts.ts";
import type { DecisionTree, TreeModel } from "./model.ts";

/** Whether the nodes are a whole tree in preorder: after each leaf comes the "no" branch of the last open test. */
function isInPreorder({ distances, noBranches }: DecisionTree): boolean {
  const open = [distances.length];
  for (const [node, distance] of distances.entries()) {
    if (distance > 0) open.push(noBranches[node]);
    else if (open.pop() !== node + 1 || (open.length === 0) !== (node + 1 === distances.length)) return false;
  }
  return open.length === 0;
}

const tree = record<DecisionTree>(
  {
    distances: ["distances", shorts],
    asked: ["asked", shorts],
    noBranches: ["noBranches", integers],
    starts: ["starts", integers],
    labels: ["labels", shorts],
    counts: ["counts", floats],
  },
  (own) =>
    haveLength(own.distances.length, own.asked, own.noBranches) &&
    areWithin(own.distances, 0, 2) &&
    isInPreorder(own) &&
    own.counts.length === own.labels.length &&
    areWithin(own.counts, 1, 2 ** 32),
);

export const storedTree = record<TreeModel>(
  { ...modelFields("tree"), wordTags: ["wordTags", wordTags], tree: ["tree", tree] },
  ({ labels, wordTags: table, tree: own }) =>
    fitsLabels(table, labels) &&
    areIndexes(own.asked, labels.length + 1) &&
    areLabelRows(own, (own.distances.length + 1) / 2, labels.length + 1),
);
