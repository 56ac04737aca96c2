/** What the perceptron and MIRA share: tagging a segment, and stepping towards its gold labels. */
import { rowStartsOf } from "../lattice/weight-layout.ts";
import type { Region } from "../runtime/arena.ts";
import type { CrfProblem } from "./crf-problem.ts";

/** A few weights' counts, in the order of first appearance. Clearing it takes no time. */
class SparseCounts {
  size = 0;
  readonly weights: number[] = [];
  readonly counts: number[] = [];
  /** [weight] → its place in those, if it is there. */
  readonly #places: Int32Array;

  constructor(weightCount: number) {
    this.#places = new Int32Array(weightCount);
  }

  add(weight: number, amount: number): void {
    let place = this.#places[weight];
    if (place >= this.size || this.weights[place] !== weight) {
      place = this.#places[weight] = this.size++;
      this.weights[place] = weight;
      this.counts[place] = 0;
    }
    this.counts[place] += amount;
  }
}

export class CrfMistakes {
  /** Δ, the gold less the predicted path's feature counts in the last segment. */
  readonly difference: SparseCounts;
  /** The padded weights that it steps. */
  weights: Region<Float32Array> | Region<Float64Array>;
  /** The two paths of the last segment, if they differ. */
  protected readonly predicted: Region<Int32Array>;
  protected readonly gold: Region<Int32Array>;
  readonly #problem: CrfProblem;
  /** [attribute + 1] → its first weight. */
  readonly #rowStarts: Int32Array;
  /** Beside each of the lists' attributes, what it counts for. */
  readonly #amounts: Float32Array | undefined;

  constructor(problem: CrfProblem, amounts: Float32Array | undefined) {
    this.difference = new SparseCounts(problem.layout.offsets.length);
    this.#problem = problem;
    this.#amounts = amounts;
    this.weights = problem.weights;
    this.predicted = problem.instance.arena.region(Int32Array, problem.longestSegment);
    this.gold = problem.instance.arena.region(Int32Array, problem.longestSegment);
    this.#rowStarts = rowStartsOf(problem.shape);
  }

  /** Writes the best path: of all or, if `mustAgree`, of those with the gold labels. */
  protected predict(first: number, length: number, mustAgree: boolean, path: number): void {
    const { instance, struct } = this.#problem;
    instance.kernels.predictSegment(struct.pointer, first, length, mustAgree, path);
  }

  #countLabels(token: number, gold: number, predicted: number): void {
    const { listOfToken, slots, starts, attributes } = this.#problem.examples.lists;
    const { labels } = this.#problem.shape;
    const rowStarts = this.#rowStarts;
    const last = Math.max(gold, predicted);
    for (let slot = 0; slot < slots; slot++) {
      const list = listOfToken ? listOfToken[token * slots + slot] : token;
      for (let index = starts[list]; index < starts[list + 1]; index++) {
        const amount = this.#amounts?.[index] ?? 1;
        const end = rowStarts[attributes[index] + 1];
        for (let weight = rowStarts[attributes[index]]; weight < end && labels[weight] <= last; weight++) {
          if (labels[weight] === gold) this.difference.add(weight, amount);
          else if (labels[weight] === predicted) this.difference.add(weight, -amount);
        }
      }
    }
  }

  #countTransition(token: number, from: number, to: number, amount: number): void {
    const { pairs, labelCount } = this.#problem.examples;
    const firstTransition = this.#problem.shape.labels.length;
    for (let slot = 0; slot < pairs.slots; slot++) {
      const attribute = pairs.attributes[pairs.varies ? token * pairs.slots + slot : slot];
      if (attribute >= 0)
        this.difference.add(firstTransition + (attribute * labelCount + from) * labelCount + to, amount);
    }
  }

  /**
   * Tags a segment, sets `difference`, and gives the number of wrong tags. Unlabelled tokens are taken to have
   * their tags on the best path that agrees with the labelled ones.
   */
  examine(segment: number): number {
    const { segmentStarts, examples } = this.#problem;
    const first = segmentStarts[segment];
    const length = segmentStarts[segment + 1] - first;
    this.predict(first, length, false, this.predicted.pointer);
    const [path, gold] = [this.predicted.view, this.gold.view];
    const labels = examples.labels.subarray(first, first + length);
    let wrong = 0;
    for (let token = 0; token < length; token++)
      if (labels[token] >= 0 && labels[token] !== path[token]) wrong++;
    this.difference.size = 0;
    if (wrong === 0) return 0;
    if (labels.includes(-1)) this.predict(first, length, true, this.gold.pointer);
    else gold.set(labels);
    for (let token = 0; token < length; token++) {
      if (gold[token] !== path[token]) this.#countLabels(first + token, gold[token], path[token]);
      if (token === 0 || (gold[token] === path[token] && gold[token - 1] === path[token - 1])) continue;
      this.#countTransition(first + token, gold[token - 1], gold[token], 1);
      this.#countTransition(first + token, path[token - 1], path[token], -1);
    }
    return wrong;
  }

  /** w += size · Δ */
  step(size: number): void {
    const cells = this.weights.view;
    const { offsets } = this.#problem.layout;
    const { weights, counts } = this.difference;
    for (let at = 0; at < this.difference.size; at++) cells[offsets[weights[at]]] += size * counts[at];
    this.#problem.touch();
  }
}
