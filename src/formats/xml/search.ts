/** Searches in bytes that look at four at a time. Each gives `end` if it finds nothing. */

const ONES = 0x01010101;
const HIGH_BITS = 0x80808080 | 0;

/** Has a byte's high bit set if some byte of the word is below `limit`, which is at most 128. */
const hasBelow = (word: number, limit: number): number => (word - Math.imul(ONES, limit)) & ~word & HIGH_BITS;

export function viewOf({ buffer, byteOffset, length }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, length);
}

/** The next byte that is not ASCII. */
export function findWide(view: DataView, start: number, end: number): number {
  let at = start;
  while (at + 4 <= end && (view.getInt32(at, true) & HIGH_BITS) === 0) at += 4;
  while (at < end && view.getUint8(at) < 0x80) at++;
  return at;
}

/** The next tab, line end or other control character. */
export function findControl(view: DataView, start: number, end: number): number {
  let at = start;
  while (at + 4 <= end && !hasBelow(view.getInt32(at, true), 32)) at += 4;
  while (at < end && view.getUint8(at) >= 32) at++;
  return at;
}

/** The next byte that is one of two. */
export function findEither(view: DataView, start: number, end: number, one: number, other: number): number {
  let at = start;
  for (; at + 4 <= end; at += 4) {
    const word = view.getInt32(at, true);
    if (hasBelow(word ^ Math.imul(ONES, one), 1) | hasBelow(word ^ Math.imul(ONES, other), 1)) break;
  }
  while (at < end && view.getUint8(at) !== one && view.getUint8(at) !== other) at++;
  return at;
}
