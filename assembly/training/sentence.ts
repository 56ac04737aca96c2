/**
 * One sentence's loss, -ln p(labels | tokens), and its residuals: expected less observed labels and transitions.
 *
 * Taking the difference token by token keeps every sum small. Subtracting corpus totals in f32 would lose the
 * gradient in rounding. Where some tokens have no label, the observed side is itself an expectation, over the
 * paths that agree with the labels that there are.
 */
import { loadFactors } from "../lattice/forward-backward";
import { cellOf, matrixBytes, pathScore } from "../lattice/lattice";
import { byteOffsetOf, scoreItems, scoreValuedItems } from "../lattice/rows";
import { addScaled, addTo, laneBits } from "../runtime/vector";
import { Problem, Workspace } from "./problem";
import { sumPaths } from "./pruned-lattice";
import { toFixedPoint } from "./scatter";
import { addTransitionCounts, foldTransitionCounts } from "./transition-counts";

/** A longer sum of transition marginals in f32 would round the small ones away. */
const TOKENS_PER_SUM = 256;

/** Where transition residuals go, and the factor they take on the way. */
export enum TransitionTarget {
  NOWHERE,
  GRADIENT,
  WEIGHTS,
}

/** Reloads the shared transitions if the weights have changed since this thread last did. */
export function refreshFactors(problem: Problem, workspace: Workspace): void {
  if (workspace.version === problem.version || workspace.lattice.edgeStep) return;
  workspace.version = problem.version;
  loadFactors(workspace.lattice, 0);
}

/** Adds the transition residuals gathered so far to the matrices of the transition into `token`, and clears them. */
export function flushTransitions(
  workspace: Workspace,
  token: i32,
  target: TransitionTarget,
  factor: f32,
): void {
  const lattice = workspace.lattice;
  const residuals = workspace.counts.residuals;
  const bytes = matrixBytes(lattice);
  foldTransitionCounts(workspace.counts, lattice);
  for (let slot = 0; slot < lattice.edgeSlots; slot++) {
    const reference = load<u32>(lattice.edges + <usize>token * lattice.edgeStep + (slot << 2));
    if (reference === 0) continue;
    if (target === TransitionTarget.WEIGHTS) {
      addScaled(lattice.weights + byteOffsetOf(reference), residuals, factor, bytes);
      continue;
    }
    const gradient = workspace.gradient + byteOffsetOf(reference);
    for (let at: usize = 0; at < bytes; at += 16) {
      const amounts = toFixedPoint(f32x4.mul(v128.load(residuals + at), f32x4.splat(factor)));
      v128.store(gradient + at, i32x4.add(v128.load(gradient + at), amounts));
    }
  }
  memory.fill(residuals, 0, bytes);
}

/** Gathers `sign` times the lattice's transition marginals, less the transitions of `gold` unless that is 0. */
function gatherTransitions(
  workspace: Workspace,
  length: i32,
  sign: f32,
  gold: usize,
  target: TransitionTarget,
  factor: f32,
): void {
  if (target === TransitionTarget.NOWHERE) return;
  const lattice = workspace.lattice;
  const counts = workspace.counts;
  const step = lattice.edgeStep ? 1 : TOKENS_PER_SUM;
  for (let first = 1; first < length; first += step) {
    const end = min(length, first + step);
    for (let labels = gold + (first << 2); gold && labels < gold + (end << 2); labels += 4)
      addTo(cellOf(lattice, counts.residuals, load<i32>(labels - 4), load<i32>(labels)), -1);
    if (lattice.edgeStep) loadFactors(lattice, first);
    addTransitionCounts(counts, lattice, first, end, sign);
    if (end === first + step) flushTransitions(workspace, first, target, factor);
  }
}

// @inline
export function activeBitBytes(labelCount: i32): usize {
  return (<usize>((labelCount + 63) >> 6)) << 3;
}

/** Chooses the active labels for the next pass from the marginals. The gold label is always active. */
function chooseActiveLabels(problem: Problem, workspace: Workspace, first: i32, length: i32): void {
  const rowBytes = workspace.lattice.rowBytes;
  if (problem.joinAbove === 0) return;
  const step = activeBitBytes(workspace.lattice.labelCount);
  const joinAbove = f32x4.splat(problem.joinAbove);
  const stayAbove = f32x4.splat(problem.stayAbove);
  let bits = problem.activeBits + <usize>first * step;
  let row = workspace.lattice.marginals;
  for (let token = first; token < first + length; token++, bits += step) {
    for (let byte = bits, end = row + rowBytes; row < end; byte++, row += 32) {
      const low = v128.load(row);
      const high = v128.load(row, 16);
      const staying = <i32>load<u8>(byte) & laneBits(f32x4.gt(low, stayAbove), f32x4.gt(high, stayAbove));
      store<u8>(byte, staying | laneBits(f32x4.gt(low, joinAbove), f32x4.gt(high, joinAbove)));
    }
    const label = load<i32>(problem.gold + (token << 2));
    if (label >= 0) store<u8>(bits + (label >> 3), <i32>load<u8>(bits + (label >> 3)) | (1 << (label & 7)));
  }
}

/** Scores the `length` tokens from `first`, whose items begin at `starts`. `values` are beside the references. */
export function scoreTokens(
  problem: Problem,
  workspace: Workspace,
  references: usize,
  values: usize,
  starts: usize,
  first: i32,
  length: i32,
): void {
  const lattice = workspace.lattice;
  lattice.edges = problem.edges + <usize>first * lattice.edgeStep;
  if (values) scoreValuedItems(workspace.rows, references, values, starts, length, lattice.scores);
  else scoreItems(workspace.rows, references, starts, length, lattice.scores);
}

/** Scores the segment that is in the workspace. */
export function scoreSegment(problem: Problem, workspace: Workspace, first: i32, length: i32): void {
  const values = problem.values + workspace.valueOffset;
  scoreTokens(problem, workspace, workspace.references, values, workspace.starts, first, length);
}

function lossOfPartlyLabelled(
  problem: Problem,
  workspace: Workspace,
  first: i32,
  length: i32,
  target: TransitionTarget,
  factor: f32,
): f64 {
  const lattice = workspace.lattice;
  const residuals = workspace.residuals;
  const bytes = <usize>length * lattice.rowBytes;
  const everyPath = sumPaths(lattice, length);
  gatherTransitions(workspace, length, 1, 0, target, factor);
  memory.copy(residuals, lattice.marginals, bytes);
  for (let token = 0; token < length; token++) {
    const label = load<i32>(problem.gold + ((first + token) << 2));
    if (label < 0) continue;
    for (let other = 0; other < lattice.labelCount; other++) {
      if (other !== label) store<f32>(cellOf(lattice, lattice.scores, token, other), -Infinity);
    }
  }
  const agreeingPaths = sumPaths(lattice, length);
  gatherTransitions(workspace, length, -1, 0, target, factor);
  addScaled(residuals, lattice.marginals, -1, bytes);
  // A label that is likely on either side should be active.
  addScaled(lattice.marginals, lattice.marginals, 1, bytes);
  addScaled(lattice.marginals, residuals, 1, bytes);
  chooseActiveLabels(problem, workspace, first, length);
  memory.copy(lattice.marginals, residuals, bytes);
  return everyPath - agreeingPaths;
}

/** The loss of a sentence that has been scored. The lattice's marginals become its residuals. */
export function sentenceLoss(
  problem: Problem,
  workspace: Workspace,
  first: i32,
  length: i32,
  target: TransitionTarget,
  factor: f32,
): f64 {
  const lattice = workspace.lattice;
  const gold = problem.gold + (first << 2);
  lattice.activeBits = problem.isExact
    ? 0
    : problem.activeBits + <usize>first * activeBitBytes(lattice.labelCount);
  let signs = 0;
  for (let token = 0; token < length; token++) signs |= load<i32>(gold + (token << 2));
  if (signs < 0) return lossOfPartlyLabelled(problem, workspace, first, length, target, factor);

  const loss = sumPaths(lattice, length) - pathScore(lattice, gold, length);
  gatherTransitions(workspace, length, 1, gold, target, factor);
  chooseActiveLabels(problem, workspace, first, length);
  for (let token = 0; token < length; token++) {
    addTo(cellOf(lattice, lattice.marginals, token, load<i32>(gold + (token << 2))), -1);
  }
  return loss;
}
