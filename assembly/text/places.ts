/** What is made of the tokens' places, which are (start, end) addresses in UTF-8 text. */
import { Entry, keyEnd } from "../words/store";

/** Replaces the places with offsets in UTF-16 units, where `text` is at 0. */
export function countUnits(text: usize, places: usize, count: i32): void {
  let units = 0;
  for (const last = places + (count << 3); places < last; places += 4) {
    const end = load<usize>(places);
    for (; text < end; text += 16) {
      // Each byte but a continuation starts a unit, and the lead of four bytes another.
      const bytes = v128.load(text);
      const leads = i8x16.bitmask(i8x16.gt_s(bytes, i8x16.splat(<i8>0xbf)));
      const pairs = i8x16.bitmask(i8x16.ge_u(bytes, i8x16.splat(<i8>0xf0)));
      units += popcnt((leads | (pairs << 16)) & (((1 << min<i32>(16, end - text)) - 1) * 0x10001));
    }
    text = end;
    store<i32>(places, units);
  }
}

/** Copies bytes, and up to 15 more. Gives the end of the copy. */
// @inline
function put(target: usize, start: usize, end: usize): usize {
  v128.store(target, v128.load(start));
  for (let done: usize = 16; done < end - start; done += 16)
    v128.store(target + done, v128.load(start + done));
  return target + end - start;
}

/** Writes a line for each of `count` sentences. `tags` is [label] → the word to put after a token, ending in a space. */
export function writeTaggedLines(
  places: usize,
  starts: usize,
  count: i32,
  labels: usize,
  tags: usize,
  target: usize,
): usize {
  for (let token = load<i32>(starts); count > 0; count--, starts += 4) {
    for (const last = load<i32>(starts, 4); token < last; token++) {
      const tag = load<Entry>(tags + (load<i32>(labels + (token << 2)) << 2));
      target = put(target, load<usize>(places + (token << 3)), load<usize>(places + (token << 3), 4));
      target = put(target, tag.key, keyEnd(tag));
    }
    store<u8>(target - 1, 0x0a);
  }
  return target;
}
