/**
 * Viterbi for MIRA, in CRF++'s own arithmetic: f64, with every sum in its order. MIRA's steps leave paths tied and
 * magnify any rounding, so that one other last bit soon gives another model.
 */
import { byteOffsetOf, DENSE } from "../lattice/rows";
import { loadSegment, Problem, Workspace, workspaceOf } from "./problem";

/** All are f64, so a row is twice the lattice's `rowBytes`. */
@unmanaged
export class PrecisePath {
  problem: Problem;
  /** Laid out like the weights. A sparse weight's second cell opens with the same u32 as there. */
  weights: usize;
  /** [token] rows: each label's own score, and δ. */
  scores: usize;
  deltas: usize;
  /** The matrix in use, and rows with bounds on the scores in each of its rows. */
  transitions: usize;
  highest: usize;
  lowest: usize;
}

// @inline
function cellAt(rows: usize, row: i32, column: i32, bytes: usize): usize {
  return rows + <usize>row * bytes + (column << 3);
}

// @inline
function addVector(target: usize, source: usize, factors: v128): void {
  v128.store(target, f64x2.add(v128.load(target), f64x2.mul(factors, v128.load(source))));
}

// @inline
function addRow(target: usize, source: usize, factor: f64, bytes: usize): void {
  const factors = f64x2.splat(factor);
  for (const end = target + bytes; target < end; target += 64, source += 64) {
    addVector(target, source, factors);
    addVector(target + 16, source + 16, factors);
    addVector(target + 32, source + 32, factors);
    addVector(target + 48, source + 48, factors);
  }
}

/** Reads each of a segment's rows in a loop that keeps many cache misses under way, which summing in order cannot. */
function touchRows(path: PrecisePath, workspace: Workspace, length: i32): void {
  const weights = path.weights;
  const end = workspace.references + (load<u32>(workspace.starts + (length << 2)) << 2);
  let touched = 0;
  for (let at = workspace.references; at < end; at += 4)
    touched |= load<i32>(weights + (byteOffsetOf(load<u32>(at)) << 1));
  store<i32>(path.highest, touched);
}

/** Adds a token's weights to `row`. */
function scoreToken(path: PrecisePath, workspace: Workspace, token: i32, row: usize, bytes: usize): void {
  const values = path.problem.values + workspace.valueOffset;
  const bounds = workspace.starts + (token << 2);
  const references = workspace.references;
  const allWeights = path.weights;
  for (let at = load<u32>(bounds) << 2, last = load<u32>(bounds, 4) << 2; at < last; at += 4) {
    const reference = load<u32>(references + at);
    const value: f64 = values ? load<f32>(values + at) : 1;
    let weights = allWeights + (byteOffsetOf(reference) << 1);
    if ((reference & 31) === DENSE) addRow(row, weights, value, bytes);
    else {
      for (const end = weights + ((reference & 31) << 4); weights < end; weights += 16) {
        const cell = row + (load<usize>(weights, 8) << 1);
        store<f64>(cell, load<f64>(cell) + value * load<f64>(weights));
      }
    }
  }
}

/** The matrix of the transitions into a token of the corpus. A lone one is read where it lies. */
function transitionsInto(path: PrecisePath, workspace: Workspace, token: i32, bytes: usize): usize {
  const lattice = workspace.lattice;
  const edges = path.problem.edges + <usize>token * lattice.edgeStep;
  if (lattice.edgeSlots === 1 && load<u32>(edges))
    return path.weights + (byteOffsetOf(load<u32>(edges)) << 1);
  memory.fill(path.transitions, 0, bytes * lattice.labelCount);
  for (let slot = 0; slot < lattice.edgeSlots; slot++) {
    const reference = load<u32>(edges + (slot << 2));
    if (reference)
      addRow(path.transitions, path.weights + (byteOffsetOf(reference) << 1), 1, bytes * lattice.labelCount);
  }
  return path.transitions;
}

/** The first label with the highest score in a row, whose padding this may change. */
function bestLabel(row: usize, labelCount: i32): i32 {
  if (labelCount & 1) store<f64>(row + (labelCount << 3), -Infinity);
  let highest = v128.load(row);
  for (let at = 16; at < labelCount << 3; at += 16) highest = f64x2.pmax(highest, v128.load(row + at));
  const most = max(f64x2.extract_lane(highest, 0), f64x2.extract_lane(highest, 1));
  let best = 0;
  while (load<f64>(row + (best << 3)) < most) best++;
  return best;
}

/** target[j] = max over i of (δ[i] + T[i][j]). A label whose highest transition cannot reach the best label's lowest is passed over. */
function extend(path: PrecisePath, target: usize, transitions: usize, labelCount: i32, bytes: usize): void {
  const deltas = target - bytes;
  const best = bestLabel(deltas, labelCount);
  const most = load<f64>(deltas + (best << 3));
  const bestRow = cellAt(transitions, best, 0, bytes);
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(target + at, f64x2.add(f64x2.splat(most), v128.load(bestRow + at)));
  const least = most + load<f64>(path.lowest + (best << 3));
  for (let from = 0; from < labelCount; from++) {
    if (load<f64>(deltas + (from << 3)) + load<f64>(path.highest + (from << 3)) <= least || from === best)
      continue;
    const delta = v128.load64_splat(deltas + (from << 3));
    const row = cellAt(transitions, from, 0, bytes);
    for (let at: usize = 0; at < bytes; at += 16)
      v128.store(target + at, f64x2.pmax(v128.load(target + at), f64x2.add(delta, v128.load(row + at))));
  }
}

function findBounds(path: PrecisePath, transitions: usize, labelCount: i32, bytes: usize): void {
  for (let from = 0; from < labelCount; from++) {
    let most = f64x2.splat(0);
    let least = most;
    for (let at = cellAt(transitions, from, 0, bytes), end = at + bytes; at < end; at += 16) {
      most = f64x2.pmax(most, v128.load(at));
      least = f64x2.pmin(least, v128.load(at));
    }
    store<f64>(path.highest + (from << 3), max(f64x2.extract_lane(most, 0), f64x2.extract_lane(most, 1)));
    store<f64>(path.lowest + (from << 3), min(f64x2.extract_lane(least, 0), f64x2.extract_lane(least, 1)));
  }
}

/** As predictSegment. */
export function predictPrecisely(
  path: PrecisePath,
  first: i32,
  length: i32,
  mustAgree: bool,
  labels: usize,
): void {
  const workspace = workspaceOf(path.problem, 0);
  const labelCount = workspace.lattice.labelCount;
  const bytes = workspace.lattice.rowBytes << 1;
  loadSegment(path.problem, workspace, first, length);
  touchRows(path, workspace, length);
  memory.fill(path.scores, 0, length * bytes);
  memory.fill(path.deltas, 0, bytes);
  for (let token = 0; token < length; token++) {
    const scores = cellAt(path.scores, token, 0, bytes);
    const deltas = cellAt(path.deltas, token, 0, bytes);
    scoreToken(path, workspace, token, scores, bytes);
    if (token > 0) {
      const transitions = transitionsInto(path, workspace, first + token, bytes);
      if (token === 1 || workspace.lattice.edgeStep) findBounds(path, transitions, labelCount, bytes);
      extend(path, deltas, transitions, labelCount, bytes);
    }
    addRow(deltas, scores, 1, bytes);
    const gold = mustAgree ? load<i32>(path.problem.gold + ((first + token) << 2)) : -1;
    for (let label = 0; gold >= 0 && label < labelCount; label++)
      if (label !== gold) store<f64>(deltas + (label << 3), -Infinity);
  }
  let column: usize = 0;
  let own: f64 = 0;
  for (let token = length - 1; token >= 0; token--) {
    const deltas = cellAt(path.deltas, token, 0, bytes);
    for (let at = deltas, end = deltas + (labelCount << 3); column && at < end; at += 8, column += bytes)
      store<f64>(at, load<f64>(at) + load<f64>(column) + own);
    const label = bestLabel(deltas, labelCount);
    store<i32>(labels + (token << 2), label);
    own = load<f64>(cellAt(path.scores, token, label, bytes));
    if (token > 0) column = transitionsInto(path, workspace, first + token, bytes) + (label << 3);
  }
}

/** The score of the path `gold` less that of `predicted`, in the segment that was last predicted. */
export function preciseMargin(
  path: PrecisePath,
  first: i32,
  length: i32,
  gold: usize,
  predicted: usize,
): f64 {
  const workspace = workspaceOf(path.problem, 0);
  const bytes = workspace.lattice.rowBytes << 1;
  let margin: f64 = 0;
  for (let token = 0; token < length; token++) {
    const transitions = token > 0 ? transitionsInto(path, workspace, first + token, bytes) : 0;
    for (let sign: f64 = 1; sign > -2; sign -= 2) {
      const label = (sign > 0 ? gold : predicted) + (token << 2);
      margin += sign * load<f64>(cellAt(path.scores, token, load<i32>(label), bytes));
      if (token > 0)
        margin += sign * load<f64>(cellAt(transitions, load<i32>(label - 4), load<i32>(label), bytes));
    }
  }
  return margin;
}
