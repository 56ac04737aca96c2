/**
 * A tree is run as the second-order HMM that has its probabilities. Below, a b c are three tags in a row.
 *
 * The leaf of b alone is the one that it reaches if every test of a fails. That leaf is smoothed with c's overall share,
 * and the leaf of a pair that passes some test of a is smoothed with the leaf of b alone.
 */
import type { WordStore } from "../../words/store.ts";
import { HmmDecoder } from "../hmm/decoder.ts";
import type { Transitions } from "../hmm/model.ts";
import { UNSEEN_COUNT } from "../hmm/transitions.ts";
import type { Decoder } from "../model.ts";
import { leafNumbers, type TreeModel } from "./model.ts";

/** Each different tag in a leaf counts as this many unseen ones (Witten and Bell, 1991). */
const NOVELTY = 3;

/** [label] → how many tokens have it, with the sentence's end last. */
function countLabels({ labels, wordTags, tree }: TreeModel): number[] {
  const counts = new Array<number>(labels.length + 1).fill(0);
  for (let entry = 0; entry < wordTags.starts[wordTags.words.length]; entry++)
    counts[wordTags.labels[entry]] += wordTags.counts[entry];
  for (const [entry, label] of tree.labels.entries())
    if (label === labels.length) counts[label] += tree.counts[entry];
  return counts.map((count) => count || UNSEEN_COUNT);
}

function transitionsOf(model: TreeModel): Transitions {
  const { distances, asked, noBranches, starts, labels: nextLabels, counts: leafCounts } = model.tree;
  const leaves = leafNumbers(model.tree);
  const counts = countLabels(model);
  const stateCount = counts.length;
  const parents = counts.map(() => -1);
  const states = [...counts.keys()];
  const backoffs = counts.map(() => 1);
  const add = (parent: number, state: number, count: number): number => {
    parents.push(parent);
    states.push(state);
    counts.push(count);
    return backoffs.push(1) - 1;
  };
  /** Makes a leaf's labels the children of an n-gram. */
  const attach = (gram: number, leaf: number): void => {
    let total = 0;
    for (let entry = starts[leaf]; entry < starts[leaf + 1]; entry++) {
      add(gram, nextLabels[entry], leafCounts[entry]);
      total += leafCounts[entry];
    }
    const novel = NOVELTY * (starts[leaf + 1] - starts[leaf]);
    if (novel > 0) backoffs[gram] = novel / (novel + total);
  };
  /** The leaf below a node for a b. It notes each test of a that fails on the way. */
  const descend = (node: number, a: number, b: number, failed?: number[]): number => {
    while (distances[node] > 0) {
      const isPassed = asked[node] === (distances[node] === 1 ? b : a);
      if (!isPassed && distances[node] === 2) failed?.push(node);
      node = isPassed ? node + 1 : noBranches[node];
    }
    return leaves[node];
  };

  /** [a] → b → the leaf of a b, where that is not the leaf of b alone. */
  const exceptions = states.map(() => new Map<number, number>());
  const firstPairs = states.slice().map((b) => {
    const failed: number[] = [];
    const firstPair = parents.length;
    attach(b, descend(0, -1, b, failed));
    for (const node of failed.reverse()) exceptions[asked[node]].set(b, descend(node, asked[node], b));
    return firstPair;
  });
  firstPairs.push(parents.length);
  for (let a = 0; a < stateCount; a++) {
    const seen = states.slice(firstPairs[a], firstPairs[a + 1]);
    for (const [b, leaf] of exceptions[a])
      attach(seen.includes(b) ? firstPairs[a] + seen.indexOf(b) : add(a, b, 0), leaf);
  }
  return {
    parents: Int32Array.from(parents),
    states: Uint16Array.from(states),
    counts: Float32Array.from(counts),
    backoffs: Float32Array.from(backoffs),
  };
}

export function openTree(model: TreeModel, words: WordStore): Decoder {
  const { labels, columnCount, wordTags } = model;
  const plain = { kind: "hmm", order: 2, guess: "affixes", capitals: false } as const;
  const transitions = transitionsOf(model);
  return new HmmDecoder({ ...plain, labels, columnCount, wordTags, ownStateRows: [], transitions }, words);
}
