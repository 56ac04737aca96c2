/**
 * One segment's loss for labels that are made of parts (see lattice/short-lists.ts), and its residuals:
 *
 *   loss = (1 - s) · -ln p(labels | tokens) + s · Σ -ln p(label | the token's own scores)
 *
 * The lists are chosen by the tokens' own scores, and the second term trains those to be good enough for that.
 * The gold label is always listed. Where a token has none, the observed side sums over its list.
 */
import { Lattice } from "../lattice/lattice";
import {
  candidateAt,
  chooseLabels,
  firstPart,
  forwardBackward,
  keepLabel,
  listAt,
  PartLattice,
  ShortList,
} from "../lattice/short-lists";
import { addTo } from "../runtime/vector";

@unmanaged
export class PartLoss {
  /** The lists of all paths, and those of the paths that agree with the gold labels. They differ only in their space. */
  expected: PartLattice;
  observed: PartLattice;
  /** s in the equation. */
  ownShare: f32;
  /** [label] × 8 bytes: the address and count of the i32 labels that it competes with; or zeros, for all. */
  rivals: usize;
  /** A transition with a smaller residual than this takes no step. */
  leastResidual: f32;
}

function addToParts(lattice: PartLattice, row: usize, label: i32, amount: f32): void {
  for (let at = firstPart(lattice, label), end = firstPart(lattice, label + 1); at < end; at += 4)
    addTo(row + load<usize>(at), amount);
}

/** Adds `share` of the residuals of a softmax over a token's list to `row`, and gives its loss. */
function ownLoss(lattice: PartLattice, list: ShortList, gold: i32, share: f32, row: usize): f32 {
  let most: f32 = -Infinity;
  for (let index = 0; index < list.count; index++) most = max(most, candidateAt(list, index).score);
  let total: f32 = 0;
  for (let index = 0; index < list.count; index++) {
    candidateAt(list, index).marginal = Mathf.exp(candidateAt(list, index).score - most);
    total += candidateAt(list, index).marginal;
  }
  for (let index = 0; index < list.count; index++) {
    const candidate = candidateAt(list, index);
    addToParts(lattice, row, candidate.label, share * (candidate.marginal / total - <f32>(index === gold)));
  }
  return most + Mathf.log(total) - candidateAt(list, gold).score;
}

/** The place in a token's whole list of a candidate that agrees with its gold label. */
// @inline
function placeOf(whole: ShortList, label: i32): i32 {
  let index = 0;
  while (candidateAt(whole, index).label !== label) index++;
  return index;
}

/** Turns the expected marginals of a token, and of the transitions into it, into residuals. */
function subtractObserved(loss: PartLoss, token: i32): void {
  const whole = listAt(loss.expected, token);
  const agreeing = listAt(loss.observed, token);
  const before = listAt(loss.observed, token - 1);
  for (let index = 0; index < agreeing.count; index++) {
    const place = placeOf(whole, candidateAt(agreeing, index).label);
    candidateAt(whole, place).marginal -= candidateAt(agreeing, index).marginal;
    for (let from = 0; token > 0 && from < before.count; from++) {
      const previous = placeOf(listAt(loss.expected, token - 1), candidateAt(before, from).label);
      const share = load<f32>(agreeing.pairs + ((from * agreeing.count + index) << 2));
      addTo(whole.pairs + ((previous * whole.count + place) << 2), -share);
    }
  }
}

function stepTransitions(loss: PartLoss, token: i32, factor: f32): void {
  const lattice = loss.expected;
  const list = listAt(lattice, token);
  const before = listAt(lattice, token - 1);
  for (let from = 0, cell = list.pairs; from < before.count; from++) {
    const previous = candidateAt(before, from).label;
    for (let index = 0; index < list.count; index++, cell += 4) {
      if (abs(load<f32>(cell)) < loss.leastResidual) continue;
      for (let at = firstPart(lattice, previous); at < firstPart(lattice, previous + 1); at += 4) {
        const row = lattice.pairWeights + (load<usize>(at) >> 2) * lattice.rowBytes;
        addToParts(lattice, row, candidateAt(list, index).label, factor * load<f32>(cell));
      }
    }
  }
}

/**
 * The loss of a segment whose parts have been scored in `rows`, with its `gold` labels lowered by `margin`. The
 * marginals of `rows` become the parts' residuals, and the transitions move by `factor` times theirs.
 */
export function partLoss(
  loss: PartLoss,
  rows: Lattice,
  gold: usize,
  length: i32,
  margin: f32,
  factor: f32,
): f64 {
  const lattice = loss.expected;
  const rowBytes = rows.rowBytes;
  const pathShare: f32 = 1 - loss.ownShare;
  let own: f64 = 0;
  memory.fill(rows.marginals, 0, <usize>length * rowBytes);
  for (let token = 0; token < length; token++) {
    const label = load<i32>(gold + (token << 2));
    const offset = <usize>token * rowBytes;
    const list = listAt(lattice, token);
    const agreeing = listAt(loss.observed, token);
    const rivals = loss.rivals + (label << 3);
    if (label < 0) chooseLabels(lattice, token, rows.scores + offset, 0, 0);
    else chooseLabels(lattice, token, rows.scores + offset, load<usize>(rivals), load<i32>(rivals, 4));
    const place = label < 0 ? 0 : keepLabel(lattice, token, rows.scores + offset, label);
    if (label >= 0) {
      candidateAt(list, place).score -= margin;
      own += ownLoss(lattice, list, place, loss.ownShare, rows.marginals + offset);
    }
    agreeing.count = label < 0 ? list.count : 1;
    for (let index = 0; index < agreeing.count; index++) {
      candidateAt(agreeing, index).label = candidateAt(list, place + index).label;
      candidateAt(agreeing, index).score = candidateAt(list, place + index).score;
    }
  }
  const paths = forwardBackward(lattice, length) - forwardBackward(loss.observed, length);
  for (let token = 0; token < length; token++) {
    const list = listAt(lattice, token);
    subtractObserved(loss, token);
    for (let index = 0; index < list.count; index++) {
      const candidate = candidateAt(list, index);
      addToParts(
        lattice,
        rows.marginals + <usize>token * rowBytes,
        candidate.label,
        pathShare * candidate.marginal,
      );
    }
    if (token > 0) stepTransitions(loss, token, pathShare * factor);
  }
  return pathShare * paths + loss.ownShare * own;
}
