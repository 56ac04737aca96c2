import { claim, rewind } from "../runtime/heap";
import { columnOf, Entry, internAll, Kind, WordStore } from "../words/store";

/** Templates reach this far from the current token. */
export const REACH = 8;

/**
 * The item `at` places from the start of a sentence. `padding` has the items outside it: the REACH before it, and
 * then the REACH after it.
 */
// @inline
function itemAt(items: usize, length: i32, at: i32, padding: usize): u32 {
  const outside = padding + ((REACH + select<i32>(at, at - length, at < 0)) << 2);
  return load<u32>(select<usize>(items + (at << 2), outside, <u32>at < <u32>length));
}

/** For the sentences whose first tokens are in `starts`, lists from `target` the item `offset` places from each token. */
export function shiftItems(
  target: usize,
  items: usize,
  starts: usize,
  sentenceCount: i32,
  offset: i32,
  padding: usize,
): void {
  const first = load<i32>(starts);
  const inside = load<i32>(starts + (sentenceCount << 2)) - first - abs(offset);
  if (inside > 0)
    memory.copy(target + (max(0, -offset) << 2), items + ((first + max(0, offset)) << 2), inside << 2);
  for (; sentenceCount > 0; sentenceCount--, starts += 4) {
    const start = load<i32>(starts);
    const length = load<i32>(starts, 4) - start;
    const outside = min(length, abs(offset));
    for (let index = 0; index < outside; index++) {
      const at = offset < 0 ? index : length - 1 - index;
      store<u32>(
        target + ((start - first + at) << 2),
        itemAt(items + (start << 2), length, at + offset, padding),
      );
    }
  }
}

/** Gives each token a row of the `width` values that a column has from `offset` places on. */
export function findNgrams(
  words: WordStore,
  target: usize,
  tokens: usize,
  starts: usize,
  sentenceCount: i32,
  column: i32,
  offset: i32,
  width: i32,
  padding: usize,
): void {
  for (; sentenceCount > 0; sentenceCount--, starts += 4) {
    const sentence = tokens + (load<i32>(starts) << 2);
    const length = load<i32>(starts, 4) - load<i32>(starts);
    // The rows are windows on one list of the sentence's values.
    rewind(words.scratch);
    const bounds = claim(words.scratch, 12 * (length + width));
    const values = bounds + ((length + width) << 3);
    for (let place = 0; place < length + width - 1; place++) {
      const word = changetype<Entry>(itemAt(sentence, length, place + offset, padding));
      store<Entry>(values + (place << 2), columnOf(word, column));
      store<usize>(bounds + (place << 3), values + (place << 2));
      store<usize>(bounds + (place << 3), values + ((place + width) << 2), 4);
    }
    internAll(words, bounds, length, Kind.ROW, target);
    target += length << 2;
  }
}

/** target[i] = table[items[i]] */
export function lookUpItems(target: usize, table: usize, items: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>(count << 2); at += 4)
    store<u32>(target + at, load<u32>(table + (load<u32>(items + at) << 2)));
}
