/** Cuts UTF-16 text at white space, and numbers the distinct chunks between. */
import { internSpan, SpanTable } from "../words/spans";

export { rehashSpans } from "../words/spans";

/** Exactly the characters of JavaScript's `\s`. */
// @inline
function isSpace(unit: u32): bool {
  if (unit < 0x1680) return unit === 0x20 || unit - 9 < 5 || unit === 0xa0;
  if (unit - 0x2000 < 11 || unit - 0x2028 < 2) return true;
  return unit === 0x1680 || unit === 0x202f || unit === 0x205f || unit === 0x3000 || unit === 0xfeff;
}

/** A bit for each of 16 units that may be white space. Latin, Arabic and Indic letters never set one. */
// @inline
function candidates(at: usize): u32 {
  return i8x16.bitmask(i8x16.narrow_i16x8_s(maySeparate(v128.load(at)), maySeparate(v128.load(at, 16))));
}

// @inline
function maySeparate(units: v128): v128 {
  const outside = i16x8.ge_u(i16x8.sub(units, i16x8.splat(0x21)), i16x8.splat(0x1680 - 0x21));
  return v128.or(outside, i16x8.eq(units, i16x8.splat(0xa0)));
}

/**
 * Finds the chunks of `text`, whose last unit is white space, and gives their count.
 *
 *   found    [chunk] × 4 i32: id in `table`, start, end, line breaks since the chunk before
 *
 * A last record holds only the line breaks after the last chunk. `breaks` is that count from the text before.
 */
export function findChunks(table: SpanTable, text: usize, length: u32, breaks: i32, found: usize): i32 {
  let record = found;
  let start: u32 = 0;
  for (let block: u32 = 0; block < length; block += 16) {
    for (let bits = candidates(text + (block << 1)); bits !== 0; bits &= bits - 1) {
      const end = block + ctz(bits);
      if (end >= length) break;
      const unit = <u32>load<u16>(text + (end << 1));
      if (unit !== 0x20 && !isSpace(unit)) continue;
      if (end > start) {
        store<i32>(record, internSpan(table, text + (start << 1), (end - start) << 1));
        store<u32>(record, start, 4);
        store<u32>(record, end, 8);
        store<i32>(record, breaks, 12);
        record += 16;
        breaks = 0;
      }
      start = end + 1;
      if (unit === 0x20) continue;
      if (unit === 0x0a || unit === 0x2028) breaks++;
      else if (unit === 0x0d) breaks += <i32>(load<u16>(text + (end << 1), 2) !== 0x0a);
      else if (unit === 0x0c || unit === 0x2029) breaks += 2;
    }
  }
  store<i32>(record, breaks, 12);
  return <i32>((record - found) >> 4);
}

/** The id of the `length` units at offset `start` of `text`. */
export function internPart(table: SpanTable, text: usize, start: u32, length: u32): i32 {
  return internSpan(table, text + (start << 1), length << 1);
}
