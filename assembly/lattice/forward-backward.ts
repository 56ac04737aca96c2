/**
 * Scaled forward-backward. With e[t] = exp(score[t] - shift[t]), M = exp(T - shift) and s[t] = 1 / Σ α[t]:
 *
 *   α[t][j] = e[t][j] · s[t-1] · Σ_i α[t-1][i] · M[i][j]
 *   β[t][i] = s[t] · Σ_j M[i][j] · x[t+1][j],  where x[t] = e[t] · β[t] is what `backward` keeps
 *   p(y[t] = j) = α[t][j] · β[t][j]            p(y[t] = i, y[t+1] = j) = s[t] · α[t][i] · M[i][j] · x[t+1][j]
 */
import {
  addScaled,
  dot,
  exponentiate,
  horizontalMax,
  horizontalSum,
  multiplyAdd,
  transpose,
} from "../runtime/vector";
import { cellOf, Lattice, loadTransitions, matrixBytes } from "./lattice";
import { forwardBackwardInLogSpace } from "./log-space";

/** One active label at one token, in a pruned lattice (see training/pruned-lattice.ts). */
@unmanaged
export class ActiveLabel {
  /** The label's byte offset in a row, and its row's byte offset in a matrix. */
  column: usize;
  row: usize;
  /** α, and e until the backward pass turns it into x. */
  forward: f32;
  backward: f32;
}

export const ACTIVE_BYTES: usize = 16;

/** Transitions further apart than this, or a β above this, could outweigh a score that exp rounded to 0. */
const WIDEST_TRANSITIONS: f32 = 36;
export const LARGEST_BETA: f32 = 1e11;

/** Loads the transitions into `token` with their exponentials. */
export function loadFactors(lattice: Lattice, token: i32): void {
  loadTransitions(lattice, token);
  const bytes = matrixBytes(lattice);
  const forbidden = f32x4.splat(-Infinity);
  let highest = forbidden;
  let negatedLowest = forbidden;
  for (let at = lattice.transitions; at < lattice.transitions + bytes; at += 16) {
    const scores = v128.load(at);
    highest = f32x4.pmax(highest, scores);
    negatedLowest = f32x4.pmax(
      negatedLowest,
      v128.bitselect(f32x4.neg(scores), scores, f32x4.gt(scores, forbidden)),
    );
  }
  lattice.shift = f32x4.extract_lane(horizontalMax(highest), 0);
  if (!(lattice.shift + f32x4.extract_lane(horizontalMax(negatedLowest), 0) < WIDEST_TRANSITIONS))
    lattice.isWide = 1;
  else if (!lattice.edgeStep) lattice.isWide = 0;
  exponentiate(
    lattice.factors,
    lattice.transitions,
    changetype<usize>(lattice) + offsetof<Lattice>("shift"),
    1,
    bytes,
  );
  transpose(lattice.factorsTransposed, lattice.factors, lattice.rowBytes);
}

/** Forward: α = sum · e. Backward, where the sum is β: marginals = sum · α, and x = sum · e in place of e. */
// @inline
export function finish(sum: v128, forward: usize, backward: usize, marginals: usize, isForward: bool): void {
  if (isForward) {
    v128.store(forward, f32x4.mul(sum, v128.load(backward)));
  } else {
    v128.store(marginals, f32x4.mul(sum, v128.load(forward)));
    v128.store(backward, f32x4.mul(sum, v128.load(backward)));
  }
}

/** Sums, in registers, `vectors` (2, 4 or 6) vectors of the matrix's rows, weighted by their α or x. */
// @inline
function mixColumns(
  matrix: usize,
  active: usize,
  end: usize,
  scale: v128,
  forward: usize,
  backward: usize,
  marginals: usize,
  rowBytes: usize,
  isForward: bool,
  isPruned: bool,
  vectors: i32,
): void {
  let sum0 = f32x4.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  let sum4 = sum0;
  let sum5 = sum0;
  const field = isForward ? offsetof<ActiveLabel>("forward") : offsetof<ActiveLabel>("backward");
  for (let next = matrix; active < end; active += isPruned ? ACTIVE_BYTES : 4, next += rowBytes) {
    const row = isPruned ? matrix + changetype<ActiveLabel>(active).row : next;
    const weight = f32x4.mul(v128.load32_splat(isPruned ? active + field : active), scale);
    sum0 = multiplyAdd(sum0, weight, v128.load(row));
    sum1 = multiplyAdd(sum1, weight, v128.load(row, 16));
    if (vectors === 2) continue;
    sum2 = multiplyAdd(sum2, weight, v128.load(row, 32));
    sum3 = multiplyAdd(sum3, weight, v128.load(row, 48));
    if (vectors === 4) continue;
    sum4 = multiplyAdd(sum4, weight, v128.load(row, 64));
    sum5 = multiplyAdd(sum5, weight, v128.load(row, 80));
  }
  finish(sum0, forward, backward, marginals, isForward);
  finish(sum1, forward + 16, backward + 16, marginals + 16, isForward);
  if (vectors === 2) return;
  finish(sum2, forward + 32, backward + 32, marginals + 32, isForward);
  finish(sum3, forward + 48, backward + 48, marginals + 48, isForward);
  if (vectors === 4) return;
  finish(sum4, forward + 64, backward + 64, marginals + 64, isForward);
  finish(sum5, forward + 80, backward + 80, marginals + 80, isForward);
}

/** The weights from `first` to `end` are a row with one for every label or, if `isPruned`, active labels. */
// @inline
export function mixRows(
  matrix: usize,
  first: usize,
  end: usize,
  scale: f32,
  forward: usize,
  backward: usize,
  marginals: usize,
  rowBytes: usize,
  isForward: bool,
  isPruned: bool,
): void {
  const scales = f32x4.splat(scale);
  let left = rowBytes;
  for (; left >= 96; left -= 96, matrix += 96, forward += 96, backward += 96, marginals += 96) {
    mixColumns(matrix, first, end, scales, forward, backward, marginals, rowBytes, isForward, isPruned, 6);
  }
  if (left === 64)
    mixColumns(matrix, first, end, scales, forward, backward, marginals, rowBytes, isForward, isPruned, 4);
  else if (left)
    mixColumns(matrix, first, end, scales, forward, backward, marginals, rowBytes, isForward, isPruned, 2);
}

/** Takes each token's best score as its shift, and gives the sum of the shifts. */
function findShifts(lattice: Lattice, length: i32): f64 {
  const last = lattice.rowBytes - 32;
  // The padding's scores mean nothing, so its lanes are capped at -infinity.
  const labels = i32x4.splat(lattice.labelCount - <i32>(last >> 2));
  const lowCaps = v128.bitselect(
    f32x4.splat(Infinity),
    f32x4.splat(-Infinity),
    i32x4.lt_s(i32x4(0, 1, 2, 3), labels),
  );
  const highCaps = v128.bitselect(
    f32x4.splat(Infinity),
    f32x4.splat(-Infinity),
    i32x4.lt_s(i32x4(4, 5, 6, 7), labels),
  );
  let sum: f64 = 0;
  for (let token = 0; token < length; token++) {
    const row = cellOf(lattice, lattice.scores, token, 0);
    let most = f32x4.pmax(
      f32x4.pmin(v128.load(row + last), lowCaps),
      f32x4.pmin(v128.load(row + last, 16), highCaps),
    );
    for (let at: usize = 0; at < last; at += 16) most = f32x4.pmax(most, v128.load(row + at));
    const shift = max(f32x4.extract_lane(horizontalMax(most), 0), -f32.MAX_VALUE);
    store<f32>(lattice.shifts + (token << 2), shift);
    sum += shift;
  }
  return sum;
}

/** Σ ln s[t], with a logarithm only as often as the product would leave f64's range. */
export function sumLogScales(lattice: Lattice, length: i32): f64 {
  let logarithm: f64 = 0;
  let product: f64 = 1;
  for (let token = 0; token < length; token++) {
    product *= load<f32>(lattice.scales + (token << 2));
    if (product < 1e200 && product > 1e-200) continue;
    logarithm += Math.log(product);
    product = 1;
  }
  return logarithm + Math.log(product);
}

/** Fills α and the scales, and gives ln Z less the tokens' shifts. It is not finite if the scaling failed. */
function runForward(lattice: Lattice, length: i32): f64 {
  const rowBytes = lattice.rowBytes;
  const labelBytes = (<usize>lattice.labelCount) << 2;
  let forward = lattice.forward;
  let emissions = lattice.backward;
  let shifts: f64 = 0;
  memory.copy(forward, emissions, rowBytes);
  let scale: f32 = 1;
  for (let token = 0; token < length; token++, forward += rowBytes, emissions += rowBytes) {
    if (token > 0) {
      if (lattice.edgeStep) loadFactors(lattice, token);
      shifts += lattice.shift;
      const previous = forward - rowBytes;
      mixRows(
        lattice.factors,
        previous,
        previous + labelBytes,
        scale,
        forward,
        emissions,
        0,
        rowBytes,
        true,
        false,
      );
    }
    scale = 1 / sumOf(forward, rowBytes);
    store<f32>(lattice.scales + (token << 2), scale);
  }
  return shifts - sumLogScales(lattice, length);
}

/**
 * s[t], for the backward pass. Rounding makes β drift along a sentence, which shows in marginals that do not sum to
 * 1, so now and then that is divided out.
 */
// @inline
export function backwardScale(lattice: Lattice, token: i32, length: i32): f32 {
  const scale = load<f32>(lattice.scales + (token << 2));
  if (((length - token) & 63) !== 0) return scale;
  return scale / sumOf(cellOf(lattice, lattice.marginals, token + 1, 0), lattice.rowBytes);
}

/** Fills x and the marginals. False if β ran away. */
function runBackward(lattice: Lattice, length: i32): bool {
  const rowBytes = lattice.rowBytes;
  const labelBytes = (<usize>lattice.labelCount) << 2;
  for (let token = length - 1; token >= 0; token--) {
    const offset = <usize>token * rowBytes;
    const forward = lattice.forward + offset;
    const backward = lattice.backward + offset;
    const marginals = lattice.marginals + offset;
    const scale = backwardScale(lattice, token, length);
    if (!(scale < LARGEST_BETA)) return false;
    if (token === length - 1) {
      for (let at: usize = 0; at < rowBytes; at += 16)
        finish(f32x4.splat(scale), forward + at, backward + at, marginals + at, false);
      continue;
    }
    if (lattice.edgeStep) loadFactors(lattice, token + 1);
    const next = backward + rowBytes;
    // Where e was rounded to 0, β bounds the probability that was lost. As M ≤ 1, no β is above s · Σ x.
    const mayRunAway = !(scale * sumOf(next, rowBytes) < LARGEST_BETA);
    for (let at: usize = 0; mayRunAway && at < labelBytes; at += 4) {
      const beta = scale * dot(next, lattice.factors + (at >> 2) * rowBytes, rowBytes);
      if (load<f32>(backward + at) === 0 && !(beta < LARGEST_BETA)) return false;
    }
    mixRows(
      lattice.factorsTransposed,
      next,
      next + labelBytes,
      scale,
      forward,
      backward,
      marginals,
      rowBytes,
      false,
      false,
    );
  }
  return true;
}

// @inline
function sumOf(row: usize, bytes: usize): f32 {
  let sums = f32x4.splat(0);
  for (const end = row + bytes; row < end; row += 32)
    sums = f32x4.add(sums, f32x4.add(v128.load(row), v128.load(row, 16)));
  return horizontalSum(sums);
}

/** Readies a sentence, and says whether the scaled form may be tried on it. */
export function beginSentence(lattice: Lattice): bool {
  addScaled(cellOf(lattice, lattice.scores, 0, 0), lattice.startBarrier, 1, lattice.rowBytes);
  if (lattice.edgeStep) lattice.isWide = 0;
  lattice.isLogarithmic = 0;
  return !lattice.isWide;
}

/**
 * Fills the marginals of a sentence of at least one token, and gives ln Z: -infinity if there is no path.
 * Transitions that are the same everywhere must have been loaded with loadFactors.
 */
export function forwardBackward(lattice: Lattice, length: i32): f64 {
  if (beginSentence(lattice)) {
    const shifts = findShifts(lattice, length);
    exponentiate(lattice.backward, lattice.scores, lattice.shifts, length, lattice.rowBytes);
    const logNormaliser = shifts + runForward(lattice, length);
    if (isFinite(logNormaliser) && !lattice.isWide && runBackward(lattice, length)) return logNormaliser;
  }
  return forwardBackwardInLogSpace(lattice, length);
}
