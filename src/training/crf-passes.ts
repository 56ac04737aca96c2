/** The CRF's loss over the whole corpus, with its gradient or curvature. See assembly/training/pass.ts. */
import { type Exports, structs } from "../generated/training.ts";
import type { Arena, Region, Struct } from "../runtime/arena.ts";
import type { Crew } from "../runtime/crew.ts";
import type { CrfProblem } from "./crf-problem.ts";

/** A compact vector: one f32 for each weight, in the order of WeightShape, padded with zeros to whole batches. */
export type Vector = Region<Float32Array>;

const Goal = { loss: 0, gradient: 1, curvature: 2 } as const;
/** Small enough for the batches of all of L-BFGS's vectors to stay in the second-level cache. */
const MOST_WEIGHTS_PER_BATCH = 4096;
const ROWS_PER_BATCH = 128;
const TOTALS = 4;
const LARGEST_UNIT = 2 ** 22;

/** Splits the sentences into batches that are long enough to outweigh folding a transition matrix. */
function batchStartsOf(sentenceStarts: Int32Array, stride: number): Int32Array {
  const tokensPerBatch = Math.max(768, (stride * stride) / 64);
  const starts = [0];
  for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
    const isFull = sentenceStarts[sentence] - sentenceStarts[starts[starts.length - 1]] >= tokensPerBatch;
    if (isFull || sentence === sentenceStarts.length - 1) starts.push(sentence);
  }
  return Int32Array.from(starts);
}

export class CrfPasses {
  readonly problem: CrfProblem;
  readonly arena: Arena;
  readonly crew: Crew<Exports>;
  readonly weightCount: number;
  readonly weightsPerBatch: number;
  readonly weightBatches: number;
  /** Passes over the corpus so far. */
  count = 0;
  /** Wrong tokens and sentences in the last pass, by highest marginal, if they are counted. */
  errors = { tokens: 0, sentences: 0 };
  readonly #pass: Struct<keyof typeof structs.Pass.fields>;
  readonly #totals: Region<Float64Array>;
  /** The most times that one attribute fires on a token. */
  readonly #mostRepeats: number;
  /** A bound on any gradient's size, as of the last pass. */
  #bound: number;

  constructor(problem: CrfProblem, crew: Crew<Exports>, countsErrors = false) {
    const { arena } = problem.instance;
    const { offsets, stride } = problem.layout;
    const batchStarts = batchStartsOf(problem.examples.sentenceStarts, stride);
    this.problem = problem;
    this.arena = arena;
    this.crew = crew;
    this.weightCount = offsets.length;
    this.weightsPerBatch = Math.min(MOST_WEIGHTS_PER_BATCH, 8 * Math.ceil((offsets.length + 1) / 8));
    this.weightBatches = Math.ceil(offsets.length / this.weightsPerBatch);
    this.#totals = arena.region(Float64Array, TOTALS * (batchStarts.length - 1));
    this.#mostRepeats = problem.examples.mostRepeats;
    this.#bound = problem.examples.labels.length * this.#mostRepeats;
    this.#pass = arena.struct(structs.Pass, {
      problem: problem.struct,
      offsets: arena.copy(offsets),
      weightCount: offsets.length,
      weightsPerBatch: this.weightsPerBatch,
      rowsPerBatch: ROWS_PER_BATCH,
      batchStarts: arena.copy(batchStarts),
      totals: this.#totals,
      countsErrors: Number(countsErrors),
    });
  }

  createVector(): Vector {
    return this.arena.region(Float32Array, this.weightBatches * this.weightsPerBatch);
  }

  /** The weights that a point stands for. They last until the next pass. */
  weightsAt(point: Vector): Vector {
    return point;
  }

  /** Copies the padded weights to a vector. */
  gather(result: Vector): void {
    this.crew.run("gatherWeights", this.#pass.set({ result }).pointer, this.weightBatches);
  }

  #run(goal: keyof typeof Goal, point: Vector, result: Vector | undefined, isExact: boolean): number {
    const { crew, problem } = this;
    const pass = this.#pass.pointer;
    const rowBatches = Math.ceil(problem.summedRowCount / ROWS_PER_BATCH);
    crew.run("spreadWeights", this.#pass.set({ point: this.weightsAt(point) }).pointer, this.weightBatches);
    problem.touch();
    crew.run("sumRows", pass, rowBatches);
    problem.setExact(isExact);
    for (;;) {
      // Leave room for the bound to double. If it grows more, the sums may have wrapped, and the pass is redone.
      const unit = Math.min(LARGEST_UNIT, 2 ** Math.min(31, Math.clz32(Math.ceil(2 * this.#bound)) - 1));
      this.#pass.set({ goal: Goal[goal], result, unit });
      crew.run("passSentences", pass, this.#totals.length / TOTALS);
      this.count++;
      const sums = new Float64Array(TOTALS);
      for (const [index, total] of this.#totals.view.entries()) sums[index % TOTALS] += total;
      const [loss, size, tokens, sentences] = sums;
      this.errors = { tokens, sentences };
      if (!result) return loss;
      crew.run("spreadSummedRows", pass, rowBatches);
      crew.run("collectGradient", pass, this.weightBatches);
      if (!Number.isFinite(loss + size)) return Infinity;
      this.#bound = size * this.#mostRepeats;
      if (this.#bound * unit < 2 ** 31) {
        this.#restoreValues(result, goal === "curvature");
        return loss;
      }
    }
  }

  #restoreValues(result: Vector, areSquared: boolean): void {
    const { largestValues, shape } = this.problem;
    if (!largestValues) return;
    const sums = result.view;
    for (let attribute = 0, weight = 0; attribute < largestValues.length; attribute++) {
      const scale = largestValues[attribute] * (areSquared ? largestValues[attribute] : 1);
      for (const end = weight + shape.rowSizes[attribute]; weight < end; weight++) sums[weight] *= scale;
    }
  }

  /** The summed negative log-likelihood at `point`. Each pass also chooses the active labels for the next. */
  loss(point: Vector, isExact: boolean): number {
    return this.#run("loss", point, undefined, isExact);
  }

  /** The loss, with its gradient written to `result`. */
  gradient(point: Vector, result: Vector, isExact: boolean): number {
    return this.#run("gradient", point, result, isExact);
  }

  /** The loss, with an estimate of each label weight's second derivative written to `result`. */
  curvature(point: Vector, result: Vector, isExact: boolean): number {
    return this.#run("curvature", point, result, isExact);
  }
}
