/** Descent with a margin and dropout, on a problem from templates. See assembly/training/margin-descent.ts. */
import { binary, type Exports, structs } from "../generated/margin.ts";
import type { Region, Struct } from "../runtime/arena.ts";
import { instantiate } from "../runtime/loader.ts";
import { writeWeights } from "./compact-weights.ts";
import type { CrfProblem } from "./crf-problem.ts";

export interface MarginEpoch {
  rate: number;
  transitionRate: number;
  /** The rates are multiplied by a factor that runs evenly between these. */
  from: number;
  to: number;
  c1: number;
  c2: number;
}

/** Labels less likely than this are left out of the lattice. */
const PRUNING = 0.002;

export class MarginDescent {
  readonly #problem: CrfProblem;
  readonly #kernels: Exports;
  readonly #descent: Struct<keyof typeof structs.MarginDescent.fields>;
  readonly #history: Region<Float32Array>;
  readonly #order: Region<Int32Array>;

  /** Takes over the problem's memory, constant tables included: its own kernels must not be called afterwards. */
  constructor(problem: CrfProblem, margin: number, dropout: number, seed: number) {
    const { arena } = problem.instance;
    const { size } = problem.layout;
    problem.addWorkspaces(1);
    problem.setPruning(PRUNING, PRUNING);
    const mask = problem.createMask();
    const steps = arena.allocate(4 * problem.longestSentence * problem.meanAttributes);
    this.#problem = problem;
    this.#kernels = instantiate(binary, arena).kernels;
    this.#history = arena.region(Float32Array, size);
    this.#order = arena.region(Int32Array);
    this.#descent = arena.struct(structs.MarginDescent, {
      margin,
      dropout,
      random: seed,
      problem: problem.struct,
      mask,
      steps,
      history: this.#history,
    });
  }

  /** Starts again from weights of 0, which the attributes that `isUsed` marks with 0 then keep. */
  restart(isUsed: Uint8Array): void {
    const { layout } = this.#problem;
    const history = this.#history.view;
    for (let attribute = 0; attribute < isUsed.length; attribute++) {
      const reference = layout.references[attribute];
      if (reference !== 0) history[reference >>> 5] = isUsed[attribute] ? 1 : Infinity;
    }
    writeWeights(this.#problem, new Float32Array(layout.offsets.length));
  }

  /** Visits the sentences in order, and gives their summed loss. */
  runEpoch(order: Int32Array, { rate, transitionRate, from, to, c1, c2 }: MarginEpoch): number {
    const { layout, examples } = this.#problem;
    const { sentenceStarts } = examples;
    const sentences = this.#order.load(order);
    // New transitions cost labels² to load.
    const tokensPerBatch = Math.max(128, layout.stride ** 2 / 256);
    let loss = 0;
    for (let next = 0; next < order.length; ) {
      const first = next;
      let tokens = 0;
      for (; next < order.length && tokens < tokensPerBatch; next++)
        tokens += sentenceStarts[order[next] + 1] - sentenceStarts[order[next]];
      const factor = from + ((to - from) * first) / order.length;
      // A batch's steps are all taken from one point, so a very long sentence must take shorter ones.
      this.#descent.set({
        rate: factor * rate,
        transitionRate: factor * transitionRate * Math.min(1, (2 * tokensPerBatch) / tokens),
      });
      loss += this.#kernels.descendWithMargin(this.#descent.pointer, sentences + 4 * first, next - first);
    }
    if (c1 > 0 || c2 > 0) this.#penalise((rate * (from + to)) / 2, c1, c2);
    return loss;
  }

  /** An epoch's share of the penalties on the label weights, at each row's own rate. */
  #penalise(rate: number, c1: number, c2: number): void {
    const { offsets, references } = this.#problem.layout;
    const { rowSizes } = this.#problem.shape;
    const [weights, history] = [this.#problem.weights.view, this.#history.view];
    for (let attribute = 0, weight = 0; attribute < rowSizes.length; attribute++) {
      const step = rate / Math.sqrt(history[references[attribute] >>> 5]);
      for (const end = weight + rowSizes[attribute]; weight < end; weight++) {
        const value = weights[offsets[weight]];
        weights[offsets[weight]] =
          (Math.sign(value) * Math.max(0, Math.abs(value) - c1 * step)) / (1 + 2 * c2 * step);
      }
    }
  }
}
