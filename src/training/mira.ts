/**
 * MIRA as CRF++ has it: sentences in order, one best path each, and no averaging. A wrongly tagged sentence adds
 * μ·Δ, with μ = max(0, (wrong tags + w·Δ) / ‖Δ‖²), where the textbook subtracts w·Δ. One sentence's μ values total
 * at most C over the run. The objective is ‖w‖².
 */
import { structs } from "../generated/training.ts";
import { CrfMistakes } from "./crf-mistakes.ts";
import { CrfProblem } from "./crf-problem.ts";
import { runEpochs } from "./online.ts";
import type { Fitted, Plan, RunContext } from "./optimiser.ts";

export interface MiraSettings {
  /** C and H. */
  cost: number;
  shrinkingSize: number;
  maxPasses: number;
}

/** Its steps are scaled to the sentence, so a long one can stay whole, as in CRF++. A whole text is too few steps. */
const LONGEST_SEGMENT = 1000;
const LEAST_STEP = 1e-10;
/** About half of a run is over after this many passes. */
const USUAL_PASSES = 20;

/** See assembly/training/precise-path.ts. */
class PreciseMistakes extends CrfMistakes {
  readonly #problem: CrfProblem;
  readonly #path: number;

  constructor(problem: CrfProblem) {
    super(problem, problem.examples.lists.values);
    const { arena } = problem.instance;
    const rows = (count: number): number => arena.allocate(8 * count * problem.layout.stride);
    this.weights = arena.region(Float64Array, problem.layout.size);
    if (problem.start) this.weights.view.set(problem.weights.view);
    const { sparseRows } = problem.layout;
    const cells = new Int32Array(arena.memory.buffer, this.weights.pointer);
    for (let cell = 1; cell < sparseRows.length; cell += 2) cells[2 * cell] = sparseRows[cell];
    this.#problem = problem;
    this.#path = arena.struct(structs.PrecisePath, {
      problem: problem.struct,
      weights: this.weights,
      scores: rows(problem.longestSegment),
      deltas: rows(problem.longestSegment),
      transitions: rows(problem.layout.stride),
      highest: rows(1),
      lowest: rows(1),
    }).pointer;
  }

  protected override predict(first: number, length: number, mustAgree: boolean, path: number): void {
    this.#problem.instance.kernels.predictPrecisely(this.#path, first, length, mustAgree, path);
  }

  /** w·Δ and ‖Δ‖² of the segment that was last examined. */
  measure(segment: number): { margin: number; squaredNorm: number } {
    const { instance, segmentStarts } = this.#problem;
    const [first, end] = segmentStarts.subarray(segment, segment + 2);
    let squaredNorm = 0;
    const { counts, size } = this.difference;
    for (let at = 0; at < size; at++) squaredNorm += counts[at] * counts[at];
    const margin = instance.kernels.preciseMargin(
      this.#path,
      first,
      end - first,
      this.gold.pointer,
      this.predicted.pointer,
    );
    return { margin, squaredNorm };
  }
}

export function trainMira(
  plan: Plan,
  { cost, shrinkingSize, maxPasses }: MiraSettings,
  context: RunContext,
): Fitted {
  const problem = new CrfProblem(plan, { longestSegment: LONGEST_SEGMENT });
  const { segmentCount } = problem;
  const mistakes = new PreciseMistakes(problem);
  const spent = new Float32Array(segmentCount);
  const timesRight = new Int32Array(segmentCount);
  const schedule = { stage: "MIRA", segmentCount, epochs: maxPasses, keepsOrder: true };
  const most = Math.fround(cost);
  let quietPasses = 0;
  let objective = plan.start?.reduce((sum, value) => sum + value * value, 0) ?? 0;
  const reached = runEpochs(schedule, context, (order, epoch) => {
    let wrongTokens = 0;
    let wrongSegments = 0;
    quietPasses++;
    for (const segment of order) {
      if (timesRight[segment] >= Math.max(1, shrinkingSize)) continue;
      const wrong = mistakes.examine(segment);
      timesRight[segment] = wrong > 0 ? 0 : timesRight[segment] + 1;
      if (wrong === 0) continue;
      const { margin, squaredNorm } = mistakes.measure(segment);
      // Where the two paths have the same features, no step can help, and this is infinite.
      const wanted = Math.max(0, (wrong + margin) / squaredNorm);
      const isCapped = spent[segment] + wanted > most;
      const size = isCapped ? Math.fround(most - spent[segment]) : wanted;
      if (wanted > 0 && !isCapped) quietPasses = 0;
      if (size > LEAST_STEP) {
        mistakes.step(size);
        spent[segment] = Math.min(most, spent[segment] + size);
        objective += size * (2 * margin + size * squaredNorm);
      }
      wrongTokens += wrong;
      wrongSegments++;
    }
    if (quietPasses > 0) timesRight.fill(0);
    return {
      fraction: Math.min(1, (epoch + 1) / Math.min(maxPasses, epoch + 1 + USUAL_PASSES)),
      objective,
      tokenErrors: wrongTokens / plan.examples.labels.length,
      sentenceErrors: wrongSegments / segmentCount,
      isLast: quietPasses === 2,
    };
  });
  return { ...reached, values: problem.readWeights(mistakes.weights.view) };
}
