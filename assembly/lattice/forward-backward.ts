/**
 * Scaled forward-backward. With e[t] = exp(score[t] - shift[t]), M = exp(T - shift) and s[t] = 1 / Σ α[t]:
 *
 *   α[t][j] = e[t][j] · s[t-1] · Σ_i α[t-1][i] · M[i][j]
 *   β[t][i] = s[t] · Σ_j M[i][j] · x[t+1][j],  where x[t] = e[t] · β[t] is what `backward` keeps
 *   p(y[t] = j) = α[t][j] · β[t][j]            p(y[t] = i, y[t+1] = j) = s[t] · α[t][i] · M[i][j] · x[t+1][j]
 *
 * Training may name a few active labels at each token. The sums then cover exactly the paths that never take
 * two other labels in a row, and cost (active labels × labels) in place of labels². What is left out is a product of
 * two small probabilities. When every label is active, the result is exact.
 */
import { addScaled, dot, exponentiate, horizontalMax, multiplyAdd, transpose } from "../runtime/vector";
import { cellOf, Lattice, loadTransitions, matrixBytes } from "./lattice";
import { forwardBackwardInLogSpace } from "./log-space";

/** One active label at one token. */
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
const LARGEST_BETA: f32 = 1e11;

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

// @inline
export function firstActive(lattice: Lattice, token: i32): usize {
  return load<usize>(lattice.activeStarts + (token << 2));
}

/** Whether some label is not active, among the active labels from `first` to `end`. */
// @inline
export function hasOthers(lattice: Lattice, first: usize, end: usize): bool {
  return end - first < <usize>lattice.labelCount * ACTIVE_BYTES;
}

/** Lists each token's active labels, and takes their best score as its shift. Gives the sum of the shifts. */
function listActiveLabels(lattice: Lattice, length: i32): f64 {
  const rowBytes = lattice.rowBytes;
  const labelCount = lattice.labelCount;
  let next = lattice.activeLabels;
  let bits = lattice.activeBits;
  let scores = lattice.scores;
  let sum: f64 = 0;
  store<usize>(lattice.activeStarts, next);
  for (let token = 0; token < length; token++, scores += rowBytes) {
    let most = f32x4.splat(-f32.MAX_VALUE);
    for (let group = 0; group < labelCount; group += 64) {
      let word = <u64>-1 >> <u64>max(0, group + 64 - labelCount);
      if (bits) {
        word &= load<u64>(bits);
        bits += 8;
      }
      for (; word; word &= word - 1, next += ACTIVE_BYTES) {
        const label = <usize>group + <usize>ctz(word);
        changetype<ActiveLabel>(next).column = label << 2;
        changetype<ActiveLabel>(next).row = label * rowBytes;
        most = f32x4.pmax(most, v128.load32_zero(scores + (label << 2)));
      }
    }
    store<usize>(lattice.activeStarts + (token << 2), next, 4);
    store<f32>(lattice.shifts + (token << 2), f32x4.extract_lane(most, 0));
    sum += f32x4.extract_lane(most, 0);
  }
  return sum;
}

/** Forward: α = sum · e. Backward, where the sum is β: marginals = sum · α, and x = sum · e in place of e. */
// @inline
function finish(sum: v128, forward: usize, backward: usize, marginals: usize, isForward: bool): void {
  if (isForward) {
    v128.store(forward, f32x4.mul(sum, v128.load(backward)));
  } else {
    v128.store(marginals, f32x4.mul(sum, v128.load(forward)));
    v128.store(backward, f32x4.mul(sum, v128.load(backward)));
  }
}

/** Sums, in registers, `vectors` (2, 4 or 6) vectors of the active labels' matrix rows, weighted by their α or x. */
// @inline
function mixColumns(
  matrix: usize,
  active: usize,
  end: usize,
  scale: v128,
  forward: usize,
  backward: usize,
  marginals: usize,
  isForward: bool,
  vectors: i32,
): void {
  let sum0 = f32x4.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  let sum4 = sum0;
  let sum5 = sum0;
  for (; active < end; active += ACTIVE_BYTES) {
    const row = matrix + changetype<ActiveLabel>(active).row;
    const field = isForward ? offsetof<ActiveLabel>("forward") : offsetof<ActiveLabel>("backward");
    const weight = f32x4.mul(v128.load32_splat(active + field), scale);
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

// @inline
function mixRows(
  matrix: usize,
  first: usize,
  end: usize,
  scale: f32,
  forward: usize,
  backward: usize,
  marginals: usize,
  rowBytes: usize,
  isForward: bool,
): void {
  const scales = f32x4.splat(scale);
  for (; rowBytes >= 96; rowBytes -= 96, matrix += 96, forward += 96, backward += 96, marginals += 96) {
    mixColumns(matrix, first, end, scales, forward, backward, marginals, isForward, 6);
  }
  if (rowBytes === 64) mixColumns(matrix, first, end, scales, forward, backward, marginals, isForward, 4);
  else if (rowBytes) mixColumns(matrix, first, end, scales, forward, backward, marginals, isForward, 2);
}

/** Fills α and the scales, and gives ln Z less the tokens' shifts. It is not finite if the scaling failed. */
function runForward(lattice: Lattice, length: i32): f64 {
  const rowBytes = lattice.rowBytes;
  let forward = lattice.forward;
  let emissions = lattice.backward;
  let logarithm: f64 = 0;
  let product: f64 = 1;
  let scale: f32 = 1;
  let previous = lattice.activeLabels;
  let first = previous;
  memory.copy(forward, emissions, rowBytes);
  for (let token = 0; token < length; token++, forward += rowBytes, emissions += rowBytes) {
    const end = firstActive(lattice, token + 1);
    if (token > 0) {
      if (lattice.edgeStep) loadFactors(lattice, token);
      logarithm += lattice.shift;
      mixRows(lattice.factors, previous, first, scale, forward, emissions, 0, rowBytes, true);
    }
    const followsOthers = token > 0 && hasOthers(lattice, previous, first);
    let total: f32 = 0;
    for (let at = first; at < end; at += ACTIVE_BYTES) {
      const active = changetype<ActiveLabel>(at);
      active.backward = load<f32>(emissions + active.column);
      const alpha = followsOthers
        ? active.backward * scale * dot(forward - rowBytes, lattice.factorsTransposed + active.row, rowBytes)
        : load<f32>(forward + active.column);
      store<f32>(forward + active.column, alpha);
      active.forward = alpha;
      total += alpha;
    }
    if (token === length - 1) {
      total = 0;
      for (let at: usize = 0; at < rowBytes; at += 4) total += load<f32>(forward + at);
    }
    scale = 1 / total;
    store<f32>(lattice.scales + (token << 2), scale);
    product *= scale;
    if (!(product < 1e200 && product > 1e-200)) {
      logarithm -= Math.log(product);
      product = 1;
    }
    previous = first;
    first = end;
  }
  return logarithm - Math.log(product);
}

/** Fills x and the marginals, and leaves in `forward` only the labels that are not active. False if β ran away. */
function runBackward(lattice: Lattice, length: i32): bool {
  const rowBytes = lattice.rowBytes;
  let isSound = true;
  for (let token = length - 1; token >= 0; token--) {
    const offset = <usize>token * rowBytes;
    const forward = lattice.forward + offset;
    const backward = lattice.backward + offset;
    const marginals = lattice.marginals + offset;
    const scale = load<f32>(lattice.scales + (token << 2));
    const next = firstActive(lattice, token + 1);
    let precedesOthers = false;
    if (token === length - 1) {
      for (let at: usize = 0; at < rowBytes; at += 16) {
        finish(f32x4.splat(scale), forward + at, backward + at, marginals + at, false);
      }
    } else {
      if (lattice.edgeStep) loadFactors(lattice, token + 1);
      const end = firstActive(lattice, token + 2);
      mixRows(lattice.factorsTransposed, next, end, scale, forward, backward, marginals, rowBytes, false);
      precedesOthers = hasOthers(lattice, next, end);
    }
    if (!(scale < LARGEST_BETA)) isSound = false;
    for (let at = firstActive(lattice, token); at < next; at += ACTIVE_BYTES) {
      const active = changetype<ActiveLabel>(at);
      // Where e was rounded to 0, β bounds the probability that was lost.
      if (precedesOthers || (active.backward === 0 && token < length - 1)) {
        const beta = scale * dot(backward + rowBytes, lattice.factors + active.row, rowBytes);
        if (!(beta < LARGEST_BETA)) isSound = false;
        store<f32>(backward + active.column, beta * active.backward);
        store<f32>(marginals + active.column, beta * active.forward);
      }
      active.backward = load<f32>(backward + active.column);
      store<f32>(forward + active.column, 0);
    }
  }
  return isSound;
}

/**
 * Fills the marginals of a sentence of at least one token, and gives ln Z: -infinity if there is no path.
 * Transitions that are the same everywhere must have been loaded with loadFactors.
 */
export function forwardBackward(lattice: Lattice, length: i32): f64 {
  addScaled(cellOf(lattice, lattice.scores, 0, 0), lattice.startBarrier, 1, lattice.rowBytes);
  if (lattice.edgeStep) lattice.isWide = 0;
  lattice.isLogarithmic = 0;
  if (!lattice.isWide) {
    const shifts = listActiveLabels(lattice, length);
    exponentiate(lattice.backward, lattice.scores, lattice.shifts, length, lattice.rowBytes);
    const logNormaliser = shifts + runForward(lattice, length);
    if (isFinite(logNormaliser) && !lattice.isWide && runBackward(lattice, length)) return logNormaliser;
  }
  lattice.isLogarithmic = 1;
  return forwardBackwardInLogSpace(lattice, length);
}
