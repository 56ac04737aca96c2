/**
 * Second-order Viterbi over the few states that each token can take. Below, a, b and c are the states of three
 * tokens in a row. It works on probabilities, rescaled at each token.
 *
 * A list of candidates has 8 bytes for its count, and then that many Candidates.
 */
import { bigramOf, Node, pairOf, trigramOf, unigram } from "./transitions";

@unmanaged
export class HmmLattice {
  nodes: usize;
  /** The list of what stands before and after a sentence, and [token] → the address of its list. */
  boundary: usize;
  lists: usize;
  /** Scratch: an HmmCell or a Survivor for each pair of neighbouring candidates in a sentence, boundaries included. */
  cells: usize;
  /** Scratch: the address of the first cell of each token of a sentence, and of its two boundaries. */
  columns: usize;
  labelCount: u32;
  /** ln P(the likeliest path | words), for the sentence that `forward` last had. */
  bestLogProbability: f64;
}

@unmanaged
export class Candidate {
  state: u16;
  label: u16;
  emission: f32;
}

/** The best path that ends in a pair of states. */
@unmanaged
class Survivor {
  score: f64;
  pair: Node;
  back: usize;
  state: u32;
  label: u32;
}

const SURVIVOR = offsetof<Survivor>();

// @inline
export function listAt(lattice: HmmLattice, token: i32, start: i32, end: i32): usize {
  const isInside = <u32>(token - start) < <u32>(end - start);
  return select<usize>(load<usize>(lattice.lists + (token << 2)), lattice.boundary, isInside);
}

// @inline
export function candidateAt(list: usize, index: u32): Candidate {
  return changetype<Candidate>(list + 8 + (index << 3));
}

/**
 * δ(b c) = e(c) · max over a of δ(a b) · P(c | a b).
 *
 * Whatever follows, the pair (b c) multiplies P(d | c) by something between its backoff and its ceiling. So a
 * pair whose δ · ceiling is below another's δ · backoff, for the same c, cannot win, and dropping it is exact.
 */
function decodeSentence(lattice: HmmLattice, start: i32, end: i32, labels: usize): void {
  const nodes = lattice.nodes;
  const boundary = <u32>candidateAt(lattice.boundary, 0).state;
  let from = lattice.cells;
  let top = from + SURVIVOR;
  const origin = changetype<Survivor>(from);
  origin.score = 1;
  origin.state = boundary;
  origin.pair = pairOf(nodes, unigram(nodes, boundary), boundary);
  for (let token = start; token <= end; token++) {
    const list = listAt(lattice, token, start, end);
    const to = top;
    // Any survivor's score will do for a scale: all are within a few transitions of the best.
    const scale = 1 / changetype<Survivor>(from).score;
    for (let index: u32 = 0, count = load<u32>(list); index < count; index++) {
      const candidate = candidateAt(list, index);
      const state = <u32>candidate.state;
      const emission = <f64>candidate.emission * scale;
      const group = top;
      let floor: f64 = 0;
      let at = from;
      do {
        const previousState = changetype<Survivor>(at).state;
        const previous = unigram(nodes, previousState);
        const pair = pairOf(nodes, previous, state);
        const bigram = bigramOf(previous, unigram(nodes, state), pair);
        // Positive floats order as their bits do, and integers can be selected without a branch.
        let best: i64 = -1;
        let back = at;
        do {
          const path = changetype<Survivor>(at);
          const trigram = trigramOf(path.pair, state, bigram);
          const score = reinterpret<i64>(path.score * <f64>trigram);
          back = select<usize>(at, back, score > best);
          best = select<i64>(score, best, score > best);
          at += SURVIVOR;
        } while (<i32>(at < to) & <i32>(changetype<Survivor>(at).state === previousState));
        const survivor = changetype<Survivor>(top);
        const score = reinterpret<f64>(best) * emission;
        survivor.score = score;
        survivor.pair = pair;
        survivor.back = back;
        survivor.state = state;
        survivor.label = candidate.label;
        const least = reinterpret<i64>(score * <f64>pair.backoff);
        floor = reinterpret<f64>(max<i64>(least, reinterpret<i64>(floor)));
        top += SURVIVOR;
      } while (at < to);
      if (top === group + SURVIVOR) continue;
      const groupEnd = top;
      top = group;
      for (at = group; at < groupEnd; at += SURVIVOR) {
        const survivor = changetype<Survivor>(at);
        const canWin = survivor.score * <f64>survivor.pair.ceiling >= floor;
        // One wide load of fields that were just stored one by one would stall.
        const kept = changetype<Survivor>(top);
        kept.score = survivor.score;
        kept.pair = survivor.pair;
        kept.back = survivor.back;
        kept.state = survivor.state;
        kept.label = survivor.label;
        top += select<usize>(SURVIVOR, 0, canWin);
      }
    }
    from = to;
  }
  let path = changetype<Survivor>(from);
  for (; from < top; from += SURVIVOR) {
    if (changetype<Survivor>(from).score > path.score) path = changetype<Survivor>(from);
  }
  for (let token = end - 1; token >= start; token--) {
    path = changetype<Survivor>(path.back);
    store<u32>(labels + (token << 2), path.label);
  }
}

/** The most cells that any of `count` sentences needs. */
export function countCells(lattice: HmmLattice, starts: usize, count: u32): f64 {
  let most: u64 = 0;
  for (const end = starts + (count << 2); starts < end; starts += 4) {
    let cells: u64 = 1;
    let previous: u32 = 1;
    for (let token = load<i32>(starts); token < load<i32>(starts, 4); token++) {
      const size = load<u32>(load<usize>(lattice.lists + (token << 2)));
      cells += previous * size;
      previous = size;
    }
    most = max(most, cells + previous);
  }
  return <f64>most;
}

/** Writes [token] → label for `count` sentences, whose first tokens are in `starts`. */
export function viterbi(lattice: HmmLattice, starts: usize, count: u32, labels: usize): void {
  for (const end = starts + (count << 2); starts < end; starts += 4) {
    decodeSentence(lattice, load<i32>(starts), load<i32>(starts, 4), labels);
  }
}
