/**
 * Preconditioned L-BFGS for loss(w) + c1·Σ|w| + c2·Σw², which is OWL-QN when c1 > 0. It sees only the loss and
 * its gradient. The long vectors are swept in assembly/training/quasi-newton.ts; here are the small tables.
 *
 * It departs from OWL-QN in that only weights at 0 are held to the sign of their slope, which converges sooner.
 */
import { type Exports, structs } from "../generated/training.ts";
import type { Arena, Region, Struct } from "../runtime/arena.ts";
import type { Crew } from "../runtime/crew.ts";

type Vector = Region<Float32Array>;

export interface VectorSpace {
  arena: Arena;
  crew: Crew<Exports>;
  weightsPerBatch: number;
  weightBatches: number;
  createVector(): Vector;
}

/** Gives the loss at `point`, and writes its gradient. */
export type Loss = (point: Vector, gradient: Vector) => number;

interface Correction {
  step: Vector;
  change: Vector;
  /** [older or same correction, by age, 0 for this one] → s_that · y_this, and y_that · D y_this. */
  stepByChange: number[];
  changeByChange: number[];
  stepBySlope: number;
  changeBySlope: number;
}

const MEMORY = 6;
const SUFFICIENT_DECREASE = 1e-4;

export class Lbfgs {
  point: Vector;
  /** D, which the caller fills with the inverse of each weight's curvature. */
  readonly preconditioner: Vector;
  loss = 0;
  penalty = 0;
  readonly #space: VectorSpace;
  readonly #search: Struct<keyof typeof structs.Search.fields>;
  readonly #penalties: { c1: number; c2: number };
  readonly #sums: Region<Float64Array>;
  readonly #correctionPointers: Region<Int32Array>;
  readonly #coefficients: Region<Float32Array>;
  readonly #spare: Pick<Correction, "step" | "change">[] = [];
  readonly #corrections: Correction[] = [];
  #gradient: Vector;
  #trial: Vector;
  #trialGradient: Vector;
  #scale = 0.1;

  constructor(space: VectorSpace, c1: number, c2: number) {
    const { arena } = space;
    this.#space = space;
    this.#penalties = { c1, c2 };
    this.point = space.createVector();
    this.preconditioner = space.createVector();
    this.#gradient = space.createVector();
    this.#trial = space.createVector();
    this.#trialGradient = space.createVector();
    this.#sums = arena.region(Float64Array, 4 * MEMORY * space.weightBatches);
    this.#correctionPointers = arena.region(Int32Array, 2 * MEMORY);
    this.#coefficients = arena.region(Float32Array, 2 * MEMORY + 1);
    this.#search = arena.struct(structs.Search, {
      batchBytes: 4 * space.weightsPerBatch,
      sums: this.#sums,
      sumBytes: 8 * 4 * MEMORY,
      c1,
      c2,
      slope: space.createVector(),
      direction: space.createVector(),
      preconditioner: this.preconditioner,
      corrections: this.#correctionPointers,
      coefficients: this.#coefficients,
    });
  }

  get objective(): number {
    return this.loss + this.penalty;
  }

  /** Runs a kernel over the vectors, and adds up the first `count` sums of its batches. */
  #sweep(
    kernel: "takeStep" | "acceptStep" | "formDirection",
    count: number,
    corrections: readonly Pick<Correction, "step" | "change">[],
  ): number[] {
    const { crew, weightBatches } = this.#space;
    this.#correctionPointers.load(corrections.flatMap(({ step, change }) => [step.pointer, change.pointer]));
    this.#search.set({
      point: this.point,
      gradient: this.#gradient,
      trial: this.#trial,
      trialGradient: this.#trialGradient,
      correctionCount: corrections.length,
    });
    crew.run(kernel, this.#search.pointer, weightBatches);
    const sums = this.#sums.view;
    const totals = new Array<number>(count).fill(0);
    for (let batch = 0; batch < weightBatches; batch++) {
      for (let index = 0; index < count; index++) totals[index] += sums[4 * MEMORY * batch + index];
    }
    return totals;
  }

  #tryStep(stepLength: number, evaluate: Loss): { loss: number; penalty: number; expected: number } {
    this.#search.set({ stepLength });
    const [sizes, squares, expected] = this.#sweep("takeStep", 3, []);
    const penalty = this.#penalties.c1 * sizes + this.#penalties.c2 * squares;
    return { loss: evaluate(this.#trial, this.#trialGradient), penalty, expected };
  }

  #moveToTrial({ loss, penalty }: { loss: number; penalty: number }): void {
    [this.point, this.#trial] = [this.#trial, this.point];
    [this.#gradient, this.#trialGradient] = [this.#trialGradient, this.#gradient];
    this.loss = loss;
    this.penalty = penalty;
  }

  /** Evaluates the current point. Call it first, and whenever the loss has changed a little; the history stays. */
  evaluate(loss: Loss): void {
    const trial = this.#tryStep(0, loss);
    // A step of no length is not remembered, but it brings the products with the slope up to date.
    this.#remember();
    this.#moveToTrial(trial);
  }

  /** The two-loop recursion on inner products: -H · slope as multiples of each s, each D y, and D · slope. */
  #directionCoefficients(): number[] {
    const corrections = this.#corrections;
    const scale = this.#scale;
    const alphas = corrections.map(() => 0);
    for (let older = corrections.length - 1; older >= 0; older--) {
      let product = corrections[older].stepBySlope;
      for (let newer = older + 1; newer < corrections.length; newer++)
        product -= alphas[newer] * corrections[newer].stepByChange[newer - older];
      alphas[older] = product / corrections[older].stepByChange[0];
    }
    const ofSteps: number[] = [];
    for (const [index, correction] of corrections.entries()) {
      let product = scale * correction.changeBySlope;
      for (const [other, alpha] of alphas.entries()) {
        product -=
          scale * alpha * corrections[Math.max(index, other)].changeByChange[Math.abs(index - other)];
        if (other < index) product += ofSteps[other] * correction.stepByChange[index - other];
      }
      ofSteps.push(alphas[index] - product / correction.stepByChange[0]);
    }
    return [...alphas.flatMap((alpha, index) => [-ofSteps[index], scale * alpha]), -scale];
  }

  #remember(): void {
    const corrections = this.#corrections;
    const space = this.#space;
    const { step, change } = (corrections.length === MEMORY ? corrections.shift() : this.#spare.pop()) ?? {
      step: space.createVector(),
      change: space.createVector(),
    };
    const newest: Correction = {
      step,
      change,
      stepByChange: [],
      changeByChange: [],
      stepBySlope: 0,
      changeBySlope: 0,
    };
    corrections.push(newest);
    const sums = this.#sweep("acceptStep", 4 * corrections.length, corrections);
    for (const [index, correction] of corrections.entries()) {
      newest.stepByChange.unshift(sums[4 * index]);
      newest.changeByChange.unshift(sums[4 * index + 1]);
      correction.stepBySlope = sums[4 * index + 2];
      correction.changeBySlope = sums[4 * index + 3];
    }
    // A correction without positive curvature would make the direction point uphill.
    if (newest.stepByChange[0] > 0 && newest.changeByChange[0] > 0)
      this.#scale = newest.stepByChange[0] / newest.changeByChange[0];
    else this.#spare.push(corrections.pop() as Correction);
  }

  /** Takes one step downhill, trying at most `mostTrials` lengths. False if none of them lowers the objective. */
  step(evaluate: Loss, mostTrials: number): boolean {
    this.#coefficients.load(this.#directionCoefficients());
    const [slope] = this.#sweep("formDirection", 1, this.#corrections);
    if (!(slope < 0)) return false;
    for (let trials = 0, length = 1; trials < mostTrials; trials++) {
      const trial = this.#tryStep(length, evaluate);
      const rise = trial.loss + trial.penalty - this.objective;
      if (rise < 0 && rise <= SUFFICIENT_DECREASE * trial.expected) {
        this.#remember();
        this.#moveToTrial(trial);
        return true;
      }
      // The minimum of the parabola through what is known, kept within safe bounds.
      const shrink = -trial.expected / (2 * (rise - trial.expected));
      length *= Math.min(0.5, Math.max(0.1, shrink || 0));
    }
    return false;
  }
}
