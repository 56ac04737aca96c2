/**
 * The vector work of L-BFGS (Nocedal 1980) and OWL-QN (Andrew and Gao 2007), fused into three sweeps.
 *
 * The two-loop recursion needs only inner products among the steps s, the gradient changes y and the slope,
 * so it runs on those small tables (src/training/lbfgs.ts) and each long vector is read twice an iteration.
 * Vectors are f32, padded with zeros to whole batches. Each batch writes its own f64 sums, which the caller
 * adds in order, so that the result does not depend on the threads.
 */
import { addScaled, horizontalSum, multiplyAdd } from "../runtime/vector";

@unmanaged
export class Search {
  batchBytes: usize;
  /** f64 [batch][sumBytes / 8] */
  sums: usize;
  sumBytes: usize;
  c1: f32;
  c2: f32;
  stepLength: f32;
  /** The accepted point and the trial point, each with the gradient of the loss alone. */
  point: usize;
  gradient: usize;
  trial: usize;
  trialGradient: usize;
  /** The objective's gradient at `point`; with c1, the pseudo-gradient. */
  slope: usize;
  direction: usize;
  /** D, the diagonal first guess at the inverse Hessian. */
  preconditioner: usize;
  /** [correction][2] pointers to s and y, oldest first, and as many f32 coefficients, with one more for the slope. */
  corrections: usize;
  correctionCount: i32;
  coefficients: usize;
}

// @inline
function putSum(search: Search, batch: i32, index: i32, lanes: v128): void {
  store<f64>(search.sums + <usize>batch * search.sumBytes + (index << 3), horizontalSum(lanes));
}

/** trial = point + stepLength · direction; with c1, a weight stops at 0. Sums |trial|, trial² and slope · step. */
export function takeStep(search: Search, batch: i32, _thread: i32): void {
  const zero = f32x4.splat(0);
  const length = f32x4.splat(search.stepLength);
  const mayStop = i32x4.splat(search.c1 > 0 ? -1 : 0);
  const point = search.point;
  const trial = search.trial;
  const direction = search.direction;
  const slope = search.slope;
  let sizes = zero;
  let squares = zero;
  let change = zero;
  for (let at = <usize>batch * search.batchBytes, end = at + search.batchBytes; at < end; at += 16) {
    const before = v128.load(point + at);
    let after = multiplyAdd(before, length, v128.load(direction + at));
    after = v128.andnot(after, v128.and(mayStop, f32x4.lt(f32x4.mul(before, after), zero)));
    v128.store(trial + at, after);
    sizes = f32x4.add(sizes, f32x4.abs(after));
    squares = multiplyAdd(squares, after, after);
    change = multiplyAdd(change, v128.load(slope + at), f32x4.sub(after, before));
  }
  putSum(search, batch, 0, sizes);
  putSum(search, batch, 1, squares);
  putSum(search, batch, 2, change);
}

/** The slope at the trial point: the smooth gradient, moved by c1 with the weight's sign, or towards 0 at 0. */
function fillSlope(search: Search, first: usize, end: usize): void {
  const zero = f32x4.splat(0);
  const twiceC2 = f32x4.splat(2 * search.c2);
  const c1 = f32x4.splat(search.c1);
  const minusC1 = f32x4.neg(c1);
  const trial = search.trial;
  const gradient = search.trialGradient;
  const slope = search.slope;
  for (let at = first; at < end; at += 16) {
    const weights = v128.load(trial + at);
    const smooth = multiplyAdd(v128.load(gradient + at), twiceC2, weights);
    const atZero = f32x4.pmin(f32x4.pmax(f32x4.neg(smooth), minusC1), c1);
    const signed = v128.bitselect(c1, minusC1, f32x4.gt(weights, zero));
    v128.store(slope + at, f32x4.add(smooth, v128.bitselect(atZero, signed, f32x4.eq(weights, zero))));
  }
}

/**
 * Accepts the trial point: fills the slope there and the newest correction. For each correction i
 * it sums s_i · y, y_i · D y, s_i · slope and y_i · D slope, where y is the newest.
 */
export function acceptStep(search: Search, batch: i32, _thread: i32): void {
  const first = <usize>batch * search.batchBytes;
  const end = first + search.batchBytes;
  fillSlope(search, first, end);
  const newStep = load<usize>(search.corrections + ((search.correctionCount - 1) << 3));
  const newChange = load<usize>(search.corrections + ((search.correctionCount - 1) << 3), 4);
  const zero = f32x4.splat(0);
  const twiceC2 = f32x4.splat(2 * search.c2);
  const mayRest = i32x4.splat(search.c1 > 0 ? -1 : 0);
  const point = search.point;
  const trial = search.trial;
  const gradient = search.gradient;
  const trialGradient = search.trialGradient;
  for (let at = first; at < end; at += 16) {
    const step = f32x4.sub(v128.load(trial + at), v128.load(point + at));
    const change = multiplyAdd(
      f32x4.sub(v128.load(trialGradient + at), v128.load(gradient + at)),
      twiceC2,
      step,
    );
    v128.store(newStep + at, step);
    // A weight that rests at 0 is not a variable of the problem in this orthant, so it tells nothing of the curvature.
    v128.store(newChange + at, v128.andnot(change, v128.and(mayRest, f32x4.eq(step, zero))));
  }
  const slope = search.slope;
  const preconditioner = search.preconditioner;
  for (let correction = 0; correction < search.correctionCount; correction++) {
    const steps = load<usize>(search.corrections + (correction << 3));
    const changes = load<usize>(search.corrections + (correction << 3), 4);
    let stepByChange = zero;
    let changeByChange = zero;
    let stepBySlope = zero;
    let changeBySlope = zero;
    for (let at = first; at < end; at += 16) {
      const step = v128.load(steps + at);
      const change = f32x4.mul(v128.load(changes + at), v128.load(preconditioner + at));
      const newest = v128.load(newChange + at);
      const slopes = v128.load(slope + at);
      stepByChange = multiplyAdd(stepByChange, step, newest);
      changeByChange = multiplyAdd(changeByChange, change, newest);
      stepBySlope = multiplyAdd(stepBySlope, step, slopes);
      changeBySlope = multiplyAdd(changeBySlope, change, slopes);
    }
    putSum(search, batch, 4 * correction, stepByChange);
    putSum(search, batch, 4 * correction + 1, changeByChange);
    putSum(search, batch, 4 * correction + 2, stepBySlope);
    putSum(search, batch, 4 * correction + 3, changeBySlope);
  }
}

/**
 * direction = Σ a_i s_i + D (Σ b_i y_i + c · slope). With c1, a weight at 0 may move only down its slope.
 * Sums direction · slope.
 */
export function formDirection(search: Search, batch: i32, _thread: i32): void {
  const bytes = search.batchBytes;
  const first = <usize>batch * bytes;
  const direction = search.direction + first;
  const slope = search.slope + first;
  const preconditioner = search.preconditioner + first;
  memory.fill(direction, 0, bytes);
  addScaled(direction, slope, load<f32>(search.coefficients + (search.correctionCount << 3)), bytes);
  for (let at: usize = 4; at < <usize>(search.correctionCount << 3); at += 8) {
    addScaled(
      direction,
      load<usize>(search.corrections + at) + first,
      load<f32>(search.coefficients + at),
      bytes,
    );
  }
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(direction + at, f32x4.mul(v128.load(direction + at), v128.load(preconditioner + at)));
  }
  for (let at: usize = 0; at < <usize>(search.correctionCount << 3); at += 8) {
    addScaled(
      direction,
      load<usize>(search.corrections + at) + first,
      load<f32>(search.coefficients + at),
      bytes,
    );
  }
  const zero = f32x4.splat(0);
  const mayRest = i32x4.splat(search.c1 > 0 ? -1 : 0);
  const point = search.point + first;
  let change = zero;
  for (let at: usize = 0; at < bytes; at += 16) {
    const products = f32x4.mul(v128.load(direction + at), v128.load(slope + at));
    const rests = v128.and(
      mayRest,
      v128.and(f32x4.eq(v128.load(point + at), zero), f32x4.ge(products, zero)),
    );
    v128.store(direction + at, v128.andnot(v128.load(direction + at), rests));
    change = f32x4.add(change, v128.andnot(products, rests));
  }
  putSum(search, batch, 0, change);
}
