/**
 * Exact Viterbi with pruning: δ[t][j] = score[t][j] + max over i of (δ[t-1][i] + T[i][j]).
 *
 * Let b be the best label at t-1, and D[b][i] = max over j of (T[i][j] - T[b][j]). A label i with
 * δ[i] + D[b][i] < δ[b] loses to b whatever follows, so only the few others are extended. δ replaces the
 * scores, each row less the previous row's maximum, so long sentences lose no precision. There are no back
 * pointers: the one predecessor that matters is found again on the way back. Ties go to the lowest label.
 */
import { horizontalMax, indexOfValue, laneBits } from "../runtime/vector";
import { cellOf, Lattice, loadTransitions } from "./lattice";

/** Fills D[best], a little too high so that rounding cannot prune a tie. `best` itself needs no bound. */
function fillBounds(lattice: Lattice, best: i32): void {
  const bestRow = cellOf(lattice, lattice.transitions, best, 0);
  for (let other = 0; other < <i32>(lattice.rowBytes >> 2); other++) {
    const otherRow = cellOf(lattice, lattice.transitions, other, 0);
    let most = f32x4.splat(-Infinity);
    for (let at: usize = 0; at < lattice.rowBytes; at += 16) {
      // Where both transitions are forbidden the difference is NaN, which pmax passes over.
      most = f32x4.pmax(most, f32x4.sub(v128.load(otherRow + at), v128.load(bestRow + at)));
    }
    const bound = f32x4.extract_lane(horizontalMax(most), 0);
    const padded = bound * select<f32>(1.0001, 0.9999, bound > 0) + 0.0001;
    store<f32>(cellOf(lattice, lattice.bounds, best, other), other === best ? -Infinity : padded);
  }
  // Transitions that depend on the input have new bounds at every token.
  store<u8>(lattice.boundsReady + best, <u8>(lattice.edgeStep === 0));
}

/** target = first + second, giving the maximum in every lane. */
// @inline
function addRows(target: usize, first: usize, second: usize, rowBytes: usize): v128 {
  let most = f32x4.add(v128.load(first), v128.load(second));
  for (let at: usize = 0; at < rowBytes; at += 32) {
    const low = f32x4.add(v128.load(first + at), v128.load(second + at));
    const high = f32x4.add(v128.load(first + at, 16), v128.load(second + at, 16));
    v128.store(target + at, low);
    v128.store(target + at, high, 16);
    most = f32x4.pmax(most, f32x4.pmax(low, high));
  }
  return horizontalMax(most);
}

/** target = max(current, lag + row) */
// @inline
function raiseRow(target: usize, current: usize, row: usize, lag: v128, rowBytes: usize): void {
  for (let at: usize = 0; at < rowBytes; at += 32) {
    v128.store(target + at, f32x4.pmax(v128.load(current + at), f32x4.add(lag, v128.load(row + at))));
    v128.store(
      target + at,
      f32x4.pmax(v128.load(current + at, 16), f32x4.add(lag, v128.load(row + at, 16))),
      16,
    );
  }
}

/** Writes the best path to `path`, i32 [length]. False if the constraints leave no path. */
export function viterbi(lattice: Lattice, length: i32, path: usize): bool {
  if (length === 0) return true;
  const rowBytes = lattice.rowBytes;
  const transitions = lattice.transitions;
  const scratch = lattice.scratchRow;
  let row = lattice.scores;
  let most = addRows(row, row, lattice.startBarrier, rowBytes);
  let best = indexOfValue(row, most, rowBytes);

  // path[t] is first the best label at t, complemented if others were extended too.
  for (let token = 1; token < length; token++, row += rowBytes) {
    if (lattice.edgeStep) loadTransitions(lattice, token);
    if (!load<u8>(lattice.boundsReady + best)) fillBounds(lattice, best);
    const bounds = lattice.bounds + <usize>best * rowBytes;
    let incoming = transitions + <usize>best * rowBytes;
    for (let group: usize = 0; group < rowBytes; group += 256) {
      let rivals: u64 = 0;
      for (let at = min(rowBytes, group + 256); at > group; ) {
        at -= 32;
        const low = f32x4.ge(f32x4.add(v128.load(row + at), v128.load(bounds + at)), most);
        const high = f32x4.ge(f32x4.add(v128.load(row + at, 16), v128.load(bounds + at, 16)), most);
        rivals = (rivals << 8) | <u64>laneBits(low, high);
      }
      for (; rivals; rivals &= rivals - 1) {
        const at = group + ((<usize>ctz(rivals)) << 2);
        const lag = f32x4.sub(v128.load32_splat(row + at), most);
        raiseRow(scratch, incoming, transitions + (at >> 2) * rowBytes, lag, rowBytes);
        incoming = scratch;
      }
    }
    store<i32>(path + ((token - 1) << 2), select<i32>(~best, best, incoming === scratch));
    if (!(f32x4.extract_lane(most, 0) > -Infinity)) return false;
    most = addRows(row + rowBytes, row + rowBytes, incoming, rowBytes);
    best = indexOfValue(row + rowBytes, most, rowBytes);
  }
  if (!(f32x4.extract_lane(most, 0) > -Infinity)) return false;

  store<i32>(path + ((length - 1) << 2), best);
  for (let token = length - 1; token > 0; token--) {
    row -= rowBytes;
    const sole = load<i32>(path + ((token - 1) << 2));
    if (sole >= 0) best = sole;
    else {
      if (lattice.edgeStep) loadTransitions(lattice, token);
      best = indexOfValue(
        scratch,
        addRows(scratch, row, lattice.transposed + <usize>best * rowBytes, rowBytes),
        rowBytes,
      );
      store<i32>(path + ((token - 1) << 2), best);
    }
  }
  return true;
}

/**
 * Decodes `count` sentences whose rows and edges follow each other from the lattice's first. `starts` and
 * `paths` number the tokens alike. Gives the index of the first sentence with no path, or -1.
 */
export function decodeSentences(lattice: Lattice, starts: usize, count: i32, paths: usize): i32 {
  const scores = lattice.scores;
  const edges = lattice.edges;
  let failed = -1;
  for (let sentence = 0; sentence < count && failed < 0; sentence++, starts += 4) {
    const length = load<i32>(starts, 4) - load<i32>(starts);
    if (!viterbi(lattice, length, paths + (load<i32>(starts) << 2))) failed = sentence;
    lattice.scores += <usize>length * lattice.rowBytes;
    lattice.edges += <usize>length * lattice.edgeStep;
  }
  lattice.scores = scores;
  lattice.edges = edges;
  return failed;
}
