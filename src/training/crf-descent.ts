/** Stochastic gradient descent for a CRF. See assembly/training/descent.ts. */
import { structs } from "../generated/training.ts";
import type { Region, Struct } from "../runtime/arena.ts";
import type { CrfProblem } from "./crf-problem.ts";

export interface EpochSettings {
  rate: number;
  transitionRate: number;
  c1: number;
  c2: number;
  /** Tokens with a smaller residual than this are sampled. */
  smallResidual: number;
  /** Whether to end on the average of the epoch's weights, which is nearer the minimum than the last. */
  isAveraged: boolean;
}

/** The penalties touch every weight, so they are applied only this many times an epoch. */
const PENALTY_STEPS = 12;

export class CrfDescent {
  readonly #problem: CrfProblem;
  readonly #descent: Struct<keyof typeof structs.Descent.fields>;
  readonly #order: Region<Int32Array>;
  readonly #average: Region<Float32Array>;

  constructor(problem: CrfProblem, seed: number) {
    const { arena } = problem.instance;
    const { size } = problem.layout;
    const { attributes, values } = problem.examples.lists;
    const mask = problem.createMask();
    // An attribute with large values takes small steps, so that it cannot swamp the others. Moderate values keep
    // the common rate: a rate of their own leaves the span of the data, which L-BFGS is slow to return to.
    const largest = problem.largestValues as Float32Array;
    const stepFactors = values?.map(
      (value, index) => value / Math.max(1, largest[attributes[index]] / 4) ** 2,
    );
    this.#problem = problem;
    this.#order = arena.region(Int32Array);
    this.#average = arena.region(Float32Array, size);
    this.#descent = arena.struct(structs.Descent, {
      problem: problem.struct,
      mask,
      stepFactors: stepFactors && arena.copy(stepFactors),
      random: seed,
    });
  }

  /** Visits the sentences in the given order, and gives the sum of their losses as they were met. */
  runEpoch(
    order: Int32Array,
    { rate, transitionRate, c1, c2, smallResidual, isAveraged }: EpochSettings,
  ): number {
    const { instance, weights, layout, examples } = this.#problem;
    const { sentenceStarts } = examples;
    const sentences = this.#order.load(order);
    const descent = this.#descent.set({ rate, transitionRate, smallResidual }).pointer;
    // New transitions cost labels² to load, and the more labels there are, the less often any one pair is met.
    const tokensPerBatch = Math.max(Math.min(4 * layout.stride, 256), layout.stride ** 2 / 256);
    const steps = Math.min(PENALTY_STEPS, order.length);
    const shrink = (from: number, to: number, length: number): void =>
      instance.kernels.shrinkWeights(
        descent,
        this.#average.pointer,
        4 * from,
        4 * to,
        (c1 * length) / steps,
        1 / (1 + (2 * c2 * length) / steps),
        isAveraged ? 1 / steps : 0,
      );
    if (isAveraged) this.#average.view.fill(0);
    let loss = 0;
    for (let step = 1, next = 0; step <= steps; step++) {
      for (const stop = Math.floor((step * order.length) / steps); next < stop; ) {
        const first = next;
        for (let tokens = 0; next < stop && tokens < tokensPerBatch; next++) {
          tokens += sentenceStarts[order[next] + 1] - sentenceStarts[order[next]];
        }
        loss += instance.kernels.descend(descent, sentences + 4 * first, next - first);
      }
      shrink(0, layout.pairStart, rate);
      shrink(layout.pairStart, layout.size, transitionRate);
      this.#problem.touch();
    }
    if (isAveraged) weights.view.set(this.#average.view);
    return loss;
  }
}
