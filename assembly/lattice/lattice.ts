/**
 * A first-order lattice: scores in, paths and marginals out. It knows nothing of strings or features.
 *
 * A row holds one f32 per label, padded to a multiple of 8. A matrix is as many rows as a row has floats,
 * indexed [previous label][label]. A forbidden label or transition has the score -infinity.
 */
import { addScaled, transpose } from "../runtime/vector";

@unmanaged
export class Lattice {
  labelCount: i32;
  rowBytes: usize;
  /** [token] rows of label scores. */
  scores: usize;

  /** A row added to the first token's scores, and a matrix added to the transitions: 0, or -infinity. */
  startBarrier: usize;
  barrier: usize;
  /** Transitions are the sum of `edgeSlots` matrices, named by references into `weights` (see rows.ts). */
  weights: usize;
  edgeSlots: i32;
  /** u32 [token][edgeSlots], for the transition into each token. */
  edges: usize;
  /** The bytes from one token's references to the next's; 0 if the transitions are the same everywhere. */
  edgeStep: usize;

  /** The matrix in use, T, and its transpose. */
  transitions: usize;
  transposed: usize;

  /** For Viterbi: a matrix of bounds, a flag for each row of it that is filled, and one scratch row. */
  bounds: usize;
  boundsReady: usize;
  scratchRow: usize;

  /** For forward-backward: M = exp(T - shift), its transpose, and whether T is too wide for that form. */
  factors: usize;
  factorsTransposed: usize;
  shift: f32;
  isWide: i32;
  /** [token] rows. */
  forward: usize;
  backward: usize;
  marginals: usize;
  /** f32 [token] each. */
  shifts: usize;
  scales: usize;
  /** u64 [token][ceil(labels / 64)] a bit for each active label, or 0 if all of them are active. */
  activeBits: usize;
  /** ActiveLabel [token × labels] at most, and pointers to each token's first, [token + 1]. */
  activeLabels: usize;
  activeStarts: usize;
  /** Whether `forward` and `backward` hold logarithms. */
  isLogarithmic: i32;
}

// @inline
export function matrixBytes(lattice: Lattice): usize {
  return (lattice.rowBytes >> 2) * lattice.rowBytes;
}

// @inline
export function cellOf(lattice: Lattice, rows: usize, row: i32, column: i32): usize {
  return rows + <usize>row * lattice.rowBytes + ((<usize>column) << 2);
}

/** Sums the transition matrix into `token`. */
export function loadTransitions(lattice: Lattice, token: i32): void {
  const bytes = matrixBytes(lattice);
  memory.copy(lattice.transitions, lattice.barrier, bytes);
  for (let slot = 0; slot < lattice.edgeSlots; slot++) {
    const reference = load<u32>(lattice.edges + <usize>token * lattice.edgeStep + (slot << 2));
    if (reference !== 0) addScaled(lattice.transitions, lattice.weights + ((reference >> 5) << 2), 1, bytes);
  }
  transpose(lattice.transposed, lattice.transitions, lattice.rowBytes);
}

/** Forbids, for each of `count` tokens with a list of allowed labels, all the others. */
export function restrictLabels(
  lattice: Lattice,
  scores: usize,
  starts: usize,
  labels: usize,
  count: i32,
): void {
  const kept = lattice.scratchRow;
  for (; count > 0; count--, starts += 4, scores += lattice.rowBytes) {
    if (load<i32>(starts) === load<i32>(starts, 4)) continue;
    memory.copy(kept, scores, lattice.rowBytes);
    for (let at: usize = 0; at < lattice.rowBytes; at += 4) store<f32>(scores + at, -Infinity);
    for (let entry = load<i32>(starts); entry < load<i32>(starts, 4); entry++) {
      const at = load<usize>(labels + (entry << 2)) << 2;
      store<f32>(scores + at, load<f32>(kept + at));
    }
  }
}

/** The score of the path `labels`, i32 [length]. */
export function pathScore(lattice: Lattice, labels: usize, length: i32): f64 {
  let score: f64 = 0;
  let previous = 0;
  for (let token = 0; token < length; token++) {
    const label = load<i32>(labels + (token << 2));
    score += load<f32>(cellOf(lattice, lattice.scores, token, label));
    if (token > 0) {
      if (lattice.edgeStep) loadTransitions(lattice, token);
      score += load<f32>(cellOf(lattice, lattice.transitions, previous, label));
    }
    previous = label;
  }
  return score;
}
