/**
 * Stochastic gradient descent on the padded rows, one segment at a time and on one thread.
 *
 * Most tokens are soon tagged with near certainty. One whose residual is smaller than `smallResidual` is applied
 * with a probability in proportion to its size and scaled up to match, which leaves the expected step the same.
 *
 * Three settings aim it at accuracy on new text, and no longer at the likelihood's minimum:
 *
 *   margin   the gold label's score is lowered by a constant, so training goes on until it leads by that much
 *            (softmax-margin; Gimpel and Smith, 2010)
 *   dropout  each attribute of a token is hidden with some probability, so that none is relied on alone
 *   history  a row's step is rate / √(1 + the squared residuals it has met), as in AdaGrad
 */
import { cellOf, Lattice, loadTransitions } from "../lattice/lattice";
import { addScaled, addTo, horizontalSum, multiplyAdd } from "../runtime/vector";
import { PartLoss, partLoss } from "./part-loss";
import { loadSegment, Problem, Workspace, workspaceOf } from "./problem";
import { scatterItems, scatterValuedItems } from "./scatter";
import { flushTransitions, refreshFactors, scoreSegment, sentenceLoss, TransitionTarget } from "./sentence";

/** What a squared residual of 1 adds to a row's history. */
const AGEING: f32 = 0.2;
const MULTIPLIER: u32 = 1664525;
const INCREMENT: u32 = 1013904223;

@unmanaged
export class Descent {
  problem: Problem;
  /** Set if the rows are those of the labels' parts. */
  parts: PartLoss;
  /** u32, laid out like the weights: all ones where a weight exists. With a history, dense rows are full instead. */
  mask: usize;
  /** f32 beside each reference, if there are values: the step that the attribute takes for a residual of 1. */
  stepFactors: usize;
  /** f32 [historyIndex] → the row's squared residuals, or 0 for one common rate. */
  history: usize;
  /** f32 scratch, beside one segment's references. */
  steps: usize;
  rate: f32;
  transitionRate: f32;
  smallResidual: f32;
  margin: f32;
  dropout: f32;
  random: u32;
}

// @inline
function nextRandom(descent: Descent): u32 {
  descent.random = descent.random * MULTIPLIER + INCREMENT;
  return descent.random;
}

/** Empties references at random. Each lane leaps four draws at a time, and the last may run past the end. */
function dropReferences(descent: Descent, references: usize, count: i32): void {
  const thresholds = i32x4.splat(<u32>(descent.dropout * 4294967296.0));
  const multipliers = i32x4.splat(MULTIPLIER * MULTIPLIER * MULTIPLIER * MULTIPLIER);
  const increments = i32x4.splat(INCREMENT * (MULTIPLIER * MULTIPLIER + 1) * (MULTIPLIER + 1));
  let draws = i32x4(nextRandom(descent), nextRandom(descent), nextRandom(descent), nextRandom(descent));
  for (const end = references + (count << 2); references < end; references += 16) {
    v128.store(references, v128.and(v128.load(references), i32x4.ge_u(draws, thresholds)));
    draws = i32x4.add(i32x4.mul(draws, multipliers), increments);
  }
  descent.random = i32x4.extract_lane(draws, 0);
}

/** The probability that lies on wrong labels: the gold label's residual or, without one, half of all residuals. */
// @inline
function residualOf(residuals: usize, rowBytes: usize, label: i32): f32 {
  if (label >= 0) return abs(load<f32>(residuals + (label << 2)));
  let sums = f32x4.splat(0);
  for (let at: usize = 0; at < rowBytes; at += 16)
    sums = f32x4.add(sums, f32x4.abs(v128.load(residuals + at)));
  return horizontalSum(sums) / 2;
}

/** Half the row's offset, which is even, plus 1. Empty references share cell 0. */
// @inline
function historyIndex(reference: u32): u32 {
  return (reference + 63) >> 6;
}

/** Ages the rows of the token whose bounds are at `starts`, and sets their steps. */
function setSteps(descent: Descent, references: usize, starts: usize, factors: usize, age: f32): void {
  for (let at = load<u32>(starts) << 2, end = load<u32>(starts, 4) << 2; at < end; at += 4) {
    const history = descent.history + (historyIndex(load<u32>(references + at)) << 2);
    addTo(history, age);
    store<f32>(
      descent.steps + at,
      (factors ? load<f32>(factors + at) : 1) / sqrt<f32>(1 + load<f32>(history)),
    );
  }
}

/** Moves the label weights against the residuals of a segment, which are in the lattice's marginals. */
function stepLabels(descent: Descent, workspace: Workspace, first: i32, length: i32): void {
  const rows = workspace.rows;
  const references = workspace.references;
  const factors = descent.stepFactors ? descent.stepFactors + workspace.valueOffset : 0;
  const steps = descent.history ? descent.steps : factors;
  for (let token = 0; token < length; token++) {
    const starts = workspace.starts + (token << 2);
    const row = cellOf(workspace.lattice, workspace.lattice.marginals, token, 0);
    const label = descent.parts ? -1 : load<i32>(descent.problem.gold + ((first + token) << 2));
    const residual = residualOf(row, rows.rowBytes, label);
    const chance = min<f32>(1, residual / descent.smallResidual);
    if (!(<f32>(nextRandom(descent) >> 8) < chance * 16777216) || chance < 0.0001) continue;
    addScaled(row, row, -descent.rate / chance - 1, rows.rowBytes);
    if (descent.history)
      setSteps(descent, references, starts, factors, (AGEING * residual * residual) / chance);
    if (steps) scatterValuedItems<f32>(rows, references, steps, starts, 1, row, rows.weights, descent.mask);
    else scatterItems<f32>(rows, references, starts, 1, row, rows.weights, descent.mask);
  }
}

/** The gold label of `neighbour`, if it lies across a cut in a sentence at `boundary`; otherwise -1. */
function labelAcross(problem: Problem, boundary: usize, neighbour: i32): i32 {
  const isCut = load<u8>(problem.cuts + ((boundary - problem.segmentStarts) >> 2));
  return isCut ? load<i32>(problem.gold + (neighbour << 2)) : -1;
}

/**
 * Adds the transitions into `token`, which is 0 or just past the segment, to the scores beside that cut, given the
 * label across it. A free end would move the weights where the whole sentence cannot, which L-BFGS is slow to undo.
 */
function scoreCut(lattice: Lattice, token: i32, label: i32): void {
  if (lattice.edgeStep) loadTransitions(lattice, token);
  const transitions = cellOf(lattice, token ? lattice.transposed : lattice.transitions, label, 0);
  addScaled(cellOf(lattice, lattice.scores, max(0, token - 1), 0), transitions, 1, lattice.rowBytes);
}

/** The residuals of those transitions are the residuals of the token beside the cut. */
function countCut(descent: Descent, workspace: Workspace, token: i32, label: i32): void {
  const lattice = workspace.lattice;
  for (let own = 0; own < lattice.labelCount; own++) {
    const cell = cellOf(lattice, workspace.counts.residuals, token ? own : label, token ? label : own);
    addTo(cell, load<f32>(cellOf(lattice, lattice.marginals, max(0, token - 1), own)));
  }
  if (lattice.edgeStep) flushTransitions(workspace, token, TransitionTarget.WEIGHTS, -descent.transitionRate);
}

/** The loss of a scored segment whose bounds are at `bounds`. The lattice's marginals become its residuals. */
function segmentLoss(descent: Descent, workspace: Workspace, bounds: usize, first: i32, length: i32): f64 {
  const problem = descent.problem;
  const lattice = workspace.lattice;
  for (let token = 0; descent.margin > 0 && token < length; token++) {
    const label = load<i32>(problem.gold + ((first + token) << 2));
    if (label >= 0) addTo(cellOf(lattice, lattice.scores, token, label), -descent.margin);
  }
  const before = labelAcross(problem, bounds, first - 1);
  const after = labelAcross(problem, bounds + 4, first + length);
  if (before >= 0) scoreCut(lattice, 0, before);
  if (after >= 0) scoreCut(lattice, length, after);
  const loss = sentenceLoss(
    problem,
    workspace,
    first,
    length,
    TransitionTarget.WEIGHTS,
    -descent.transitionRate,
  );
  if (before >= 0) countCut(descent, workspace, 0, before);
  if (after >= 0) countCut(descent, workspace, length, after);
  return loss;
}

/** Steps over `count` segments listed in `order`, updating the transitions once at the end. Gives their loss. */
export function descend(descent: Descent, order: usize, count: i32): f64 {
  const problem = descent.problem;
  const workspace = workspaceOf(problem, 0);
  const lattice = workspace.lattice;
  let loss: f64 = 0;
  if (!descent.parts) refreshFactors(problem, workspace);
  for (const end = order + (count << 2); order < end; order += 4) {
    const bounds = problem.segmentStarts + (load<i32>(order) << 2);
    const first = load<i32>(bounds);
    const length = load<i32>(bounds, 4) - first;
    loadSegment(problem, workspace, first, length);
    if (descent.dropout > 0)
      dropReferences(descent, workspace.references, load<i32>(workspace.starts + (length << 2)));
    scoreSegment(problem, workspace, first, length);
    const gold = problem.gold + (first << 2);
    loss += descent.parts
      ? partLoss(descent.parts, lattice, gold, length, descent.margin, -descent.transitionRate)
      : segmentLoss(descent, workspace, bounds, first, length);
    stepLabels(descent, workspace, first, length);
  }
  if (!lattice.edgeStep && !descent.parts)
    flushTransitions(workspace, 0, TransitionTarget.WEIGHTS, -descent.transitionRate);
  problem.version++;
  return loss;
}

/**
 * The penalties' share of some steps, for the weights up to byte `end`: each moves `threshold` towards
 * its `centre`, or 0 without one, and what distance is left is multiplied by `decay`. Then `share` of it is added to
 * the running average. Both arrays keep the labels of the sparse rows, which lie outside the mask.
 */
export function shrinkWeights(
  descent: Descent,
  centre: usize,
  average: usize,
  end: usize,
  threshold: f32,
  decay: f32,
  share: f32,
): void {
  const weights = workspaceOf(descent.problem, 0).rows.weights;
  const masks = descent.mask;
  const thresholds = f32x4.splat(threshold);
  const negated = f32x4.neg(thresholds);
  const decays = f32x4.splat(decay);
  const shares = f32x4.splat(share);
  for (let at: usize = 0; at < end; at += 16) {
    const mask = v128.load(masks + at);
    const cells = v128.load(weights + at);
    const centres = centre ? v128.and(v128.load(centre + at), mask) : f32x4.splat(0);
    const changes = f32x4.sub(v128.and(cells, mask), centres);
    const left = f32x4.sub(changes, f32x4.pmin(f32x4.pmax(changes, negated), thresholds));
    const shrunk = multiplyAdd(centres, left, decays);
    v128.store(weights + at, v128.bitselect(shrunk, cells, mask));
    if (share === 0) continue;
    v128.store(
      average + at,
      v128.bitselect(multiplyAdd(v128.and(v128.load(average + at), mask), shares, shrunk), cells, mask),
    );
  }
}
