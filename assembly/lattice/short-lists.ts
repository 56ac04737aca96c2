/**
 * A lattice for labels that are made of parts. Weights belong to the parts, so a row has one f32 for each part:
 *
 *   score(label)       = Σ row[p]       over the label's parts p
 *   transition(i → j)  = Σ W[p][q]      over the parts p of i and q of j
 *
 * Each token keeps a short list of the labels that score best on their own, and paths run through those alone
 * (after Müller, Schmid and Schütze, 2013). All that follows is exact for the lists.
 *
 * Labels share their sums through a tree: a node's sum is its parent's plus one part's score. The labels under one
 * root, such as all nouns, are summed only if the token may take one of them.
 */
import { addScaled, exponentiate, horizontalMax } from "../runtime/vector";

/** The most labels that are chosen. A list has room for one more, which the caller may add. */
export const MOST_CHOSEN = 12;

/** One token's candidates, best first. They follow it in memory. */
@unmanaged
export class ShortList {
  count: i32;
  /** f32 [previous candidate][candidate] in turn: the transition's score, then its probability. */
  pairs: usize;
}

@unmanaged
export class Candidate {
  label: i32;
  score: f32;
  /** The logarithm of the best path to here, or of all of them, less a constant. */
  forward: f32;
  /** Viterbi's best previous candidate. */
  from: i32;
  marginal: f32;
}

const LIST_BYTES: usize = offsetof<ShortList>() + (MOST_CHOSEN + 1) * offsetof<Candidate>();
const PAIR_BYTES: usize = 4 * (MOST_CHOSEN + 1) * (MOST_CHOSEN + 1);

@unmanaged
export class PartLattice {
  labelCount: i32;
  rowBytes: usize;
  /** A label's parts, as u32 byte offsets in a row, run from `partStarts[label]` to the next, i32 [label + 1]. */
  partStarts: usize;
  partOffsets: usize;
  /** W, and [label] rows that each sum its parts' rows of W; or 0 while W changes, when `scratchRow` is used. */
  pairWeights: usize;
  outgoing: usize;
  scratchRow: usize;

  /** [node] × 8 bytes: the byte offset of its parent's sum, and of its part. Node 0 is empty, and parents come first. */
  nodes: usize;
  /** f32 [node] */
  sums: usize;
  /** i32 [root + 1] → its first node; and [label] × 8 bytes: the byte offset of its sum, and its root. */
  rootStarts: usize;
  leaves: usize;
  /** i32 [root] → the value of `visit` when its nodes were last summed. */
  rootVisits: usize;
  visit: i32;

  /** i32 [label] → itself, and scratch for f32 [label + 4]. */
  everyLabel: usize;
  labelScores: usize;
  /** Past the second, a label is left out if it is this far behind the best. */
  beam: f32;
  /** [token] ShortList, and room for all their `pairs`. */
  lists: usize;
  pairs: usize;
}

export function listBytes(): usize {
  return LIST_BYTES;
}

export function pairBytes(): usize {
  return PAIR_BYTES;
}

// @inline
export function listAt(lattice: PartLattice, token: i32): ShortList {
  return changetype<ShortList>(lattice.lists + <usize>token * LIST_BYTES);
}

// @inline
export function candidateAt(list: ShortList, index: i32): Candidate {
  return changetype<Candidate>(
    changetype<usize>(list) + offsetof<ShortList>() + index * offsetof<Candidate>(),
  );
}

/** The address of a label's first part. Its last is followed by the next label's first. */
// @inline
export function firstPart(lattice: PartLattice, label: i32): usize {
  return lattice.partOffsets + (load<u32>(lattice.partStarts + (label << 2)) << 2);
}

// @inline
function sumParts(lattice: PartLattice, row: usize, label: i32): f32 {
  let sum: f32 = 0;
  for (let at = firstPart(lattice, label), end = firstPart(lattice, label + 1); at < end; at += 4)
    sum += load<f32>(row + load<usize>(at));
  return sum;
}

/** Sums the rows of W for a label's parts. */
export function sumOutgoing(lattice: PartLattice, label: i32, target: usize): usize {
  const rowBytes = lattice.rowBytes;
  memory.fill(target, 0, rowBytes);
  for (let at = firstPart(lattice, label); at < firstPart(lattice, label + 1); at += 4)
    addScaled(target, lattice.pairWeights + (load<usize>(at) >> 2) * rowBytes, 1, rowBytes);
  return target;
}

// @inline
function outgoingOf(lattice: PartLattice, label: i32): usize {
  return lattice.outgoing
    ? lattice.outgoing + <usize>label * lattice.rowBytes
    : sumOutgoing(lattice, label, lattice.scratchRow);
}

export function transitionOf(lattice: PartLattice, from: i32, to: i32): f32 {
  return sumParts(lattice, outgoingOf(lattice, from), to);
}

function sumRoot(lattice: PartLattice, root: i32, row: usize): void {
  const sums = lattice.sums;
  const first = load<u32>(lattice.rootStarts + (root << 2));
  const end = lattice.nodes + (load<u32>(lattice.rootStarts + (root << 2), 4) << 3);
  for (let node = lattice.nodes + (first << 3), sum = sums + (first << 2); node < end; node += 8, sum += 4)
    store<f32>(sum, load<f32>(sums + load<usize>(node)) + load<f32>(row + load<usize>(node, 4)));
  store<i32>(lattice.rootVisits + (root << 2), lattice.visit);
}

/** Puts a label in its place, and gives the score that another must now reach. */
function insert(list: ShortList, label: i32, score: f32, least: f32): f32 {
  let place = list.count;
  for (; place > 0 && candidateAt(list, place - 1).score < score; place--) {
    candidateAt(list, place).label = candidateAt(list, place - 1).label;
    candidateAt(list, place).score = candidateAt(list, place - 1).score;
  }
  candidateAt(list, place).label = label;
  candidateAt(list, place).score = score;
  list.count = min(list.count + 1, MOST_CHOSEN);
  return list.count === MOST_CHOSEN ? candidateAt(list, MOST_CHOSEN - 1).score : least;
}

/** Writes the scores of the `count` i32 labels at `labels` to `labelScores`, and -infinity after them. */
function scoreLabels(lattice: PartLattice, row: usize, labels: usize, count: i32): void {
  const sums = lattice.sums;
  const leaves = lattice.leaves;
  const rootVisits = lattice.rootVisits;
  const visit = ++lattice.visit;
  let target = lattice.labelScores;
  for (const end = labels + (count << 2); labels < end; labels += 4, target += 4) {
    const leaf = leaves + (load<u32>(labels) << 3);
    const root = load<i32>(leaf, 4);
    if (load<i32>(rootVisits + (root << 2)) !== visit) sumRoot(lattice, root, row);
    store<f32>(target, load<f32>(sums + load<usize>(leaf)));
  }
  v128.store(target, f32x4.splat(-Infinity));
}

/** The score that a label needs: the lower of the second best, and the best less the beam. */
function leastScore(lattice: PartLattice, count: i32): f32 {
  let best = f32x4.splat(-f32.MAX_VALUE);
  let second = best;
  for (let at = lattice.labelScores, end = at + (count << 2); at < end; at += 16) {
    second = f32x4.pmax(second, f32x4.pmin(best, v128.load(at)));
    best = f32x4.pmax(best, v128.load(at));
  }
  const most = horizontalMax(best);
  // The second best is in the best's lane, or is the best of another. Where lanes tie, the beam has them both.
  const next = horizontalMax(v128.bitselect(second, best, f32x4.eq(best, most)));
  return min(f32x4.extract_lane(next, 0), f32x4.extract_lane(most, 0) - lattice.beam);
}

/** Lists a token's best labels, given its row: among the `count` i32 at `allowed` or, if there are none, among all. */
export function chooseLabels(lattice: PartLattice, token: i32, row: usize, allowed: usize, count: i32): void {
  const list = listAt(lattice, token);
  const scores = lattice.labelScores;
  const labels = count ? allowed : lattice.everyLabel;
  if (count === 0) count = lattice.labelCount;
  scoreLabels(lattice, row, labels, count);
  let least = leastScore(lattice, count);
  list.count = 0;
  for (let first = 0; first < count; first += 4) {
    let lanes = i32x4.bitmask(f32x4.ge(v128.load(scores + (first << 2)), f32x4.splat(least)));
    for (; lanes; lanes &= lanes - 1) {
      const at = (first + ctz(lanes)) << 2;
      least = insert(list, load<i32>(labels + at), load<f32>(scores + at), least);
    }
  }
}

/** A label's place in a token's list. It is added if it is not there. */
export function keepLabel(lattice: PartLattice, token: i32, row: usize, label: i32): i32 {
  const list = listAt(lattice, token);
  for (let index = 0; index < list.count; index++) if (candidateAt(list, index).label === label) return index;
  candidateAt(list, list.count).label = label;
  candidateAt(list, list.count).score = sumParts(lattice, row, label);
  return list.count++;
}

/** Writes the best path through the lists of `length` tokens from `first` to `path`. Ties go to the earlier candidate. */
export function viterbi(lattice: PartLattice, first: i32, length: i32, path: usize): void {
  let best = 0;
  for (let token = first; token < first + length; token++) {
    const list = listAt(lattice, token);
    for (let index = 0; index < list.count; index++) {
      candidateAt(list, index).forward = token > first ? -Infinity : 0;
      candidateAt(list, index).from = 0;
    }
    const before = listAt(lattice, token - 1);
    for (let from = 0; token > first && from < before.count; from++) {
      const row = outgoingOf(lattice, candidateAt(before, from).label);
      const lag = candidateAt(before, from).forward - candidateAt(before, best).forward;
      for (let index = 0; index < list.count; index++) {
        const candidate = candidateAt(list, index);
        const score = lag + sumParts(lattice, row, candidate.label);
        if (score > candidate.forward) {
          candidate.forward = score;
          candidate.from = from;
        }
      }
    }
    best = 0;
    for (let index = 0; index < list.count; index++) {
      candidateAt(list, index).forward += candidateAt(list, index).score;
      if (candidateAt(list, index).forward > candidateAt(list, best).forward) best = index;
    }
  }
  for (let token = length - 1; token >= 0; token--) {
    const candidate = candidateAt(listAt(lattice, first + token), best);
    store<i32>(path + (token << 2), candidate.label);
    best = candidate.from;
  }
}

const SHIFT = memory.data(4);

/** Sets `list.pairs` to exp(α[i] + T[i][j] + score[j] - shift), and gives the shift, which is the largest of those. */
function weighPairs(lattice: PartLattice, before: ShortList, list: ShortList, isFirst: bool): f32 {
  let most: f32 = -Infinity;
  let cell = list.pairs;
  for (let from = 0, end = isFirst ? 1 : before.count; from < end; from++) {
    const row: usize = isFirst ? 0 : outgoingOf(lattice, candidateAt(before, from).label);
    for (let index = 0; index < list.count; index++, cell += 4) {
      const candidate = candidateAt(list, index);
      let score = candidate.score;
      if (row) score += candidateAt(before, from).forward + sumParts(lattice, row, candidate.label);
      store<f32>(cell, score);
      most = max(most, score);
    }
  }
  store<f32>(SHIFT, most);
  exponentiate(list.pairs, list.pairs, SHIFT, 1, cell - list.pairs);
  return most;
}

/**
 * Sets the marginals of one sentence's candidates and pairs, and gives ln Z. The way forward leaves
 * p(previous | candidate) in each pair, so the way back only hands each candidate's marginal to those before it.
 */
export function forwardBackward(lattice: PartLattice, length: i32): f64 {
  let logNormaliser: f64 = 0;
  let pairs = lattice.pairs;
  for (let token = 0; token < length; token++) {
    const list = listAt(lattice, token);
    const before = listAt(lattice, token - 1);
    const step = (<usize>list.count) << 2;
    list.pairs = pairs;
    logNormaliser += weighPairs(lattice, before, list, token === 0);
    pairs += <usize>(token ? before.count : 1) * step;
    let total: f32 = 0;
    for (let index = 0; index < list.count; index++) {
      let sum: f32 = 0;
      for (let cell = list.pairs + (index << 2); cell < pairs; cell += step) sum += load<f32>(cell);
      for (let cell = list.pairs + (index << 2); sum > 0 && cell < pairs; cell += step)
        store<f32>(cell, load<f32>(cell) / sum);
      candidateAt(list, index).forward = Mathf.log(sum);
      candidateAt(list, index).marginal = token === length - 1 ? sum : 0;
      total += sum;
    }
    if (token < length - 1) continue;
    logNormaliser += Mathf.log(total);
    for (let index = 0; index < list.count; index++) candidateAt(list, index).marginal /= total;
  }
  for (let token = length - 1; token > 0; token--) {
    const list = listAt(lattice, token);
    const before = listAt(lattice, token - 1);
    for (let from = 0, cell = list.pairs; from < before.count; from++) {
      for (let index = 0; index < list.count; index++, cell += 4) {
        store<f32>(cell, load<f32>(cell) * candidateAt(list, index).marginal);
        candidateAt(before, from).marginal += load<f32>(cell);
      }
    }
  }
  return logNormaliser;
}

/** Lists the labels of `count` tokens. `starts`, i32 [token + 1] into `allowed`, is 0 if none is restricted. */
export function listLabels(
  lattice: PartLattice,
  rows: usize,
  count: i32,
  starts: usize,
  allowed: usize,
): void {
  for (let token = 0; token < count; token++, rows += lattice.rowBytes) {
    const first = starts ? load<i32>(starts + (token << 2)) : 0;
    const end = starts ? load<i32>(starts + (token << 2), 4) : 0;
    chooseLabels(lattice, token, rows, allowed + (first << 2), end - first);
  }
}

/** Decodes `count` sentences whose lists follow each other from the first. `starts` and `paths` number the tokens alike. */
export function decodeSentences(lattice: PartLattice, starts: usize, count: i32, paths: usize): void {
  const first = load<i32>(starts);
  for (const end = starts + (count << 2); starts < end; starts += 4) {
    const start = load<i32>(starts);
    viterbi(lattice, start - first, load<i32>(starts, 4) - start, paths + (start << 2));
  }
}
