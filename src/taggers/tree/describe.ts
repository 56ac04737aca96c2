import type { Table } from "../../table.ts";
import { describeWordTags } from "../counting/describe-word-tags.ts";
import { leafNumbers, type TreeModel } from "./model.ts";

const TAGS_SHOWN = 3;

/** The whole tree. A "no" branch goes on at its test's depth, as in a chain of "else if". */
function describeNodes({ labels: names, tree }: TreeModel): Table {
  const { distances, asked, noBranches, starts, labels, counts } = tree;
  const leaves = leafNumbers(tree);
  const rows: Table["rows"] = [];
  const depths = new Int32Array(distances.length);
  const isLeaf = (node: number): boolean => distances[node] === 0;
  const leafCells = (node: number): [number, string] => {
    const [first, end] = starts.subarray(leaves[node]);
    const total = counts.subarray(first, end).reduce((sum, count) => sum + count, 0);
    const likeliest = Array.from(
      labels.subarray(first, Math.min(end, first + TAGS_SHOWN)),
      (label, index) => `${names[label] ?? "(stop)"} ${(counts[first + index] / total).toFixed(2)}`,
    );
    return [total, likeliest.join(", ")];
  };
  for (const [node, distance] of distances.entries()) {
    const isElse = node > 0 && isLeaf(node - 1);
    const indent = "| ".repeat(depths[node]);
    if (distance > 0) {
      depths[node + 1] = depths[node] + 1;
      depths[noBranches[node]] = depths[node];
      const test = `${indent}${isElse ? "else " : ""}if tag-${distance} is ${names[asked[node]] ?? "(start)"}`;
      rows.push([test, ...(isLeaf(node + 1) ? leafCells(node + 1) : ["", ""])]);
    } else if (isElse || node === 0) rows.push([isElse ? `${indent}else` : "always", ...leafCells(node)]);
  }
  return { title: "Decision tree", columns: ["Test", "Trigrams", "Likeliest next tags"], rows };
}

export function describeTree(model: TreeModel, top: number): Table[] {
  return [describeNodes(model), describeWordTags(model.wordTags, model.labels, top)];
}
