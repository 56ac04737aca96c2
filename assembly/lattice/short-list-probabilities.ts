/** What tagging asks of one sentence's short lists beside its best path. */
import { candidateAt, listAt, MOST_CHOSEN, PartLattice, transitionOf } from "./short-lists";

export function mostCandidates(): i32 {
  return MOST_CHOSEN;
}

export function labelAt(lattice: PartLattice, token: i32, index: i32): i32 {
  return candidateAt(listAt(lattice, token), index).label;
}

/** The score of the path `labels`, i32 [length]. It is -infinity if one of them is not listed. */
export function pathScore(lattice: PartLattice, labels: usize, length: i32): f64 {
  let score: f64 = 0;
  for (let token = 0; token < length; token++, labels += 4) {
    const list = listAt(lattice, token);
    let index = 0;
    while (index < list.count && candidateAt(list, index).label !== load<i32>(labels)) index++;
    if (index === list.count) return -Infinity;
    score += candidateAt(list, index).score;
    if (token > 0) score += transitionOf(lattice, load<i32>(labels - 4), load<i32>(labels));
  }
  return score;
}

/**
 * After Viterbi, f32 target[MOST_CHOSEN] = the best score of a path through each of a token's candidates and then
 * the candidate `next`, which is -1 at the last token.
 */
export function scoreChoices(lattice: PartLattice, token: i32, next: i32, target: usize): void {
  const list = listAt(lattice, token);
  for (let index = 0; index < MOST_CHOSEN; index++, target += 4) {
    const candidate = candidateAt(list, index);
    if (index >= list.count) store<f32>(target, -Infinity);
    else if (next < 0) store<f32>(target, candidate.forward);
    else {
      const transition = transitionOf(lattice, candidate.label, labelAt(lattice, token + 1, next));
      store<f32>(target, candidate.forward + transition);
    }
  }
}

/** After forward-backward, f32 target[token][label] = its marginal, which is 0 for a label that is not listed. */
export function spreadMarginals(lattice: PartLattice, length: i32, target: usize): void {
  const rowBytes = (<usize>lattice.labelCount) << 2;
  memory.fill(target, 0, length * rowBytes);
  for (let token = 0; token < length; token++, target += rowBytes) {
    const list = listAt(lattice, token);
    for (let index = 0; index < list.count; index++) {
      const candidate = candidateAt(list, index);
      store<f32>(target + (candidate.label << 2), min<f32>(1, candidate.marginal));
    }
  }
}
