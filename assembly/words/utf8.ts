/** Words are known by their UTF-8 bytes, and examined as UTF-16. A lone surrogate passes both ways unharmed. */
import { lengthOf, pointAt, putPoint, Text, unitsIn } from "./text";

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

/** Writes a text as bytes, at most three for each unit, and gives their end. */
export function encode(text: Text, target: usize): usize {
  for (let index = 0; index < lengthOf(text); ) {
    const point = pointAt(text, index);
    index += unitsIn(point);
    if (point < 0x80) {
      store<u8>(target++, point);
      continue;
    }
    let rest = <u32>(1 + <i32>(point > 0x7ff) + <i32>(point > 0xffff));
    store<u8>(target++, (0xff80 >> rest) | (point >> (6 * rest)));
    while (rest > 0) store<u8>(target++, 0x80 | ((point >> (6 * --rest)) & 63));
  }
  return target;
}
