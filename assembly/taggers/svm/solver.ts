/**
 * Dual coordinate descent for the hinge loss (Hsieh et al., "A Dual Coordinate Descent Method for Large-scale
 * Linear SVM", 2008), over the columns of an explicit feature space:
 *
 *   minimise ½ Σ α_i α_j y_i y_j K(i,j) - Σ α_i    with 0 ≤ α_i ≤ cost
 *   G_i = y_i Σ_{column of i} w[column] + own_i α_i - 1        α_i ← clamp(α_i - G_i / K(i,i))
 *
 * Each two-class problem is solved by one thread, so the result does not depend on the thread count.
 */
import { scramble } from "./expansion";

@unmanaged
export class Problems {
  /** u32 4 · column. Each example's row is padded to 16 bytes with column 0, whose weight is 0. */
  rows: usize;
  /** u32 [example] → its row's offset, and its length in bytes. */
  rowStarts: usize;
  rowSizes: usize;
  /** f32 [column] → its weight in the kernel. */
  columnWeights: usize;
  /** f32 [example] → the part of K(i,i) from features that no other example has. */
  own: usize;
  /** f32 [example] → K(i,i). */
  diagonals: usize;
  cost: f32;
  tolerance: f32;
  seed: i32;
  /** Examples are sorted by label. i32 [label + 1] → its first. */
  labelStarts: usize;
  exampleCount: i32;
  /** i32 [problem][2] → the positive label, and the negative one or -1 for all the others. */
  sides: usize;
  /** The problem that job 0 stands for. */
  first: i32;
  /** f32 [label][example] → α. Pairwise, the label is the example's opponent; otherwise the positive one. */
  alphas: usize;
  /** [thread] → Solver. */
  solvers: usize;
}

/** One thread's problem in hand. */
@unmanaged
export class Solver {
  /** f32 [column], all 0 between problems. */
  weights: usize;
  /** i32: the examples still being visited. */
  active: usize;
  activeCount: i32;
  positiveStart: i32;
  positiveEnd: i32;
  positiveAlphas: usize;
  negativeAlphas: usize;
  /** Never read. It keeps the loads of `touchExamples` from being optimised away. */
  touched: i32;
}

/** A bound on the work for a problem that converges slowly, in sweeps. */
const MOST_SWEEPS: u64 = 2000;
const TOUCHED_AT_ONCE = 16;

// @inline
function isPositive(solver: Solver, example: i32): bool {
  return <u32>(example - solver.positiveStart) < <u32>(solver.positiveEnd - solver.positiveStart);
}

// @inline
function alphaOf(solver: Solver, example: i32): usize {
  return (
    select<usize>(solver.positiveAlphas, solver.negativeAlphas, isPositive(solver, example)) + (example << 2)
  );
}

// @inline
function sumWeights(weights: usize, row: usize, end: usize): f32 {
  let even: f32 = 0;
  let odd: f32 = 0;
  for (; row < end; row += 16) {
    even += load<f32>(weights + load<u32>(row)) + load<f32>(weights + load<u32>(row, 4));
    odd += load<f32>(weights + load<u32>(row, 8)) + load<f32>(weights + load<u32>(row, 12));
  }
  return even + odd;
}

/** WebAssembly has no prefetch, but a loop this short keeps many cache misses under way at once. */
function touchExamples(problems: Problems, solver: Solver, first: i32, end: i32): void {
  let touched = 0;
  for (let index = first; index < end; index++) {
    const example = load<i32>(solver.active + (index << 2));
    const row = problems.rows + load<u32>(problems.rowStarts + (example << 2));
    touched ^= load<i32>(alphaOf(solver, example)) ^ load<i32>(problems.own + (example << 2));
    const last = load<u32>(problems.rowSizes + (example << 2));
    for (let at: u32 = 0; at < 512; at += 64) touched ^= load<i32>(row + min(at, last));
  }
  solver.touched = touched;
}

/**
 * Steps once on each active example, and gives the largest projected gradient met. An example that its gradient
 * holds at a bound by more than `slack` stops being active.
 */
function sweep(problems: Problems, solver: Solver, slack: f32): f32 {
  const weights = solver.weights;
  const columnWeights = problems.columnWeights;
  const cost = problems.cost;
  const active = solver.active;
  let violation: f32 = 0;
  let kept = 0;
  for (let index = 0; index < solver.activeCount; index++) {
    if (index % TOUCHED_AT_ONCE === 0)
      touchExamples(problems, solver, index, min(index + TOUCHED_AT_ONCE, solver.activeCount));
    const example = load<i32>(active + (index << 2));
    const row = problems.rows + load<u32>(problems.rowStarts + (example << 2));
    const end = row + load<u32>(problems.rowSizes + (example << 2));
    const sign = select<f32>(1, -1, isPositive(solver, example));
    const place = alphaOf(solver, example);
    const alpha = load<f32>(place);
    const gradient =
      sign * sumWeights(weights, row, end) + load<f32>(problems.own + (example << 2)) * alpha - 1;
    const isHeld = gradient > 0 ? alpha === 0 : alpha === cost;
    if (isHeld && abs(gradient) > slack) continue;
    store<i32>(active + (kept++ << 2), example);
    if (isHeld) continue;
    violation = max(violation, abs(gradient));
    if (abs(gradient) < 0.25 * problems.tolerance) continue;
    const next = min(max(alpha - gradient / load<f32>(problems.diagonals + (example << 2)), 0), cost);
    const step = sign * (next - alpha);
    // -0 marks an example that has moved, for clearWeights.
    store<f32>(place, next === 0 ? -0.0 : next);
    for (let at = row; at < end; at += 4) {
      const column = load<u32>(at);
      store<f32>(weights + column, load<f32>(weights + column) + step * load<f32>(columnWeights + column));
    }
  }
  solver.activeCount = kept;
  return violation;
}

function shuffle(solver: Solver, seed: u64): void {
  for (let index = solver.activeCount - 1; index > 0; index--) {
    const here = solver.active + (index << 2);
    const there = solver.active + ((<usize>(((scramble(seed + index) >> 32) * (index + 1)) >> 32)) << 2);
    const example = load<i32>(here);
    store<i32>(here, load<i32>(there));
    store<i32>(there, example);
  }
}

function activate(solver: Solver, start: i32, end: i32): void {
  for (let example = start; example < end; example++)
    store<i32>(solver.active + (solver.activeCount++ << 2), example);
}

function activateAll(problems: Problems, solver: Solver, negative: i32): void {
  solver.activeCount = 0;
  if (negative < 0) {
    activate(solver, 0, problems.exampleCount);
    return;
  }
  const starts = problems.labelStarts + (negative << 2);
  activate(solver, solver.positiveStart, solver.positiveEnd);
  activate(solver, load<i32>(starts), load<i32>(starts, 4));
}

/** An α that has gone back to 0 leaves rounding errors behind, so every example that ever moved is cleared. */
function clearWeights(problems: Problems, solver: Solver): void {
  for (let index = 0; index < solver.activeCount; index++) {
    const example = load<i32>(solver.active + (index << 2));
    if (load<u32>(alphaOf(solver, example)) === 0) continue;
    const row = problems.rows + load<u32>(problems.rowStarts + (example << 2));
    const end = row + load<u32>(problems.rowSizes + (example << 2));
    for (let at = row; at < end; at += 4) store<f32>(solver.weights + load<u32>(at), 0);
  }
}

export function solveProblem(problems: Problems, job: i32, thread: i32): void {
  const solver = load<Solver>(problems.solvers + (thread << 2));
  const problem = problems.first + job;
  const positive = load<i32>(problems.sides + (problem << 3));
  const negative = load<i32>(problems.sides + (problem << 3), 4);
  solver.positiveStart = load<i32>(problems.labelStarts + (positive << 2));
  solver.positiveEnd = load<i32>(problems.labelStarts + (positive << 2), 4);
  solver.negativeAlphas = problems.alphas + ((positive * problems.exampleCount) << 2);
  solver.positiveAlphas =
    problems.alphas + (((negative < 0 ? positive : negative) * problems.exampleCount) << 2);

  // Few examples matter, so each sweep over all of them is followed by many over those near the margin.
  const tolerance = problems.tolerance;
  const seed = scramble(((<u64>problems.seed) << 32) + problem);
  for (let sweeps: u64 = 0; sweeps < MOST_SWEEPS; ) {
    activateAll(problems, solver, negative);
    if (sweeps === 0) shuffle(solver, seed);
    let violation = sweep(problems, solver, 0.1);
    if (violation <= tolerance) break;
    const goal = max(0.5 * tolerance, 0.2 * violation);
    while (violation > goal && ++sweeps < MOST_SWEEPS) {
      shuffle(solver, seed + (sweeps << 32));
      violation = sweep(problems, solver, max<f32>(0.2 * violation, 0.05));
    }
  }
  activateAll(problems, solver, negative);
  clearWeights(problems, solver);
}
