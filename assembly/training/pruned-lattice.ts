/**
 * Forward-backward (see lattice/forward-backward.ts) with a few active labels at each token. The sums cover exactly
 * the paths that never take two other labels in a row, and cost (active labels × labels) in place of labels². What
 * is left out is a product of two small probabilities.
 */
import {
  ACTIVE_BYTES,
  ActiveLabel,
  backwardScale,
  beginSentence,
  finish,
  forwardBackward,
  LARGEST_BETA,
  loadFactors,
  mixRows,
  sumLogScales,
} from "../lattice/forward-backward";
import { Lattice } from "../lattice/lattice";
import { forwardBackwardInLogSpace } from "../lattice/log-space";
import { dot, exponentiate } from "../runtime/vector";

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
    for (let group = 0; group < labelCount; group += 64, bits += 8) {
      let word = load<u64>(bits) & (<u64>-1 >> <u64>max(0, group + 64 - labelCount));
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

/** Fills α and the scales, and gives ln Z less the tokens' shifts. It is not finite if the scaling failed. */
function runForward(lattice: Lattice, length: i32): f64 {
  const rowBytes = lattice.rowBytes;
  let forward = lattice.forward;
  let emissions = lattice.backward;
  let shifts: f64 = 0;
  let scale: f32 = 1;
  let previous = lattice.activeLabels;
  let first = previous;
  memory.copy(forward, emissions, rowBytes);
  for (let token = 0; token < length; token++, forward += rowBytes, emissions += rowBytes) {
    const end = firstActive(lattice, token + 1);
    if (token > 0) {
      if (lattice.edgeStep) loadFactors(lattice, token);
      shifts += lattice.shift;
      mixRows(lattice.factors, previous, first, scale, forward, emissions, 0, rowBytes, true, true);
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
    previous = first;
    first = end;
  }
  return shifts - sumLogScales(lattice, length);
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
    const scale = backwardScale(lattice, token, length);
    const next = firstActive(lattice, token + 1);
    let precedesOthers = false;
    if (token === length - 1) {
      for (let at: usize = 0; at < rowBytes; at += 16) {
        finish(f32x4.splat(scale), forward + at, backward + at, marginals + at, false);
      }
    } else {
      if (lattice.edgeStep) loadFactors(lattice, token + 1);
      const end = firstActive(lattice, token + 2);
      mixRows(
        lattice.factorsTransposed,
        next,
        end,
        scale,
        forward,
        backward,
        marginals,
        rowBytes,
        false,
        true,
      );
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

/** As forwardBackward, over the lattice's active labels if it names any. */
export function sumPaths(lattice: Lattice, length: i32): f64 {
  if (!lattice.activeBits) return forwardBackward(lattice, length);
  if (beginSentence(lattice)) {
    const shifts = listActiveLabels(lattice, length);
    exponentiate(lattice.backward, lattice.scores, lattice.shifts, length, lattice.rowBytes);
    const logNormaliser = shifts + runForward(lattice, length);
    if (isFinite(logNormaliser) && !lattice.isWide && runBackward(lattice, length)) return logNormaliser;
  }
  return forwardBackwardInLogSpace(lattice, length);
}
