/**
 * Texts as numbers, so that no string is built for a feature.
 *
 * A text's hash is a polynomial in its units, mod 2^64, and so h(ab) = h(a) · p^|b| + h(b). Its fingerprint is 16 bytes:
 * that hash, then p^length. The hash of a whole attribute name follows from the fingerprints of its parts, and equal
 * names get equal hashes however they were put together.
 */
import { lengthOf, listedText, Text, unitAt } from "./text";

const BASE: u64 = 0x9fb21c651e98df25;

// @inline
export function extendHash(hash: u64, unit: u32): u64 {
  return hash * BASE + unit + 1;
}

export function hashOf(text: Text): u64 {
  let hash: u64 = 0;
  for (let index = 0; index < lengthOf(text); index++) hash = extendHash(hash, unitAt(text, index));
  return hash;
}

// @inline
export function putFingerprint(target: usize, text: Text): void {
  let hash: u64 = 0;
  let power: u64 = 1;
  for (let index = 0; index < lengthOf(text); index++) {
    hash = extendHash(hash, unitAt(text, index));
    power *= BASE;
  }
  store<u64>(target, hash);
  store<u64>(target, power, 8);
}

/** Writes the fingerprints of a list's texts `step` bytes apart. With a step of 8, only their hashes remain. */
export function fingerprintTexts(units: usize, ends: usize, count: i32, target: usize, step: usize): void {
  for (let index = 0; index < count; index++, target += step)
    putFingerprint(target, listedText(units, ends, index));
}
