/** What is made of the tokens' places, which are (start, end) addresses in UTF-8 text. */
import { Entry, keyEnd } from "../words/store";

/** Replaces the places with offsets in UTF-16 units, where `text` is at 0. */
export function countUnits(text: usize, places: usize, count: i32): void {
  const last = places + (count << 3);
  for (let units: u64 = 0; places < last; text += 64) {
    // Each byte but a continuation starts a unit, and the lead of four bytes another.
    let leads: u64 = 0;
    let pairs: u64 = 0;
    for (let part = 0; part < 64; part += 16) {
      leads |= (<u64>i8x16.bitmask(i8x16.gt_s(v128.load(text + part), i8x16.splat(<i8>0xbf)))) << part;
      pairs |= (<u64>i8x16.bitmask(i8x16.ge_u(v128.load(text + part), i8x16.splat(<i8>0xf0)))) << part;
    }
    for (; places < last && load<usize>(places) - text < 64; places += 4) {
      const before = ((<u64>1) << (load<usize>(places) - text)) - 1;
      store<i32>(places, <i32>(units + popcnt(leads & before) + popcnt(pairs & before)));
    }
    units += popcnt(leads) + popcnt(pairs);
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
