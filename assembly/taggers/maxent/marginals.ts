/**
 * Each step of a path is normalised by itself, so later tokens change nothing, and marginals take only a forward pass:
 *
 *   α(b c) = Σ over a of α(a b) · p(c | a b)        p(c | a b) ∝ exp(score[c]) · F_b[c] · G_ab[c]
 *
 * F and G are the exponentials of the history's weights, so a token needs one row of `exp` however many states it has.
 * Most states are too unlikely to matter. Below LEAST_MASS, a pair a b goes on as b alone, and a label b is dropped.
 */
import { highestOf } from "../../runtime/softmax";
import { addScaled, exponentiate, horizontalSum } from "../../runtime/vector";
import { Predictor, rowOf } from "./predictor";

const LEAST_MASS: f32 = 1e-5;

/** The states after a token. */
@unmanaged
export class States {
  /** i32 [count] → the label a before the token, and f32 [count][label b] → α(a b), in rows. */
  labels: usize;
  count: i32;
  masses: usize;
  /** 1 over their sum, which makes up for the labels that were dropped. */
  scale: f32;
}

@unmanaged
export class ForwardPass {
  predictor: Predictor;
  /** f32 [entry] → the exponential of its weight. */
  factors: usize;
  one: States;
  other: States;
}

/** target = source · a history's factors */
function applyHistory(pass: ForwardPass, target: usize, source: usize, row: usize): void {
  const labels = pass.predictor.labels;
  const factors = pass.factors;
  for (let at: usize = 0, bytes = pass.predictor.rowBytes; at < bytes; at += 16)
    v128.store(target + at, v128.load(source + at));
  for (let entry = load<i32>(row), end = load<i32>(row, 4); entry < end; entry++) {
    const offset = (<usize>load<u16>(labels + (entry << 1))) << 2;
    store<f32>(target + offset, load<f32>(source + offset) * load<f32>(factors + (entry << 2)));
  }
}

// @inline
function sumOf(row: usize, bytes: usize): f32 {
  let low = f32x4.splat(0);
  let high = low;
  for (const end = row + bytes; row < end; row += 32) {
    low = f32x4.add(low, v128.load(row));
    high = f32x4.add(high, v128.load(row, 16));
  }
  return horizontalSum(f32x4.add(low, high));
}

/** target = factor · source */
// @inline
function scale(target: usize, source: usize, factor: f32, bytes: usize): void {
  const factors = f32x4.splat(factor);
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(target + at, f32x4.mul(factors, v128.load(source + at)));
}

/** Writes α(b c) for every c to `target`, given b as `last` and the token's exp(score) as `odds`. */
function extend(pass: ForwardPass, states: States, last: i32, odds: usize, target: usize): void {
  const predictor = pass.predictor;
  const bytes = predictor.rowBytes;
  const afterLast = predictor.result;
  const afterPair = predictor.scratch;
  applyHistory(pass, afterLast, odds, rowOf(predictor, last, -1));
  scale(target, afterLast, 0, bytes);
  let rest: f32 = 0;
  for (let index = 0, at = states.masses + (last << 2); index < states.count; index++, at += bytes) {
    const mass = states.scale * load<f32>(at);
    if (mass >= LEAST_MASS) {
      const row = rowOf(predictor, last, load<i32>(states.labels + (index << 2)));
      if (load<i32>(row) < load<i32>(row, 4)) {
        applyHistory(pass, afterPair, afterLast, row);
        addScaled(target, afterPair, mass / sumOf(afterPair, bytes), bytes);
        continue;
      }
    }
    rest += mass;
  }
  addScaled(target, afterLast, rest / sumOf(afterLast, bytes), bytes);
}

/** Replaces each of a sentence's rows of scores by its labels' probabilities. */
export function findMarginals(pass: ForwardPass, scores: usize, length: i32): void {
  const labelCount = pass.predictor.labelCount;
  const bytes = pass.predictor.rowBytes;
  let states = pass.one;
  let next = pass.other;
  // The one state at the start has the label `labelCount` twice.
  states.count = 1;
  states.scale = 1;
  store<i32>(states.labels, labelCount);
  store<f32>(states.masses + (labelCount << 2), 1);
  for (let token = 0; token < length; token++, scores += bytes) {
    for (let at = (<usize>labelCount) << 2; at < bytes; at += 4) store<f32>(scores + at, -Infinity);
    v128.store(pass.predictor.scratch, highestOf(scores, bytes));
    exponentiate(scores, scores, pass.predictor.scratch, 1, bytes);
    next.count = 0;
    for (let last = token ? 0 : labelCount; last < labelCount + <i32>(token === 0); last++) {
      if (token > 0 && load<f32>(scores - bytes + (last << 2)) < LEAST_MASS) continue;
      extend(pass, states, last, scores, next.masses + next.count * bytes);
      store<i32>(next.labels + (next.count++ << 2), last);
    }
    scale(scores, next.masses, 1, bytes);
    for (let index = 1; index < next.count; index++) addScaled(scores, next.masses + index * bytes, 1, bytes);
    const total = f32x4.splat(sumOf(scores, bytes));
    next.scale = 1 / f32x4.extract_lane(total, 0);
    // Dividing leaves no probability above 1.
    for (let at = scores; at < scores + bytes; at += 16) v128.store(at, f32x4.div(v128.load(at), total));
    const done = states;
    states = next;
    next = done;
  }
}
