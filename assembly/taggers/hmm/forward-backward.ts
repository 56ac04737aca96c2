/**
 * Probabilities of tags in the lattice of lattice.ts, with a cell for each two candidates in a row.
 *
 *   α(b c) = e(c) · Σ over a of α(a b) · P(c | a b)      β(a b) = Σ over c of P(c | a b) · e(c) · β(b c)
 *
 * δ is α with the greatest term for the sum. Each token's are scaled by a power of two, which takes no division
 * and no logarithm.
 */
import { candidateAt, HmmLattice, listAt } from "./lattice";
import { bigramOf, Node, pairOf, trigramOf, unigram } from "./transitions";

/** A pair (b c). A token's cells are in order of c, then b. */
@unmanaged
export class HmmCell {
  forward: f64;
  backward: f64;
  best: f64;
  /** e(c), times the token's scale. */
  weight: f64;
  pair: Node;
  bigram: f32;
}

// @inline
function cellAt(cells: usize, index: u32): HmmCell {
  return changetype<HmmCell>(cells + index * offsetof<HmmCell>());
}

/** The first cell of the token so many places into the sentence, from -1 to the closing boundary. */
// @inline
function columnAt(lattice: HmmLattice, place: i32): usize {
  return load<usize>(lattice.columns + ((place + 1) << 2));
}

/** The whole part of log2, for a number given as its bits. */
// @inline
function exponentOf(bits: i64): i64 {
  return (bits >> 52) - 1023;
}

// @inline
function powerOfTwo(exponent: i64): f64 {
  return reinterpret<f64>((exponent + 1023) << 52);
}

/** Fills in α and δ for one sentence, and gives ln P(words). */
export function forward(lattice: HmmLattice, start: i32, end: i32): f64 {
  const nodes = lattice.nodes;
  const boundary = <u32>candidateAt(lattice.boundary, 0).state;
  let cell = cellAt(lattice.cells, 0);
  cell.forward = cell.best = 1;
  cell.pair = pairOf(nodes, unigram(nodes, boundary), boundary);
  store<HmmCell>(lattice.columns, cell);
  let total: f64 = 1;
  let most = reinterpret<i64>(total);
  let exponents: i64 = 0;
  let bestExponents: i64 = 0;
  for (let token = start; token <= end; token++) {
    const firstCount = load<u32>(listAt(lattice, token - 2, start, end));
    const seconds = listAt(lattice, token - 1, start, end);
    const thirds = listAt(lattice, token, start, end);
    const scale = powerOfTwo(-exponentOf(reinterpret<i64>(total)));
    const bestScale = powerOfTwo(-exponentOf(most));
    exponents += exponentOf(reinterpret<i64>(total));
    bestExponents += exponentOf(most);
    total = 0;
    most = 0;
    store<HmmCell>(lattice.columns + ((token - start + 1) << 2), cellAt(changetype<usize>(cell), 1));
    for (let third: u32 = 0; third < load<u32>(thirds); third++) {
      const state = <u32>candidateAt(thirds, third).state;
      const emission = <f64>candidateAt(thirds, third).emission;
      let from = cellAt(columnAt(lattice, token - start - 1), 0);
      for (let second: u32 = 0; second < load<u32>(seconds); second++) {
        const previous = unigram(nodes, candidateAt(seconds, second).state);
        const pair = pairOf(nodes, previous, state);
        const bigram = bigramOf(previous, unigram(nodes, state), pair);
        let sum: f64 = 0;
        // Positive floats order as their bits do, and integers can be selected without a branch.
        let best: i64 = 0;
        for (let left = firstCount; left > 0; left--, from = cellAt(changetype<usize>(from), 1)) {
          const transition = <f64>trigramOf(from.pair, state, bigram);
          sum += from.forward * transition;
          best = max(best, reinterpret<i64>(from.best * transition));
        }
        cell = cellAt(changetype<usize>(cell), 1);
        cell.pair = pair;
        cell.bigram = bigram;
        cell.weight = emission * scale;
        cell.forward = sum * emission * scale;
        cell.backward = 0;
        cell.best = reinterpret<f64>(best) * emission * bestScale;
        total += cell.forward;
        most = max(most, reinterpret<i64>(cell.best));
      }
    }
  }
  for (
    let last = columnAt(lattice, end - start);
    last <= changetype<usize>(cell);
    last += offsetof<HmmCell>()
  )
    cellAt(last, 0).backward = 1 / total;
  lattice.bestLogProbability =
    Math.log(reinterpret<f64>(most) / total) + Math.LN2 * <f64>(bestExponents - exponents);
  return Math.log(total) + Math.LN2 * <f64>exponents;
}

/**
 * After `forward`, writes these unless their pointer is 0:
 *
 *   marginals   [token × label] f32, zeroed by the caller
 *   triples     f32 P(a b c | words), from the closing boundary back to the first token, in order of c, b, a
 */
export function backward(lattice: HmmLattice, start: i32, end: i32, marginals: usize, triples: usize): void {
  for (let token = end; token >= start; token--) {
    const firstCount = load<u32>(listAt(lattice, token - 2, start, end));
    const secondCount = load<u32>(listAt(lattice, token - 1, start, end));
    const thirds = listAt(lattice, token, start, end);
    let cell = cellAt(columnAt(lattice, token - start), 0);
    for (let third: u32 = 0; third < load<u32>(thirds); third++) {
      const candidate = candidateAt(thirds, third);
      let from = cellAt(columnAt(lattice, token - start - 1), 0);
      let marginal: f64 = 0;
      for (let second: u32 = 0; second < secondCount; second++, cell = cellAt(changetype<usize>(cell), 1)) {
        marginal += cell.forward * cell.backward;
        const onward = cell.weight * cell.backward;
        for (let left = firstCount; left > 0; left--, from = cellAt(changetype<usize>(from), 1)) {
          const mass = <f64>trigramOf(from.pair, candidate.state, cell.bigram) * onward;
          from.backward += mass;
          if (triples === 0) continue;
          store<f32>(triples, <f32>(from.forward * mass));
          triples += 4;
        }
      }
      if (marginals !== 0 && token < end)
        store<f32>(marginals + ((token * lattice.labelCount + candidate.label) << 2), <f32>marginal);
    }
  }
}

/**
 * After `forward`, writes for each candidate a of a token f64 ln δ(a b) · P(c | a b), less a constant, and gives how
 * many there are. `second` and `third` are the places of b and c in their lists, and 0 past the sentence's end.
 */
export function scoreChoices(
  lattice: HmmLattice,
  start: i32,
  end: i32,
  token: i32,
  second: u32,
  third: u32,
  target: usize,
): u32 {
  const count = load<u32>(listAt(lattice, token, start, end));
  store<f64>(target, 0);
  for (let first: u32 = 0; count > 1 && first < count; first++) {
    const from = cellAt(columnAt(lattice, token - start + 1), second * count + first);
    let score = from.best;
    if (token + 1 < end) {
      const secondCount = load<u32>(listAt(lattice, token + 1, start, end));
      const to = cellAt(columnAt(lattice, token - start + 2), third * secondCount + second);
      score *= trigramOf(
        from.pair,
        candidateAt(listAt(lattice, token + 2, start, end), third).state,
        to.bigram,
      );
    }
    store<f64>(target + (first << 3), Math.log(score));
  }
  return count;
}
