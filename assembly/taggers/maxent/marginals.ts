/**
 * Each step of a path is normalised by itself, so later tokens change nothing, and marginals take only a forward pass:
 *
 *   α(b c) = Σ over a of α(a b) · p(c | a b)        p(c | a b) = odds[c] · F_b[c] · G_ab[c] / Z_ab
 *
 * The odds are exp(score), and F and G the exponentials of the history's weights. Those are 1 wherever there is no
 * weight, so each sum is taken as if all were 1 and then corrected, in f64, and its cost is that of the weights alone.
 */
import { highestOf } from "../../runtime/softmax";
import { exponentiate } from "../../runtime/vector";

/** A less likely pair a b goes on as b alone. A label that is half as likely is dropped. */
const LEAST_MASS = 1e-5;

/** A label, or the start of the sentence, as b and as c. */
@unmanaged
export class LabelState {
  /** Its Transitions to later labels, side by side. */
  first: usize;
  end: usize;
  odds: f64;
  /** Its probability at the last token, less that of the pairs that have been taken; and at this token. */
  mass: f64;
  nextMass: f64;
  /** Z without G, or 0 if the label is dropped; and Σ α(a b) / Z_ab. */
  total: f64;
  share: f64;
}

/** Two labels b c that any weight mentions. */
@unmanaged
export class Transition {
  to: LabelState;
  /** The Trigrams of b c as a history, side by side. */
  first: usize;
  end: usize;
  factor: f64;
  /** odds[c] · F_b[c], and Σ over a of (G_ab[c] - 1) · α(a b) / Z_ab. */
  odds: f64;
  correction: f64;
}

/** A weight of the history a b for c: the transition b c, and G_ab[c] - 1. */
@unmanaged
export class Trigram {
  transition: Transition;
  excess: f64;
}

@unmanaged
export class ForwardPass {
  labelCount: i32;
  rowBytes: usize;
  /** LabelState [labels + 1], with the start last, and the Transition from the start to itself. */
  states: usize;
  opening: Transition;
  /** The likely pairs at the last token, in 16 bytes each: a Transition, and at 8 its f64 α. */
  pairs: usize;
  pairsEnd: usize;
}

// @inline
function stateOf(pass: ForwardPass, label: i32): LabelState {
  return changetype<LabelState>(pass.states + label * offsetof<LabelState>());
}

/** Takes in a token's scores, and finds the transitions' odds and the labels' totals. */
function findOdds(pass: ForwardPass, scores: usize): void {
  const bytes = pass.rowBytes;
  for (let at = (<usize>pass.labelCount) << 2; at < bytes; at += 4) store<f32>(scores + at, -Infinity);
  v128.store(pass.pairsEnd, highestOf(scores, bytes));
  exponentiate(scores, scores, pass.pairsEnd, 1, bytes);
  let sum: f64 = 0;
  for (let label = 0; label < pass.labelCount; label++) {
    stateOf(pass, label).odds = load<f32>(scores + (label << 2));
    sum += stateOf(pass, label).odds;
  }
  for (let label = 0; label <= pass.labelCount; label++) {
    const state = stateOf(pass, label);
    state.total = state.share = state.nextMass = 0;
    if (state.mass < LEAST_MASS / 2) continue;
    let total = sum;
    for (let at = state.first, end = state.end; at < end; at += offsetof<Transition>()) {
      const transition = changetype<Transition>(at);
      const odds = transition.to.odds;
      transition.odds = odds * transition.factor;
      transition.correction = 0;
      total += transition.odds - odds;
    }
    state.total = total;
  }
}

/** Takes the likely pairs' mass from their last labels, and leaves its effect in those labels' transitions. */
function followPairs(pass: ForwardPass): void {
  for (let entry = pass.pairs; entry < pass.pairsEnd; entry += 16) {
    const pair = load<Transition>(entry);
    const state = pair.to;
    const end = pair.end;
    let total = state.total;
    for (let at = pair.first; at < end; at += offsetof<Trigram>())
      total += changetype<Trigram>(at).transition.odds * changetype<Trigram>(at).excess;
    const share = load<f64>(entry, 8) / total;
    state.mass -= load<f64>(entry, 8);
    state.share += share;
    for (let at = pair.first; at < end; at += offsetof<Trigram>())
      changetype<Trigram>(at).transition.correction += share * changetype<Trigram>(at).excess;
  }
}

/** Lists the new likely pairs and adds the transitions' corrections to `nextMass`. Gives the sum of the shares. */
function followLabels(pass: ForwardPass): f64 {
  let pairsEnd = pass.pairs;
  let shares: f64 = 0;
  for (let label = 0; label <= pass.labelCount; label++) {
    const state = stateOf(pass, label);
    if (state.total === 0) continue;
    const share = state.share + state.mass / state.total;
    shares += share;
    for (let at = state.first, end = state.end; at < end; at += offsetof<Transition>()) {
      const transition = changetype<Transition>(at);
      const mass = transition.odds * (share + transition.correction);
      transition.to.nextMass += mass - share * transition.to.odds;
      store<usize>(pairsEnd, at);
      store<f64>(pairsEnd, mass, 8);
      pairsEnd += (<usize>(mass >= LEAST_MASS)) << 4;
    }
  }
  pass.pairsEnd = pairsEnd;
  return shares;
}

/** Completes the labels' masses and writes them to a row. Their sum is made 1 again, for what was dropped. */
function normalise(pass: ForwardPass, shares: f64, marginals: usize): void {
  let sum: f64 = 0;
  for (let label = 0; label <= pass.labelCount; label++) {
    const state = stateOf(pass, label);
    state.mass = max(state.nextMass + shares * state.odds, 0);
    sum += state.mass;
  }
  const scale = 1 / sum;
  for (let label = 0; label < pass.labelCount; label++) {
    stateOf(pass, label).mass *= scale;
    store<f32>(marginals + (label << 2), <f32>stateOf(pass, label).mass);
  }
  for (let entry = pass.pairs; entry < pass.pairsEnd; entry += 16)
    store<f64>(entry, scale * load<f64>(entry, 8), 8);
}

/** Replaces a sentence's rows of scores by f32 [token][label] → probability, without their padding. */
export function findMarginals(pass: ForwardPass, scores: usize, length: i32): void {
  const labelCount = pass.labelCount;
  for (let label = 0; label <= labelCount; label++) stateOf(pass, label).mass = label < labelCount ? 0 : 1;
  store<Transition>(pass.pairs, pass.opening);
  store<f64>(pass.pairs, 1, 8);
  pass.pairsEnd = pass.pairs + 16;
  for (let token = 0; token < length; token++) {
    findOdds(pass, scores + token * pass.rowBytes);
    followPairs(pass);
    normalise(pass, followLabels(pass), scores + ((token * labelCount) << 2));
  }
}
