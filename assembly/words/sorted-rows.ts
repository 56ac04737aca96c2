/** The training words in order of their UTF-16 units. */
import { allocate } from "../runtime/host";
import { lengthOf, sharedLength, Text, unitAt } from "./text";
import { WordTags, wordOfRow } from "./word-tags";

export function isBefore(first: Text, second: Text): bool {
  const shared = sharedLength(first, second);
  return (
    shared < lengthOf(second) &&
    (shared === lengthOf(first) || unitAt(first, shared) < unitAt(second, shared))
  );
}

/** A word's head decides most comparisons, without a visit to its text. */
@unmanaged
class Item {
  /** Its first four units, the first highest, padded with zeros. */
  head: u64;
  row: i32;
}

// @inline
function itemAt(items: usize, place: i32): Item {
  return changetype<Item>(items + (place << 4));
}

function headOf(text: Text): u64 {
  let head: u64 = 0;
  for (let index = 0; index < 4; index++)
    head = (head << 16) | (index < lengthOf(text) ? unitAt(text, index) : 0);
  return head;
}

// @inline
function precedes(tags: WordTags, item: Item, head: u64, text: Text): bool {
  return item.head === head ? isBefore(wordOfRow(tags, item.row), text) : item.head < head;
}

/** A merge sort of the rows from `first` to `end` into those places of `target`, with the same of `spare` for scratch. */
function sortInto(tags: WordTags, target: usize, spare: usize, first: i32, end: i32): void {
  if (end - first === 1) {
    itemAt(target, first).head = headOf(wordOfRow(tags, first));
    itemAt(target, first).row = first;
  }
  if (end - first <= 1) return;
  const middle = (first + end) >> 1;
  sortInto(tags, spare, target, first, middle);
  sortInto(tags, spare, target, middle, end);
  for (let place = first, left = first, right = middle; place < end; place++) {
    const one = itemAt(spare, left);
    const takesRight =
      left === middle ||
      (right < end && precedes(tags, itemAt(spare, right), one.head, wordOfRow(tags, one.row)));
    v128.store(target + (place << 4), v128.load(spare + (select<i32>(right, left, takesRight) << 4)));
    left += <i32>!takesRight;
    right += <i32>takesRight;
  }
}

/** Gives the address of the sorted list that the functions below take. */
export function sortRows(tags: WordTags): usize {
  const items = allocate(tags.wordCount << 4);
  sortInto(tags, items, allocate(tags.wordCount << 4), 0, tags.wordCount);
  return items;
}

/** The row at a place, or -1 past either end. */
// @inline
export function rowAt(tags: WordTags, items: usize, place: i32): i32 {
  return <u32>place < <u32>tags.wordCount ? itemAt(items, place).row : -1;
}

/** How many of the words come before this one. */
export function placeOf(tags: WordTags, items: usize, word: Text): i32 {
  const head = headOf(word);
  let low = 0;
  for (let high = tags.wordCount; low < high; ) {
    const middle = (low + high) >> 1;
    const isLater = precedes(tags, itemAt(items, middle), head, word);
    low = select<i32>(middle + 1, low, isLater);
    high = select<i32>(high, middle, isLater);
  }
  return low;
}
