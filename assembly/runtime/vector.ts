/**
 * The named vector operations that the kernels are built from. A row is `bytes` long, a multiple of 32:
 * labels are padded to a multiple of 8, so every loop takes two f32x4 at a time.
 */

/** exp gives 0 below e^-40, since products of smaller values are denormal, which is slow. */
const EXP_RANGE: f32 = 40;

// @inline
export function horizontalSum(lanes: v128): f32 {
  const halves = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.add(halves, v128.shuffle<f32>(halves, halves, 1, 0, 3, 2)), 0);
}

/** The largest lane, in every lane. */
// @inline
export function horizontalMax(lanes: v128): v128 {
  const halves = f32x4.pmax(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.pmax(halves, v128.shuffle<f32>(halves, halves, 1, 0, 3, 2));
}

/** One bit for each of the 8 lanes of two comparisons. */
// @inline
export function laneBits(low: v128, high: v128): i32 {
  return i32x4.bitmask(low) | (i32x4.bitmask(high) << 4);
}

// @inline
export function multiplyAdd(sum: v128, first: v128, second: v128): v128 {
  return f32x4.add(sum, f32x4.mul(first, second));
}

// @inline
export function addTo(at: usize, amount: f32): void {
  store<f32>(at, load<f32>(at) + amount);
}

// @inline
export function dot(first: usize, second: usize, bytes: usize): f32 {
  let low = f32x4.splat(0);
  let high = low;
  for (let at: usize = 0; at < bytes; at += 32) {
    low = multiplyAdd(low, v128.load(first + at), v128.load(second + at));
    high = multiplyAdd(high, v128.load(first + at, 16), v128.load(second + at, 16));
  }
  return horizontalSum(f32x4.add(low, high));
}

/** target += factor · source */
// @inline
export function addScaled(target: usize, source: usize, factor: f32, bytes: usize): void {
  const factors = f32x4.splat(factor);
  for (const end = source + bytes; source < end; source += 32, target += 32) {
    v128.store(target, multiplyAdd(v128.load(target), factors, v128.load(source)));
    v128.store(target, multiplyAdd(v128.load(target, 16), factors, v128.load(source, 16)), 16);
  }
}

/** The first index at which a row reaches its maximum, which is given in every lane. */
// @inline
export function indexOfValue(row: usize, value: v128, bytes: usize): i32 {
  let index = 0;
  for (let at = bytes; at > 0; ) {
    at -= 32;
    const bits = laneBits(f32x4.eq(v128.load(row + at), value), f32x4.eq(v128.load(row + at, 16), value));
    index = select<i32>(<i32>(at >> 2) + ctz(bits), index, bits !== 0);
  }
  return index;
}

/** Transposes a square matrix whose rows are `bytes` long, four by four. */
export function transpose(target: usize, source: usize, bytes: usize): void {
  for (let row: usize = 0; row < bytes; row += 16) {
    for (let column: usize = 0; column < bytes; column += 16) {
      const from = source + (row >> 2) * bytes + column;
      const to = target + (column >> 2) * bytes + row;
      const first = v128.load(from);
      const second = v128.load(from + bytes);
      const third = v128.load(from + 2 * bytes);
      const fourth = v128.load(from + 3 * bytes);
      const topLeft = v128.shuffle<f32>(first, second, 0, 4, 1, 5);
      const topRight = v128.shuffle<f32>(first, second, 2, 6, 3, 7);
      const bottomLeft = v128.shuffle<f32>(third, fourth, 0, 4, 1, 5);
      const bottomRight = v128.shuffle<f32>(third, fourth, 2, 6, 3, 7);
      v128.store(to, v128.shuffle<f64>(topLeft, bottomLeft, 0, 2));
      v128.store(to + bytes, v128.shuffle<f64>(topLeft, bottomLeft, 1, 3));
      v128.store(to + 2 * bytes, v128.shuffle<f64>(topRight, bottomRight, 0, 2));
      v128.store(to + 3 * bytes, v128.shuffle<f64>(topRight, bottomRight, 1, 3));
    }
  }
}

// Loaded from memory, because V8 rebuilds a vector literal at each use, even inside a loop.
const EXP_CONSTANTS = memory.data<f32>([
  // log2(e), the range, and 1.5 · 2^23, which rounds to an integer when added
  <f32>Math.LOG2E,
  EXP_RANGE,
  12582912,
  // The polynomial for 2^r on [-1/2, 1/2], lowest power first
  1,
  0.693146978,
  0.240222425,
  0.055507337,
  0.009671487,
  0.001326463,
]);

/**
 * target = exp(source - shift), for `rows` rows with a shift each. With x·log2(e) = n + r, 2^r is a polynomial
 * (relative error 1e-7) and n is added to its exponent. Arguments are capped at EXP_RANGE, and those below
 * -EXP_RANGE, minus infinity included, give exactly 0.
 */
export function exponentiate(target: usize, source: usize, shifts: usize, rows: i32, bytes: usize): void {
  const log2e = v128.load32_splat(EXP_CONSTANTS);
  const highest = v128.load32_splat(EXP_CONSTANTS, 4);
  const lowest = f32x4.neg(highest);
  const rounder = v128.load32_splat(EXP_CONSTANTS, 8);
  const c0 = v128.load32_splat(EXP_CONSTANTS, 12);
  const c1 = v128.load32_splat(EXP_CONSTANTS, 16);
  const c2 = v128.load32_splat(EXP_CONSTANTS, 20);
  const c3 = v128.load32_splat(EXP_CONSTANTS, 24);
  const c4 = v128.load32_splat(EXP_CONSTANTS, 28);
  const c5 = v128.load32_splat(EXP_CONSTANTS, 32);
  for (let row = 0; row < rows; row++) {
    const shift = v128.load32_splat(shifts + (row << 2));
    for (const end = source + bytes; source < end; source += 16, target += 16) {
      const argument = f32x4.pmin(f32x4.sub(v128.load(source), shift), highest);
      const scaled = f32x4.mul(argument, log2e);
      const rounded = f32x4.add(scaled, rounder);
      const rest = f32x4.sub(scaled, f32x4.sub(rounded, rounder));
      const square = f32x4.mul(rest, rest);
      const upper = multiplyAdd(multiplyAdd(c2, c3, rest), square, multiplyAdd(c4, c5, rest));
      const power = multiplyAdd(multiplyAdd(c0, c1, rest), square, upper);
      v128.store(target, v128.and(i32x4.add(power, i32x4.shl(rounded, 23)), f32x4.ge(argument, lowest)));
    }
  }
}
