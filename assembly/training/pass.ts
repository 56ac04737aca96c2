/**
 * One pass over the corpus, in five steps that each run in batches on any threads:
 *
 *   spreadWeights   the optimiser's compact vector → the padded rows
 *   sumRows      rows of the frequent lists
 *   passSentences   loss and residuals, scattered into each thread's own fixed-point gradient
 *   spreadSummedRows   the summed rows' gradients → their members'
 *   collectGradient the threads' gradients → one compact f32 vector
 */
import { cellOf, Lattice } from "../lattice/lattice";
import { scoreItems } from "../lattice/rows";
import { horizontalSum } from "../runtime/vector";
import { Problem, workspaceOf } from "./problem";
import { scatterItems, scatterValuedItems } from "./scatter";
import { flushTransitions, refreshFactors, scoreTokens, sentenceLoss, TransitionTarget } from "./sentence";

export enum Goal {
  LOSS,
  GRADIENT,
  /** Σ value² · p(1 - p) for each label weight: the diagonal of the Hessian, if tokens were independent. */
  CURVATURE,
}

@unmanaged
export class Pass {
  problem: Problem;
  goal: Goal;
  /** f32 [weight] in and out, and each weight's offset among the padded rows, u32 [weight]. */
  point: usize;
  result: usize;
  offsets: usize;
  weightCount: i32;
  weightsPerBatch: i32;
  rowsPerBatch: i32;
  /** i32 [batch + 1] → sentence. */
  batchStarts: usize;
  /** f64 [batch][4]: the loss; the sum of the residuals' sizes, which bounds the gradient; wrong tokens and sentences. */
  totals: usize;
  countsErrors: i32;
  /** The fixed-point value of 1: a power of two, at most 2^22. */
  unit: f32;
}

export function spreadWeights(pass: Pass, batch: i32, thread: i32): void {
  const weights = workspaceOf(pass.problem, thread).rows.weights;
  const offsets = pass.offsets;
  const point = pass.point;
  const end = (<usize>min(pass.weightCount, (batch + 1) * pass.weightsPerBatch)) << 2;
  for (let at = (<usize>(batch * pass.weightsPerBatch)) << 2; at < end; at += 4) {
    store<u32>(weights + (load<u32>(offsets + at) << 2), load<u32>(point + at));
  }
}

/** The reverse of spreadWeights, into `result`. */
export function gatherWeights(pass: Pass, batch: i32, thread: i32): void {
  const weights = workspaceOf(pass.problem, thread).rows.weights;
  const end = (<usize>min(pass.weightCount, (batch + 1) * pass.weightsPerBatch)) << 2;
  for (let at = (<usize>(batch * pass.weightsPerBatch)) << 2; at < end; at += 4) {
    store<u32>(pass.result + at, load<u32>(weights + (load<u32>(pass.offsets + at) << 2)));
  }
}

export function sumRows(pass: Pass, batch: i32, thread: i32): void {
  const problem = pass.problem;
  const rows = workspaceOf(problem, thread).rows;
  const first = batch * pass.rowsPerBatch;
  const count = min(pass.rowsPerBatch, problem.summedRowCount - first);
  const target = rows.weights + problem.summedRowOffset + <usize>first * rows.rowBytes;
  scoreItems(rows, problem.summedRows.references, problem.summedRows.starts + (first << 2), count, target);
}

/**
 * Scales residuals by `unit`, rounding them to i32 if asked, and gives the sum of their sizes. Adding 1.5 · 2^23
 * leaves the rounded value in the low bits.
 */
function scaleResiduals(row: usize, bytes: usize, unit: f32, rounder: f32): f32 {
  const units = f32x4.splat(unit);
  const rounders = f32x4.splat(rounder);
  let sizes = f32x4.splat(0);
  for (const end = row + bytes; row < end; row += 32) {
    const low = v128.load(row);
    const high = v128.load(row, 16);
    sizes = f32x4.add(sizes, f32x4.add(f32x4.abs(low), f32x4.abs(high)));
    v128.store(row, i32x4.sub(f32x4.add(f32x4.mul(low, units), rounders), rounders));
    v128.store(row, i32x4.sub(f32x4.add(f32x4.mul(high, units), rounders), rounders), 16);
  }
  return horizontalSum(sizes);
}

/** A residual r is p or p - 1, and either way p(1 - p) = |r| - r². */
function residualsToVariances(row: usize, bytes: usize): void {
  for (const end = row + bytes; row < end; row += 16) {
    const size = f32x4.abs(v128.load(row));
    v128.store(row, f32x4.sub(size, f32x4.mul(size, size)));
  }
}

/** How many tokens have a label with a higher marginal than the gold one's, which is its residual plus 1. */
function countErrors(problem: Problem, lattice: Lattice, first: i32, length: i32): i32 {
  let errors = 0;
  for (let token = 0; token < length; token++) {
    const label = load<i32>(problem.gold + ((first + token) << 2));
    if (label < 0) continue;
    const row = cellOf(lattice, lattice.marginals, token, 0);
    const gold = load<f32>(row + (label << 2)) + 1;
    if (gold > 0.5) continue;
    let most: f32 = 0;
    for (let at: usize = 0; at < lattice.rowBytes; at += 4) most = max(most, load<f32>(row + at));
    if (most > gold) errors++;
  }
  return errors;
}

export function passSentences(pass: Pass, batch: i32, thread: i32): void {
  const problem = pass.problem;
  const workspace = workspaceOf(problem, thread);
  const residuals = workspace.lattice.marginals;
  const references = problem.tokens.references;
  const target = pass.goal === Goal.GRADIENT ? TransitionTarget.GRADIENT : TransitionTarget.NOWHERE;
  let loss: f64 = 0;
  let size: f64 = 0;
  let tokenErrors = 0;
  let sentenceErrors = 0;
  refreshFactors(problem, workspace);
  const end = load<i32>(pass.batchStarts + (batch << 2), 4);
  for (let sentence = load<i32>(pass.batchStarts + (batch << 2)); sentence < end; sentence++) {
    const first = load<i32>(problem.sentenceStarts + (sentence << 2));
    const length = load<i32>(problem.sentenceStarts + (sentence << 2), 4) - first;
    const starts = problem.tokens.starts + (first << 2);
    const bytes = <usize>length * workspace.rows.rowBytes;
    scoreTokens(problem, workspace, references, problem.values, starts, first, length);
    loss += sentenceLoss(problem, workspace, first, length, target, pass.unit);
    if (pass.countsErrors) {
      const errors = countErrors(problem, workspace.lattice, first, length);
      tokenErrors += errors;
      if (errors > 0) sentenceErrors++;
    }
    if (pass.goal === Goal.LOSS) continue;
    if (pass.goal === Goal.CURVATURE) residualsToVariances(residuals, bytes);
    size += scaleResiduals(residuals, bytes, pass.unit, problem.values ? 0 : 12582912);
    if (problem.values) {
      const factors = pass.goal === Goal.CURVATURE ? problem.squaredValues : problem.relativeValues;
      scatterValuedItems<i32>(
        workspace.rows,
        references,
        factors,
        starts,
        length,
        residuals,
        workspace.gradient,
        0,
      );
    } else {
      scatterItems<i32>(workspace.rows, references, starts, length, residuals, workspace.gradient, 0);
    }
  }
  if (pass.goal === Goal.GRADIENT && !workspace.lattice.edgeStep)
    flushTransitions(workspace, 0, target, pass.unit);
  const totals = pass.totals + (batch << 5);
  store<f64>(totals, loss);
  store<f64>(totals, size, 8);
  store<f64>(totals, tokenErrors, 16);
  store<f64>(totals, sentenceErrors, 24);
}

export function spreadSummedRows(pass: Pass, batch: i32, thread: i32): void {
  const problem = pass.problem;
  const workspace = workspaceOf(problem, thread);
  const first = batch * pass.rowsPerBatch;
  const count = min(pass.rowsPerBatch, problem.summedRowCount - first);
  const offset = problem.summedRowOffset + <usize>first * workspace.rows.rowBytes;
  const bytes = <usize>count * workspace.rows.rowBytes;
  const own = workspace.gradient + offset;
  for (let other = 0; other < problem.threadCount; other++) {
    if (other === thread) continue;
    const theirs = workspaceOf(problem, other).gradient + offset;
    for (let at: usize = 0; at < bytes; at += 16)
      v128.store(own + at, i32x4.add(v128.load(own + at), v128.load(theirs + at)));
    memory.fill(theirs, 0, bytes);
  }
  const starts = problem.summedRows.starts + (first << 2);
  scatterItems<i32>(workspace.rows, problem.summedRows.references, starts, count, own, workspace.gradient, 0);
  memory.fill(own, 0, bytes);
}

/** Cells of features that do not exist gather sums too, but nothing reads them. */
export function collectGradient(pass: Pass, batch: i32, _thread: i32): void {
  const offsets = pass.offsets;
  const result = pass.result;
  const first = (<usize>(batch * pass.weightsPerBatch)) << 2;
  const end = (<usize>min(pass.weightCount, (batch + 1) * pass.weightsPerBatch)) << 2;
  memory.fill(result + first, 0, end - first);
  for (let thread = 0; thread < pass.problem.threadCount; thread++) {
    const gradient = workspaceOf(pass.problem, thread).gradient;
    for (let at = first; at < end; at += 4) {
      const cell = gradient + (load<u32>(offsets + at) << 2);
      store<i32>(result + at, load<i32>(result + at) + load<i32>(cell));
      store<i32>(cell, 0);
    }
  }
  const scale = f32x4.splat(1 / pass.unit);
  for (let at = first; at < end; at += 16) {
    v128.store(result + at, f32x4.mul(f32x4.convert_i32x4_s(v128.load(result + at)), scale));
  }
}
