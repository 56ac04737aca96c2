/** What tagging asks of one sentence's lattice beside its best path. `findMarginals` comes first. */
import { forwardBackward } from "./forward-backward";
import { cellOf, Lattice, loadTransitions } from "./lattice";
import { viterbi } from "./viterbi";

/** As forwardBackward, but rounding leaves no marginal above 1. */
export function findMarginals(lattice: Lattice, length: i32): f64 {
  const logNormaliser = forwardBackward(lattice, length);
  const one = f32x4.splat(1);
  for (let at = lattice.marginals, end = cellOf(lattice, at, length, 0); at < end; at += 16)
    v128.store(at, f32x4.pmin(v128.load(at), one));
  return logNormaliser;
}

/** Viterbi that keeps the scores. Its δ rows take the place of `backward`. */
export function findBestPath(lattice: Lattice, length: i32, path: usize): void {
  const scores = lattice.scores;
  memory.copy(lattice.backward, scores, <usize>length * lattice.rowBytes);
  lattice.scores = lattice.backward;
  viterbi(lattice, length, path);
  lattice.scores = scores;
}

/** target[label] = δ[token][label] + T[label][next], after findBestPath. At the last token `next` is -1. */
export function scoreChoices(lattice: Lattice, token: i32, next: i32, target: usize): void {
  const row = cellOf(lattice, lattice.backward, token, 0);
  if (next < 0) {
    memory.copy(target, row, lattice.rowBytes);
    return;
  }
  if (lattice.edgeStep) loadTransitions(lattice, token + 1);
  const incoming = cellOf(lattice, lattice.transposed, next, 0);
  for (let at: usize = 0; at < lattice.rowBytes; at += 16)
    v128.store(target + at, f32x4.add(v128.load(row + at), v128.load(incoming + at)));
}
