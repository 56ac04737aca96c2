/**
 * Expected transition counts. The pair marginal s · α[i] · M[i][j] · x[j] has the same M at every token, so
 * the outer products are summed first and multiplied by M once. A leader adds one row: to `fromLeaders` as the
 * earlier label, and to the transposed `intoLeaders` as the later one.
 */
import { firstLeader, hasOthers, LEADER_BYTES, Leader } from "../lattice/forward-backward";
import { cellOf, Lattice, matrixBytes } from "../lattice/lattice";
import { addScaled, addTo, multiplyAdd, transpose } from "../vector";

/** Four matrices. */
@unmanaged
export class PairCounts {
  /** Expected less observed counts, complete after foldPairCounts. */
  residuals: usize;
  fromLeaders: usize;
  intoLeaders: usize;
  scratch: usize;
}

function addFromLogarithms(counts: PairCounts, lattice: Lattice, token: i32, sign: f32): void {
  for (let from = 0; from < lattice.labelCount; from++) {
    const forward = <f64>load<f32>(cellOf(lattice, lattice.forward, token - 1, from));
    for (let to = 0; to < lattice.labelCount; to++) {
      const transition = load<f32>(cellOf(lattice, lattice.transitions, from, to));
      const logarithm = forward + transition + load<f32>(cellOf(lattice, lattice.backward, token, to));
      addTo(cellOf(lattice, counts.residuals, from, to), sign * Mathf.exp(<f32>min(logarithm, 0)));
    }
  }
}

/** Adds `sign` times the pair marginals of the transitions into the tokens from `first` (1 or more) to `end`. */
export function addPairCounts(counts: PairCounts, lattice: Lattice, first: i32, end: i32, sign: f32): void {
  const rowBytes = lattice.rowBytes;
  for (let token = first; token < end; token++) {
    if (lattice.isLogarithmic) {
      addFromLogarithms(counts, lattice, token, sign);
      continue;
    }
    const scale = sign * load<f32>(lattice.scales + ((token - 1) << 2));
    const earlier = firstLeader(lattice, token - 1);
    const later = firstLeader(lattice, token);
    const backward = cellOf(lattice, lattice.backward, token, 0);
    for (let at = earlier; at < later; at += LEADER_BYTES) {
      const leader = changetype<Leader>(at);
      addScaled(counts.fromLeaders + leader.row, backward, scale * leader.forward, rowBytes);
    }
    if (!hasOthers(lattice, earlier, later)) continue;
    const others = cellOf(lattice, lattice.forward, token - 1, 0);
    for (let at = later, last = firstLeader(lattice, token + 1); at < last; at += LEADER_BYTES) {
      const leader = changetype<Leader>(at);
      addScaled(counts.intoLeaders + leader.row, others, scale * leader.backward, rowBytes);
    }
  }
}

/** Moves the summed outer products into the residuals. Call it before M changes. */
export function foldPairCounts(counts: PairCounts, lattice: Lattice): void {
  const bytes = matrixBytes(lattice);
  transpose(counts.scratch, counts.intoLeaders, lattice.rowBytes);
  for (let at: usize = 0; at < bytes; at += 16) {
    const products = f32x4.add(v128.load(counts.fromLeaders + at), v128.load(counts.scratch + at));
    v128.store(
      counts.residuals + at,
      multiplyAdd(v128.load(counts.residuals + at), products, v128.load(lattice.factors + at)),
    );
  }
  memory.fill(counts.fromLeaders, 0, bytes);
  memory.fill(counts.intoLeaders, 0, bytes);
}
