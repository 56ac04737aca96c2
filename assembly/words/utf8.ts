/** Words are known by their UTF-8 bytes, and examined as UTF-16. A lone surrogate passes unharmed. */
import { putPoint } from "./text";

/** The size of the character that starts with this byte. */
// @inline
export function bytesIn(lead: u32): u32 {
  return max<u32>(1, clz(~(lead << 24)));
}

// @inline
export function decodePoint(at: usize): u32 {
  let point = <u32>load<u8>(at);
  if (point < 0x80) return point;
  const size = bytesIn(point);
  point &= 0x7f >> size;
  for (let index: u32 = 1; index < size; index++) point = (point << 6) | (load<u8>(at + index) & 63);
  return point;
}

/** Writes the bytes from `start` to `end` as units, at most one for each byte, and gives their end. */
export function decode(start: usize, end: usize, target: usize): usize {
  for (; start < end; start += bytesIn(load<u8>(start))) target = putPoint(target, decodePoint(start));
  return target;
}
