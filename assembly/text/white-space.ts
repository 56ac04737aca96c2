/** Finds the runs of UTF-8 text. */
import { bytesIn, decodePoint } from "../words/utf8";

/** A bit for each byte of this many leaves room in 64 for a character that crosses into the next. */
const STEP_BYTES = 48;

/** The characters of JavaScript's `\s` beyond ASCII. */
function isWideSpace(point: u32): bool {
  if (point - 0x2000 < 11 || point - 0x2028 < 2 || point === 0xa0) return true;
  return point === 0x1680 || point === 0x202f || point === 0x205f || point === 0x3000 || point === 0xfeff;
}

// @inline
function equals(bytes: v128, byte: u8): v128 {
  return i8x16.eq(bytes, i8x16.splat(byte));
}

/** A bit for each of 16 bytes that is ASCII white space. */
// @inline
function narrowSpaces(at: usize): u64 {
  const bytes = v128.load(at);
  return i8x16.bitmask(
    v128.or(equals(bytes, 0x20), i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(9)), i8x16.splat(5))),
  );
}

/** A bit for each of 16 bytes that may start wide white space: C2, E1 to E3, or EF. */
// @inline
function wideCandidates(at: usize): u64 {
  const bytes = v128.load(at);
  const isPunctuation = i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(<i8>0xe1)), i8x16.splat(3));
  return i8x16.bitmask(v128.or(isPunctuation, v128.or(equals(bytes, 0xc2), equals(bytes, 0xef))));
}

/**
 * Writes the (start, end) addresses of the runs from `at`, until it has about `wanted` or passes `end`, and gives
 * their count. That is at most `wanted` + STEP_BYTES / 2. The text is followed by STEP_BYTES spaces.
 */
export function findRuns(at: usize, end: usize, bounds: usize, wanted: i32): i32 {
  let target = bounds;
  let wasSpace: u64 = 1;
  let spaces: u64 = 0;
  for (; at <= end && target < bounds + (wanted << 3); at += STEP_BYTES, spaces >>= STEP_BYTES) {
    let wide: u64 = 0;
    for (let part = 0; part < STEP_BYTES; part += 16) {
      spaces |= narrowSpaces(at + part) << part;
      wide |= wideCandidates(at + part) << part;
    }
    for (; wide !== 0; wide &= wide - 1) {
      const lead = at + <usize>ctz(wide);
      if (isWideSpace(decodePoint(lead))) spaces |= (<u64>((1 << bytesIn(load<u8>(lead))) - 1)) << ctz(wide);
    }
    let edges = (spaces ^ ((spaces << 1) | wasSpace)) & (((<u64>1) << STEP_BYTES) - 1);
    for (; edges !== 0; edges &= edges - 1, target += 4) store<usize>(target, at + <usize>ctz(edges));
    wasSpace = (spaces >> (STEP_BYTES - 1)) & 1;
  }
  return <i32>((target - bounds) >> 3);
}
