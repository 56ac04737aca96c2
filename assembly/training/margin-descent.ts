/**
 * Stochastic descent for a CRF, aimed at accuracy on new text and not at the likelihood's minimum. It differs
 * from training/descent.ts in three ways:
 *
 *   margin   the gold label's score is lowered by a constant, so training goes on until it leads by that much
 *            (softmax-margin; Gimpel and Smith, 2010)
 *   dropout  each attribute of a token is hidden with some probability, so that none is relied on alone
 *   rates    a row's step is rate / √(1 + the squared residuals it has met), as in AdaGrad
 */
import { cellOf } from "../lattice/lattice";
import { byteOffsetOf } from "../lattice/rows";
import { addTo } from "../runtime/vector";
import { joinLists, Problem, workspaceOf } from "./problem";
import { scatterValuedItems } from "./scatter";
import { flushTransitions, refreshFactors, scoreSentence, sentenceLoss, TransitionTarget } from "./sentence";

/** What a squared residual of 1 adds to a row's history. */
const AGEING: f32 = 0.2;
/** A token with a smaller residual than this is applied only by chance, and scaled up to match. */
const SMALL_RESIDUAL: f32 = 0.05;

@unmanaged
export class MarginDescent {
  problem: Problem;
  /** u32, laid out like the weights: all ones where a weight exists. */
  mask: usize;
  /** f32, laid out like the weights. A row's first cell holds 1 + its squared residuals, or infinity to stay 0. */
  history: usize;
  /** f32 scratch, beside one sentence's references. */
  steps: usize;
  rate: f32;
  transitionRate: f32;
  margin: f32;
  dropout: f32;
  random: u32;
}

// @inline
function nextRandom(state: u32): u32 {
  return state * 1664525 + 1013904223;
}

function dropReferences(descent: MarginDescent, references: usize, count: i32): void {
  const threshold = <u32>(descent.dropout * 4294967296.0);
  let random = descent.random;
  for (const end = references + (count << 2); references < end; references += 4) {
    random = nextRandom(random);
    store<u32>(references, select<u32>(0, load<u32>(references), random < threshold));
  }
  descent.random = random;
}

/** Ages the rows of the token whose bounds are at `starts`, and sets their steps. */
function setSteps(descent: MarginDescent, references: usize, starts: usize, rate: f32, age: f32): void {
  for (let at = load<u32>(starts) << 2; at < load<u32>(starts, 4) << 2; at += 4) {
    const reference = load<u32>(references + at);
    if (reference === 0) continue;
    const history = descent.history + byteOffsetOf(reference);
    addTo(history, age);
    store<f32>(descent.steps + at, -rate / sqrt<f32>(load<f32>(history)));
  }
}

/** Steps over `count` sentences listed in `order`, updating the transitions once at the end. Gives their loss. */
export function descendWithMargin(descent: MarginDescent, order: usize, count: i32): f64 {
  const problem = descent.problem;
  const workspace = workspaceOf(problem, 0);
  const lattice = workspace.lattice;
  const references = workspace.references;
  let loss: f64 = 0;
  refreshFactors(problem, workspace);
  for (const end = order + (count << 2); order < end; order += 4) {
    const bounds = problem.sentenceStarts + (load<i32>(order) << 2);
    const first = load<i32>(bounds);
    const length = load<i32>(bounds, 4) - first;
    const gold = problem.gold + (first << 2);
    joinLists(problem, problem.lists, first, first + length, workspace.starts, references);
    dropReferences(descent, references, load<i32>(workspace.starts + (length << 2)));
    scoreSentence(problem, workspace, references, workspace.starts, first, length);
    for (let token = 0; token < length; token++) {
      const label = load<i32>(gold + (token << 2));
      if (label >= 0) addTo(cellOf(lattice, lattice.scores, token, label), -descent.margin);
    }
    // A sentence's steps are all taken from one point, so a very long one must take shorter steps.
    const share = min<f32>(1, 200 / <f32>length);
    loss += sentenceLoss(problem, workspace, first, length, TransitionTarget.WEIGHTS, 0);
    for (let token = 0; token < length; token++) {
      const residuals = cellOf(lattice, lattice.marginals, token, 0);
      const label = load<i32>(gold + (token << 2));
      if (label < 0) continue;
      const residual = abs(load<f32>(residuals + (label << 2)));
      const chance = min<f32>(1, residual / SMALL_RESIDUAL);
      descent.random = nextRandom(descent.random);
      if (!(<f32>(descent.random >> 8) < chance * 16777216) || chance < 0.0001) continue;
      const starts = workspace.starts + (token << 2);
      setSteps(
        descent,
        references,
        starts,
        (share * descent.rate) / chance,
        (AGEING * residual * residual) / chance,
      );
      const rows = workspace.rows;
      scatterValuedItems<f32>(
        rows,
        references,
        descent.steps,
        starts,
        1,
        residuals,
        rows.weights,
        descent.mask,
      );
    }
  }
  flushTransitions(workspace, 0, TransitionTarget.WEIGHTS, -descent.transitionRate);
  problem.version++;
  return loss;
}
