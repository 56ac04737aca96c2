/**
 * Guesses a word's tags from the rare training words that resemble it, after Brants (2000), "TnT".
 *
 * Words are first split by shape. Within a shape, a chain of ever longer suffixes refines the estimate,
 *
 *   P(t | suffix) = (count(t, suffix) + w · P(t | shorter suffix)) / (count(suffix) + w)
 *
 * Unlike TnT's, the counts are of distinct words and w grows with the number of tags seen (Witten-Bell). Chains
 * over the prefixes and over the tag of the word in another case then each multiply the estimate by
 * √(P(t | chain) / P(t | shape)). The root allows for the evidence that the chains share.
 */
import { PairTable } from "../pair-table.ts";
import { rowTotal, type WordTags } from "../word-tags.ts";

export const T: Record<string, number> = {
  rare: 10,
  suf: 8,
  pre: 5,
  w: 2,
  wp: 3,
  ap: 0.5,
  ac: 0.7,
  w0: 0,
  kappa: 0.5,
  known: 10,
  cut: 0.002,
  most: 12,
  wb: 4,
  wb2: 4,
  ws: 100,
  wmin: 100,
  len: 0,
};

const SHAPES = [
  /^\p{Lu}\P{Ll}*\p{Lu}\P{Ll}*$/u,
  /^\p{Lu}/u,
  /^[\P{L}]*\p{Nd}\P{L}*$/u,
  /\p{Nd}/u,
  /^\P{L}*$/u,
  /-/,
];
const SUFFIXES = 0;
const PREFIXES = 1;
const OTHER_CASE = 2;
/** Symbols that start a chain, or mark the edge of the word, are past Unicode. */
const EDGE = 0x110000;

export class Guesser {
  readonly #wordTags: WordTags;
  readonly #rowOf: (word: string) => number;
  readonly #chainCount: number;
  readonly #nodes: PairTable;
  /** [node] → its latest tally + 1. A tally is a label, its count and the node's previous tally + 1. */
  readonly #heads: Int32Array;
  readonly #tallies: Float32Array;
  readonly #prior: Float64Array;
  readonly #shape: Float64Array;
  readonly #chain: Float64Array;
  readonly #estimate: Float64Array;
  readonly #symbols = new Int32Array(32);

  constructor(
    wordTags: WordTags,
    labelCount: number,
    rowOf: (word: string) => number,
    suffixesOnly: boolean,
  ) {
    const { words, starts, labels, counts } = wordTags;
    this.#wordTags = wordTags;
    this.#rowOf = rowOf;
    this.#chainCount = suffixesOnly ? 1 : 3;
    this.#prior = new Float64Array(labelCount).fill(0.01);
    this.#shape = new Float64Array(labelCount);
    this.#chain = new Float64Array(labelCount);
    this.#estimate = new Float64Array(labelCount);
    const nodes = new PairTable(6 * words.length);
    const mostTallies = labels.length * (T.suf + T.pre + 5);
    const heads = new Int32Array(mostTallies);
    const tallies = new Float32Array(3 * mostTallies);
    let top = 0;
    const count = (node: number, row: number, total: number): void => {
      for (let entry = starts[row]; entry < starts[row + 1]; entry++) {
        let tally = heads[node];
        while (tally > 0 && tallies[3 * tally - 3] !== labels[entry]) tally = tallies[3 * tally - 1];
        if (tally === 0) {
          tally = ++top;
          tallies[3 * tally - 3] = labels[entry];
          tallies[3 * tally - 1] = heads[node];
          heads[node] = tally;
        }
        tallies[3 * tally - 2] += counts[entry] / total;
      }
    };
    for (let row = 0; row < words.length; row++) {
      const total = rowTotal(wordTags, row);
      if (total > T.rare) continue;
      for (let entry = starts[row]; entry < starts[row + 1]; entry++)
        this.#prior[labels[entry]] += counts[entry] / total;
      const shape = nodes.add(-1, shapeOf(words[row]));
      count(shape, row, total);
      for (let chain = 0; chain < this.#chainCount; chain++) {
        const length = this.#spell(words[row], chain);
        for (let index = 0, node = shape; index < length; index++) {
          node = nodes.add(node, this.#symbols[index] * 4 + chain);
          count(node, row, total);
        }
      }
    }
    const total = this.#prior.reduce((sum, value) => sum + value);
    this.#prior = this.#prior.map((value) => value / total);
    this.#nodes = nodes;
    this.#heads = heads;
    this.#tallies = tallies;
  }

  #spell(word: string, chain: number): number {
    const symbols = this.#symbols;
    let length = 0;
    if (chain === SUFFIXES) {
      for (; length < T.suf && length < word.length; length++)
        symbols[length] = word.charCodeAt(word.length - 1 - length);
    } else if (chain === PREFIXES) {
      for (; length < T.pre && length < word.length; length++) symbols[length] = word.charCodeAt(length);
    } else {
      const lower = word.toLowerCase();
      const other = lower !== word ? lower : word.charAt(0).toUpperCase() + word.slice(1);
      if (other === word) return 0;
      const { words, starts, labels } = this.#wordTags;
      const row = this.#rowOf(other);
      symbols[length++] = row < words.length ? labels[starts[row]] : EDGE;
    }
    return length;
  }

  #refine(estimate: Float64Array, node: number, weight: number): void {
    const tallies = this.#tallies;
    let total = 0;
    let kinds = 0;
    for (let tally = this.#heads[node]; tally > 0; tally = tallies[3 * tally - 1]) {
      total += tallies[3 * tally - 2];
      kinds++;
    }
    const w = weight * kinds + T.w0;
    const kept = w / (total + w);
    for (let label = 0; label < estimate.length; label++) estimate[label] *= kept;
    for (let tally = this.#heads[node]; tally > 0; tally = tallies[3 * tally - 1])
      estimate[tallies[3 * tally - 3]] += tallies[3 * tally - 2] / (total + w);
  }

  /** [label] → P(label | word), valid until the next call. */
  guess(word: string): Float64Array {
    const estimate = this.#estimate;
    const shape = this.#nodes.find(-1, shapeOf(word));
    this.#shape.set(this.#prior);
    if (shape >= 0) this.#refine(this.#shape, shape, T.w);
    estimate.set(this.#shape);
    for (let chain = 0; chain < this.#chainCount && shape >= 0; chain++) {
      const length = this.#spell(word, chain);
      const own = chain === SUFFIXES ? estimate : this.#chain;
      own.set(this.#shape);
      for (let index = 0, node = shape; index < length; index++) {
        node = this.#nodes.find(node, this.#symbols[index] * 4 + chain);
        if (node < 0) break;
        this.#refine(own, node, chain === PREFIXES ? T.wp : T.w);
      }
      if (chain === SUFFIXES || length === 0) continue;
      for (let label = 0; label < estimate.length; label++)
        estimate[label] *= (own[label] / this.#shape[label]) ** (chain === OTHER_CASE ? T.ac : T.ap);
    }
    let total = 0;
    for (let label = 0; label < estimate.length; label++) total += estimate[label];
    for (let label = 0; label < estimate.length; label++) estimate[label] /= total;
    return estimate;
  }
}

function shapeOf(word: string): number {
  return SHAPES.findIndex((shape) => shape.test(word));
}
