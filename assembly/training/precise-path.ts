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
  /** Laid out like the weights. */
  weights: usize;
  /** [token] rows: each label's own score, and δ. */
  scores: usize;
  deltas: usize;
  /** The matrix in use, and a row with the highest score in each of its rows. */
  transitions: usize;
  highest: usize;
}

// @inline
function cellAt(rows: usize, row: i32, column: i32, bytes: usize): usize {
  return rows + <usize>row * bytes + (column << 3);
}

// @inline
function addRow(target: usize, source: usize, factor: f64, bytes: usize): void {
  const factors = f64x2.splat(factor);
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(target + at, f64x2.add(v128.load(target + at), f64x2.mul(factors, v128.load(source + at))));
}

function scoreToken(path: PrecisePath, workspace: Workspace, token: i32, row: usize, bytes: usize): void {
  const values = path.problem.values + workspace.valueOffset;
  const bounds = workspace.starts + (token << 2);
  memory.fill(row, 0, bytes);
  for (let at = load<u32>(bounds) << 2; at < load<u32>(bounds, 4) << 2; at += 4) {
    const reference = load<u32>(workspace.references + at);
    const value: f64 = values ? load<f32>(values + at) : 1;
    const offset = byteOffsetOf(reference);
    if ((reference & 31) === DENSE) addRow(row, path.weights + (offset << 1), value, bytes);
    else {
      for (let entry = offset; entry < offset + ((reference & 31) << 3); entry += 8) {
        const cell = row + (load<usize>(workspace.rows.weights + entry, 4) << 1);
        store<f64>(cell, load<f64>(cell) + value * load<f64>(path.weights + (entry << 1)));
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

/** The first label with the highest (δ + its cell of `column`) + `own`. */
function bestLabel(deltas: usize, column: usize, own: f64, labelCount: i32, bytes: usize): i32 {
  let best = 0;
  let most: f64 = -Infinity;
  for (let label = 0; label < labelCount; label++) {
    const score =
      load<f64>(deltas + (label << 3)) + (column ? load<f64>(cellAt(column, label, 0, bytes)) : 0) + own;
    best = select<i32>(label, best, score > most);
    most = select<f64>(score, most, score > most);
  }
  return best;
}

/** target[j] = max over i of (δ[i] + T[i][j]). A label whose highest transition cannot reach the best label's lowest is passed over. */
function extend(path: PrecisePath, target: usize, transitions: usize, labelCount: i32, bytes: usize): void {
  const deltas = target - bytes;
  const best = bestLabel(deltas, 0, 0, labelCount, bytes);
  let least: f64 = Infinity;
  for (let label = 0; label < labelCount; label++) {
    const score = load<f64>(deltas + (best << 3)) + load<f64>(cellAt(transitions, best, label, bytes));
    store<f64>(target + (label << 3), score);
    least = select<f64>(score, least, score < least);
  }
  for (let from = 0; from < labelCount; from++) {
    if (load<f64>(deltas + (from << 3)) + load<f64>(path.highest + (from << 3)) <= least) continue;
    const delta = v128.load64_splat(deltas + (from << 3));
    const row = cellAt(transitions, from, 0, bytes);
    for (let at: usize = 0; at < bytes; at += 16)
      v128.store(target + at, f64x2.pmax(v128.load(target + at), f64x2.add(delta, v128.load(row + at))));
  }
}

function findHighest(path: PrecisePath, transitions: usize, labelCount: i32, bytes: usize): void {
  for (let from = 0; from < labelCount; from++) {
    let most = f64x2.splat(0);
    for (let at: usize = 0; at < bytes; at += 16)
      most = f64x2.pmax(most, v128.load(cellAt(transitions, from, 0, bytes) + at));
    store<f64>(path.highest + (from << 3), max(f64x2.extract_lane(most, 0), f64x2.extract_lane(most, 1)));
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
  memory.fill(path.deltas, 0, bytes);
  for (let token = 0; token < length; token++) {
    const scores = cellAt(path.scores, token, 0, bytes);
    const deltas = cellAt(path.deltas, token, 0, bytes);
    scoreToken(path, workspace, token, scores, bytes);
    if (token > 0) {
      const transitions = transitionsInto(path, workspace, first + token, bytes);
      if (token === 1 || workspace.lattice.edgeStep) findHighest(path, transitions, labelCount, bytes);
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
    const label = bestLabel(cellAt(path.deltas, token, 0, bytes), column, own, labelCount, bytes);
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
