/**
 * Expected transition counts. The transition marginal s · α[i] · M[i][j] · x[j] has the same M at every token, so
 * the outer products are summed first and multiplied by M once. An active label adds one row: to `fromActive` as the
 * earlier label, and to the transposed `intoActive` as the later one.
 */
import { ACTIVE_BYTES, ActiveLabel } from "../lattice/forward-backward";
import { cellOf, Lattice, matrixBytes } from "../lattice/lattice";
import { addScaled, addTo, multiplyAdd, transpose } from "../runtime/vector";
import { firstActive, hasOthers } from "./pruned-lattice";

/** Four matrices. */
@unmanaged
export class TransitionCounts {
  /** Expected less observed counts, complete after foldTransitionCounts. */
  residuals: usize;
  fromActive: usize;
  intoActive: usize;
  scratch: usize;
}

function addFromLogarithms(counts: TransitionCounts, lattice: Lattice, token: i32, sign: f32): void {
  for (let from = 0; from < lattice.labelCount; from++) {
    const forward = <f64>load<f32>(cellOf(lattice, lattice.forward, token - 1, from));
    for (let to = 0; to < lattice.labelCount; to++) {
      const transition = load<f32>(cellOf(lattice, lattice.transitions, from, to));
      const logarithm = forward + transition + load<f32>(cellOf(lattice, lattice.backward, token, to));
      addTo(cellOf(lattice, counts.residuals, from, to), sign * Mathf.exp(<f32>min(logarithm, 0)));
    }
  }
}

// @inline
function addVectors(target: usize, factors: v128, low: v128, high: v128): void {
  v128.store(target, multiplyAdd(v128.load(target), factors, low));
  v128.store(target, multiplyAdd(v128.load(target, 16), factors, high), 16);
}

/** Where every label is active, the sum over tokens is a matrix product, so each row is summed in registers. */
function addWithAllActive(counts: TransitionCounts, lattice: Lattice, first: i32, end: i32, sign: f32): void {
  const rowBytes = lattice.rowBytes;
  const signs = f32x4.splat(sign);
  const firstScale = lattice.scales + ((first - 1) << 2);
  const lastScale = lattice.scales + ((end - 1) << 2);
  for (let label = 0; label < lattice.labelCount; label++) {
    // Three pairs of vectors at a time. The last may reach past the row, and is then not stored.
    for (let at: usize = 0; at < rowBytes; at += 96) {
      let sum0 = f32x4.splat(0);
      let sum1 = sum0;
      let sum2 = sum0;
      let sum3 = sum0;
      let sum4 = sum0;
      let sum5 = sum0;
      let alpha = cellOf(lattice, lattice.forward, first - 1, label);
      let row = cellOf(lattice, lattice.backward, first, 0) + at;
      for (let scale = firstScale; scale < lastScale; scale += 4, alpha += rowBytes, row += rowBytes) {
        const weight = f32x4.mul(v128.load32_splat(alpha), v128.load32_splat(scale));
        sum0 = multiplyAdd(sum0, weight, v128.load(row));
        sum1 = multiplyAdd(sum1, weight, v128.load(row, 16));
        sum2 = multiplyAdd(sum2, weight, v128.load(row, 32));
        sum3 = multiplyAdd(sum3, weight, v128.load(row, 48));
        sum4 = multiplyAdd(sum4, weight, v128.load(row, 64));
        sum5 = multiplyAdd(sum5, weight, v128.load(row, 80));
      }
      const target = cellOf(lattice, counts.fromActive, label, 0) + at;
      addVectors(target, signs, sum0, sum1);
      if (at + 32 < rowBytes) addVectors(target + 32, signs, sum2, sum3);
      if (at + 64 < rowBytes) addVectors(target + 64, signs, sum4, sum5);
    }
  }
}

/** Adds `sign` times the marginals of the transitions into the tokens from `first` (1 or more) to `end`. */
export function addTransitionCounts(
  counts: TransitionCounts,
  lattice: Lattice,
  first: i32,
  end: i32,
  sign: f32,
): void {
  const rowBytes = lattice.rowBytes;
  if (!lattice.activeBits && !lattice.isLogarithmic) {
    addWithAllActive(counts, lattice, first, end, sign);
    return;
  }
  for (let token = first; token < end; token++) {
    if (lattice.isLogarithmic) {
      addFromLogarithms(counts, lattice, token, sign);
      continue;
    }
    const scale = sign * load<f32>(lattice.scales + ((token - 1) << 2));
    const earlier = firstActive(lattice, token - 1);
    const later = firstActive(lattice, token);
    const backward = cellOf(lattice, lattice.backward, token, 0);
    for (let at = earlier; at < later; at += ACTIVE_BYTES) {
      const active = changetype<ActiveLabel>(at);
      addScaled(counts.fromActive + active.row, backward, scale * active.forward, rowBytes);
    }
    if (!hasOthers(lattice, earlier, later)) continue;
    const others = cellOf(lattice, lattice.forward, token - 1, 0);
    for (let at = later, last = firstActive(lattice, token + 1); at < last; at += ACTIVE_BYTES) {
      const active = changetype<ActiveLabel>(at);
      addScaled(counts.intoActive + active.row, others, scale * active.backward, rowBytes);
    }
  }
}

/** Moves the summed outer products into the residuals. Call it before M changes. */
export function foldTransitionCounts(counts: TransitionCounts, lattice: Lattice): void {
  const bytes = matrixBytes(lattice);
  transpose(counts.scratch, counts.intoActive, lattice.rowBytes);
  for (let at: usize = 0; at < bytes; at += 16) {
    const products = f32x4.add(v128.load(counts.fromActive + at), v128.load(counts.scratch + at));
    v128.store(
      counts.residuals + at,
      multiplyAdd(v128.load(counts.residuals + at), products, v128.load(lattice.factors + at)),
    );
  }
  memory.fill(counts.fromActive, 0, bytes);
  memory.fill(counts.intoActive, 0, bytes);
}
