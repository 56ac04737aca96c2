/**
 * Grows a tree as in Schmid's TreeTagger ("Probabilistic Part-of-Speech Tagging Using Decision Trees", 1994). Each node
 * takes the test that tells most about the next tag. Then, from the leaves up, a test between two leaves is removed if
 * its weighted information gain, the bits that it saves over all its trigrams, is below a threshold.
 */
import { roundBits, totalBits, weightedLog } from "../counting/information.ts";
import type { DecisionTree } from "./model.ts";

export interface Trigram {
  /** The label, and then the two before it, nearest first. */
  labels: readonly [number, number, number];
  count: number;
}

interface Test {
  distance: number;
  asked: number;
  gain: number;
}

interface Node {
  /** Each next label that is seen, with its count. */
  counts: Map<number, number>;
  split?: Test & { yes: Node; no: Node };
}

/** A node's trigrams, sorted by the label one place back and then by their own; and likewise for two places back. */
type Sample = Trigram[][];

function countsOf(trigrams: Trigram[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { labels, count } of trigrams) counts.set(labels[0], (counts.get(labels[0]) ?? 0) + count);
  return counts;
}

/** The test that gains most, if any gains. It takes time only for the labels that the "yes" side has. */
function bestTest(sample: Sample, counts: Map<number, number>): Test | undefined {
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  let best: Test | undefined;
  for (const [index, trigrams] of sample.entries()) {
    const distance = index + 1;
    for (let next = 0; next < trigrams.length; ) {
      const asked = trigrams[next].labels[distance];
      let [size, cost] = [0, 0];
      while (trigrams[next]?.labels[distance] === asked) {
        const [label] = trigrams[next].labels;
        let count = 0;
        while (trigrams[next]?.labels[distance] === asked && trigrams[next].labels[0] === label)
          count += trigrams[next++].count;
        size += count;
        cost += bitsToDivide(counts.get(label) as number, count);
      }
      const gain = roundBits(bitsToDivide(total, size) - cost);
      if (gain > (best?.gain ?? 0)) best = { distance, asked, gain };
    }
  }
  return best;
}

/** The bits that it takes to say which `part` of `whole` cases answer yes. A test gains these for all, less for each label. */
function bitsToDivide(whole: number, part: number): number {
  return weightedLog(whole) - weightedLog(part) - weightedLog(whole - part);
}

/** The "no" branches are followed in a loop, since they can be as many as there are labels. */
function grow(whole: Sample, minGain: number): Node {
  const nodes: Node[] = [];
  const tests: (Test & { yes: Node })[] = [];
  for (let sample = whole; ; ) {
    const counts = countsOf(sample[0]);
    nodes.push({ counts });
    // No test below here can gain more than there is to know.
    const test = totalBits(counts.values()) >= minGain ? bestTest(sample, counts) : undefined;
    if (!test) break;
    const answering = (answer: boolean): Sample =>
      sample.map((trigrams) =>
        trigrams.filter(({ labels }) => (labels[test.distance] === test.asked) === answer),
      );
    tests.push({ ...test, yes: grow(answering(true), minGain) });
    sample = answering(false);
  }
  for (let depth = tests.length - 1; depth >= 0; depth--) {
    const split = { ...tests[depth], no: nodes[depth + 1] };
    if (split.gain >= minGain || split.yes.split || split.no.split) nodes[depth].split = split;
  }
  return nodes[0];
}

export function growTree(trigrams: Trigram[], minGain: number): DecisionTree {
  const sample = [1, 2].map((distance) =>
    trigrams.toSorted(
      ({ labels: one }, { labels: other }) => one[distance] - other[distance] || one[0] - other[0],
    ),
  );
  const [distances, asked, noBranches, labels, counts]: number[][] = [[], [], [], [], []];
  const starts = [0];
  const addNode = (distance: number, label: number): number => {
    distances.push(distance);
    asked.push(label);
    return noBranches.push(0) - 1;
  };
  const write = (top: Node): void => {
    let node = top;
    for (; node.split; node = node.split.no) {
      const test = addNode(node.split.distance, node.split.asked);
      write(node.split.yes);
      noBranches[test] = distances.length;
    }
    addNode(0, 0);
    for (const [label, count] of [...node.counts].sort((first, second) => second[1] - first[1])) {
      labels.push(label);
      counts.push(count);
    }
    starts.push(labels.length);
  };
  write(grow(sample, minGain));
  return {
    distances: Uint16Array.from(distances),
    asked: Uint16Array.from(asked),
    noBranches: Int32Array.from(noBranches),
    starts: Int32Array.from(starts),
    labels: Uint16Array.from(labels),
    counts: Float32Array.from(counts),
  };
}
