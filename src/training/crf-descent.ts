/** Stochastic gradient descent for a CRF, with or without a margin. See assembly/training/descent.ts. */
import { structs } from "../generated/training.ts";
import type { Region, Struct } from "../runtime/arena.ts";
import type { CrfProblem } from "./crf-problem.ts";
import type { Penalties, RunContext } from "./optimiser.ts";
import { partLossOf } from "./part-loss.ts";

export interface DescentSettings extends Pick<RunContext, "isFirstCellGiven"> {
  seed: number;
  /** Labels less likely than this are not active. At 0 the lattice is whole. */
  pruning: number;
  /** Tokens with a smaller residual than this are sampled. */
  smallResidual: number;
  /** The transitions are updated once for about this many tokens. */
  batchTokens: number;
  margin?: number;
  dropout?: number;
  /** Gives each row a rate of its own. The shape must then be one of `withFullRows`, and `runEpoch` is not for it. */
  history?: Region<Float32Array>;
}

export interface Rates {
  rate: number;
  transitionRate: number;
}

/** The penalties touch every weight, so they are applied only this many times an epoch. */
const PENALTY_STEPS = 12;

export class CrfDescent {
  readonly #problem: CrfProblem;
  readonly #descent: Struct<keyof typeof structs.Descent.fields>;
  readonly #batchTokens: number;
  readonly #order: Region<Int32Array>;
  readonly #average: Region<Float32Array>;
  /** The weights that it set out from, if not 0. The penalties pull towards them. */
  readonly #centre: number;

  constructor(
    problem: CrfProblem,
    { seed, pruning, batchTokens, isFirstCellGiven, ...settings }: DescentSettings,
  ) {
    const { arena } = problem.instance;
    const { size, stride, offsets } = problem.layout;
    const mask = settings.history ? undefined : arena.region(Int32Array, size);
    for (let weight = 0, cells = mask?.view; cells && weight < offsets.length; weight++)
      cells[offsets[weight]] = -1;
    // Moderate values keep the common rate: a rate of their own leaves the span of the data, which L-BFGS is slow
    // to return to.
    const stepFactors = problem.stepFactors(4);
    problem.setPruning(pruning, pruning);
    problem.setExact(pruning === 0);
    this.#problem = problem;
    // New transitions cost labels² to load, and the more labels there are, the less often any one is met.
    this.#batchTokens = Math.max(batchTokens, stride ** 2 / 256);
    this.#order = arena.region(Int32Array);
    this.#average = arena.region(Float32Array);
    this.#centre = problem.start ? arena.copy(problem.weights.view.slice(0, size)).pointer : 0;
    this.#descent = arena.struct(structs.Descent, {
      ...settings,
      problem: problem.struct,
      parts: problem.parts && partLossOf(problem, problem.parts, pruning === 0, isFirstCellGiven),
      mask,
      stepFactors: stepFactors && arena.copy(stepFactors),
      steps: arena.allocate(4 * problem.mostSegmentReferences),
      random: seed,
    });
  }

  /** Visits the segments in order, and gives the sum of their losses as they were met. Rates go by the share done. */
  visit(order: Int32Array, ratesAt: (done: number) => Rates): number {
    const { instance, segmentStarts } = this.#problem;
    const segments = this.#order.load(order);
    let loss = 0;
    for (let first = 0, next = 0; next < order.length; first = next) {
      for (let tokens = 0; next < order.length && tokens < this.#batchTokens; next++)
        tokens += segmentStarts[order[next] + 1] - segmentStarts[order[next]];
      const descent = this.#descent.set(ratesAt(first / order.length)).pointer;
      loss += instance.kernels.descend(descent, segments + 4 * first, next - first);
    }
    return loss;
  }

  /** An epoch at one rate. The average of its weights, which it may end on, is nearer the minimum than the last. */
  runEpoch(order: Int32Array, rate: number, { c1, c2 }: Penalties, isAveraged: boolean): number {
    const { instance, weights, layout } = this.#problem;
    const steps = Math.min(PENALTY_STEPS, order.length);
    const [threshold, decay] = [(c1 * rate) / steps, 1 / (1 + (2 * c2 * rate) / steps)];
    const average = isAveraged ? this.#average.reserve(layout.size).pointer : 0;
    let loss = 0;
    for (let step = 0; step < steps; step++) {
      const part = order.subarray((step * order.length) / steps, ((step + 1) * order.length) / steps);
      loss += this.visit(part, () => ({ rate, transitionRate: rate }));
      const share = isAveraged ? 1 / steps : 0;
      instance.kernels.shrinkWeights(
        this.#descent.pointer,
        this.#centre,
        average,
        4 * layout.size,
        threshold,
        decay,
        share,
      );
      this.#problem.touch();
    }
    if (isAveraged) weights.view.set(this.#average.view);
    return loss;
  }
}
