/**
 * Viterbi on f64 weights, for MIRA. Its steps leave many paths with scores that are equal in exact arithmetic, and
 * which of those is taken changes every later step. CRF++ takes the lowest label. In f32, rounding would choose.
 */
import { byteOffsetOf, DENSE } from "../lattice/rows";
import { loadSegment, Problem, Workspace, workspaceOf } from "./problem";

/** Scores that differ by less than this share are equal but for rounding. */
const TIE: f64 = 1e-11;

/** All are f64, so a row is twice the lattice's `rowBytes`. */
@unmanaged
export class PrecisePath {
  problem: Problem;
  /** Laid out like the weights. */
  weights: usize;
  /** [token] rows of δ, and the matrix in use. */
  scores: usize;
  transitions: usize;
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
  if (lattice.edgeSlots === 1 && load<u32>(edges)) return path.weights + (byteOffsetOf(load<u32>(edges)) << 1);
  memory.fill(path.transitions, 0, bytes * lattice.labelCount);
  for (let slot = 0; slot < lattice.edgeSlots; slot++) {
    const reference = load<u32>(edges + (slot << 2));
    if (reference)
      addRow(path.transitions, path.weights + (byteOffsetOf(reference) << 1), 1, bytes * lattice.labelCount);
  }
  return path.transitions;
}

function lowestOfBest(row: usize, labelCount: i32): i32 {
  let best: f64 = -Infinity;
  for (let label = 0; label < labelCount; label++) best = max(best, load<f64>(row + (label << 3)));
  let lowest = 0;
  while (load<f64>(row + (lowest << 3)) < best - TIE * (1 + abs(best))) lowest++;
  return lowest;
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
  let row = path.scores;
  for (let token = 0; token < length; token++, row += bytes) {
    scoreToken(path, workspace, token, row, bytes);
    const gold = mustAgree ? load<i32>(path.problem.gold + ((first + token) << 2)) : -1;
    for (let label = 0; gold >= 0 && label < labelCount; label++)
      if (label !== gold) store<f64>(row + (label << 3), -Infinity);
    if (token === 0) continue;
    const transitions = transitionsInto(path, workspace, first + token, bytes);
    for (let at: usize = 0; at < bytes; at += 32) {
      let low = f64x2.splat(-Infinity);
      let high = low;
      for (
        let from = row - bytes, cell = transitions + at;
        from < row - bytes + (labelCount << 3);
        from += 8, cell += bytes
      ) {
        low = f64x2.pmax(low, f64x2.add(v128.load64_splat(from), v128.load(cell)));
        high = f64x2.pmax(high, f64x2.add(v128.load64_splat(from), v128.load(cell, 16)));
      }
      v128.store(row + at, f64x2.add(v128.load(row + at), low));
      v128.store(row + at, f64x2.add(v128.load(row + at, 16), high), 16);
    }
  }
  // Each label is chosen from δ plus the transitions into the one after it.
  for (let token = length - 1; token >= 0; token--) {
    row -= bytes;
    const label = lowestOfBest(row, labelCount);
    store<i32>(labels + (token << 2), label);
    if (token === 0) break;
    const column = transitionsInto(path, workspace, first + token, bytes) + (label << 3);
    for (let from: usize = 0; from < <usize>labelCount; from++) {
      const cell = row - bytes + (from << 3);
      store<f64>(cell, load<f64>(cell) + load<f64>(column + from * bytes));
    }
  }
}
