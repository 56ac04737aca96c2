import type { WordTags } from "../../words/word-tags.ts";
import type { Model } from "../model.ts";

/**
 * A binary tree in preorder, so that a test's "yes" branch is the next node. A test asks whether the tag `distance`
 * places back is a certain one. Before and after the sentence stands the label that follows the model's last.
 */
export interface DecisionTree {
  /** [node] → 1 or 2 for a test, or 0 for a leaf; the label that it asks for; and its "no" branch. */
  distances: Uint16Array;
  asked: Uint16Array;
  noBranches: Int32Array;
  /** [leaf + 1] → entry, and the entries' next labels and counts, commonest first. Leaves are in the nodes' order. */
  starts: Int32Array;
  labels: Uint16Array;
  counts: Float32Array;
}

export interface TreeModel extends Model {
  kind: "tree";
  wordTags: WordTags;
  tree: DecisionTree;
}

/** [node] → how many leaves come before it, which for a leaf is its number. */
export function leafNumbers({ distances }: DecisionTree): Int32Array {
  let next = 0;
  return Int32Array.from(distances, (distance) => (distance === 0 ? next++ : next));
}
