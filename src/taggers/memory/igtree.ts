/** IGTree (Daelemans, van den Bosch and Weijters, 1997): nearest neighbours, where a heavier feature outweighs all the rest. */
import { PairTable } from "../../corpus/pair-table.ts";
import { rankLabels } from "../counting/count-word-tags.ts";
import { roundBits, totalBits } from "../counting/information.ts";
import type { IgTree } from "./model.ts";

export type Weighting = "information-gain" | "gain-ratio";

/** [case] → the number of its (group, value) pair, which is added to the table if it is new. */
function refine(groups: Int32Array, values: Int32Array, table: PairTable): Int32Array {
  return values.map((value, index) => table.add(groups[index], value));
}

function countsOf(numbers: Int32Array): Int32Array {
  const table = new PairTable();
  const counts = new Int32Array(numbers.length);
  for (const number of numbers) counts[table.add(number, 0)]++;
  return counts.subarray(0, table.size);
}

/**
 * The gain is H(label) - H(label | value) = H(label) + H(value) - H(label, value), in bits. The ratio divides it by
 * H(value), since a feature can gain much merely by having many values.
 */
export function weightOf(values: Int32Array, labels: Int32Array, weighting: Weighting): number {
  const [ofLabel, ofValue, ofBoth] = [labels, values, refine(labels, values, new PairTable())].map(
    (numbers) => totalBits(countsOf(numbers)),
  );
  const divisor = weighting === "gain-ratio" ? ofValue : labels.length;
  return divisor > 0 ? Math.max(0, roundBits((ofLabel + ofValue - ofBoth) / divisor)) : 0;
}

/**
 * `features` has each feature's value for each case, and there is at least one case. A node keeps its parent's label
 * unless another leads that by `minLead` of its cases. With 1, the tree answers as the whole case base would.
 */
export function buildTree(
  features: ReadonlyMap<string, Int32Array>,
  caseLabels: Int32Array,
  weighting: Weighting,
  minLead: number,
): IgTree {
  const ranked = [...features]
    .map(([name, values]) => ({ name, values, weight: weightOf(values, caseLabels, weighting) }))
    .sort((first, second) => second.weight - first.weight);
  const trie = new PairTable();
  const labels: number[] = [];
  let nodes: Int32Array = new Int32Array(caseLabels.length).fill(-1);
  for (const values of [new Int32Array(caseLabels.length), ...ranked.map(({ values }) => values)]) {
    nodes = refine(nodes, values, trie);
    const { starts, labels: commonest, counts } = rankLabels(nodes, caseLabels, trie.size);
    for (let node = labels.length; node < trie.size; node++) {
      const [first, inherited] = [starts[node], labels[trie.firsts[node]]];
      const entry = commonest.subarray(first, starts[node + 1]).indexOf(inherited);
      const lead = counts[first] - (entry < 0 ? 0 : counts[first + entry]);
      labels.push(node === 0 || lead >= minLead ? commonest[first] : inherited);
    }
  }

  // A node is needed only if it, or one below it, gives another label than its parent would.
  const { firsts: parents, seconds: values } = trie;
  const isNeeded = new Uint8Array(trie.size).fill(1, 0, 1);
  for (let node = trie.size - 1; node > 0; node--)
    if (isNeeded[node] || labels[node] !== labels[parents[node]])
      isNeeded[node] = isNeeded[parents[node]] = 1;
  const kept = Int32Array.from(isNeeded.keys()).filter((node) => isNeeded[node]);
  const numbers = new Int32Array(trie.size);
  for (const [number, node] of kept.entries()) numbers[node] = number;
  return {
    features: ranked.map(({ name }) => name),
    weights: Float32Array.from(ranked, ({ weight }) => weight),
    parents: kept.map((node) => (node > 0 ? numbers[parents[node]] : -1)),
    values: kept.map((node) => values[node]),
    labels: Uint16Array.from(kept, (node) => labels[node]),
  };
}
