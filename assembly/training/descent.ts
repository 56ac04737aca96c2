/**
 * Stochastic gradient descent on the padded rows, one sentence at a time and on one thread.
 *
 * Most tokens are soon tagged with near certainty. One whose residual is smaller than `smallResidual` is applied
 * with a probability in proportion to its size and scaled up to match, which leaves the expected step the same.
 */
import { cellOf } from "../lattice/lattice";
import { addScaled, multiplyAdd } from "../runtime/vector";
import { joinLists, Problem, workspaceOf } from "./problem";
import { scatterItems, scatterValuedItems } from "./scatter";
import { flushTransitions, refreshFactors, scoreSentence, sentenceLoss, TransitionTarget } from "./sentence";

@unmanaged
export class Descent {
  problem: Problem;
  /** u32, laid out like the weights: all ones where a weight exists. */
  mask: usize;
  /** f32 beside each reference, if there are values: the step that the attribute takes for a residual of 1. */
  stepFactors: usize;
  rate: f32;
  transitionRate: f32;
  smallResidual: f32;
  random: u32;
}

/** Steps over `count` sentences listed in `order`, updating the transitions once at the end. Gives their loss. */
export function descend(descent: Descent, order: usize, count: i32): f64 {
  const problem = descent.problem;
  const workspace = workspaceOf(problem, 0);
  const rows = workspace.rows;
  let loss: f64 = 0;
  refreshFactors(problem, workspace);
  for (let index = 0; index < count; index++) {
    const bounds = problem.sentenceStarts + (load<i32>(order + (index << 2)) << 2);
    const first = load<i32>(bounds);
    const length = load<i32>(bounds, 4) - first;
    let references = problem.lists.references;
    let starts = problem.lists.starts + (first << 2);
    if (problem.listOfToken) {
      references = workspace.references;
      starts = workspace.starts;
      joinLists(problem, problem.lists, first, first + length, starts, references);
    }
    scoreSentence(problem, workspace, references, starts, first, length);
    loss += sentenceLoss(
      problem,
      workspace,
      first,
      length,
      TransitionTarget.WEIGHTS,
      -descent.transitionRate,
    );

    // A sentence's steps are all taken from one point, so a very long one must take shorter steps.
    const rate = descent.rate * min<f32>(1, 200 / <f32>length);
    for (let token = 0; token < length; token++, starts += 4) {
      const row = cellOf(workspace.lattice, workspace.lattice.marginals, token, 0);
      const label = load<i32>(problem.gold + ((first + token) << 2));
      const chance: f32 =
        label < 0 ? 1 : min<f32>(1, abs(load<f32>(row + (label << 2))) / descent.smallResidual);
      descent.random = descent.random * 1664525 + 1013904223;
      if (!(<f32>(descent.random >> 8) < chance * 16777216) || chance < 0.0001) continue;
      addScaled(row, row, -rate / chance - 1, rows.rowBytes);
      if (problem.values)
        scatterValuedItems<f32>(
          rows,
          references,
          descent.stepFactors,
          starts,
          1,
          row,
          rows.weights,
          descent.mask,
        );
      else scatterItems<f32>(rows, references, starts, 1, row, rows.weights, descent.mask);
    }
  }
  if (!workspace.lattice.edgeStep)
    flushTransitions(workspace, 0, TransitionTarget.WEIGHTS, -descent.transitionRate);
  problem.version++;
  return loss;
}

/**
 * The penalties' share of some steps, for the weights from byte `first` to `end`: each moves `threshold` towards 0
 * and is multiplied by `decay`. Then `share` of it is added to the running average. Both arrays keep the labels
 * of the sparse rows, which lie outside the mask.
 */
export function shrinkWeights(
  descent: Descent,
  average: usize,
  first: usize,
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
  for (let at = first; at < end; at += 16) {
    const mask = v128.load(masks + at);
    const cells = v128.load(weights + at);
    const values = v128.and(cells, mask);
    const shrunk = f32x4.mul(f32x4.sub(values, f32x4.pmin(f32x4.pmax(values, negated), thresholds)), decays);
    v128.store(weights + at, v128.bitselect(shrunk, cells, mask));
    if (share === 0) continue;
    v128.store(
      average + at,
      v128.bitselect(multiplyAdd(v128.and(v128.load(average + at), mask), shares, shrunk), cells, mask),
    );
  }
}
