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

/** A merge sort of the rows from `first` to `end` into those places of `target`. Both it and `spare` are i32 [word]. */
function sortInto(tags: WordTags, target: usize, spare: usize, first: i32, end: i32): void {
  store<i32>(target + (first << 2), first);
  if (end - first <= 1) return;
  const middle = (first + end) >> 1;
  sortInto(tags, spare, target, first, middle);
  sortInto(tags, spare, target, middle, end);
  for (let place = first, left = first, right = middle; place < end; place++) {
    const one = load<i32>(spare + (left << 2));
    const other = load<i32>(spare + (right << 2));
    const takesRight =
      left === middle || (right < end && isBefore(wordOfRow(tags, other), wordOfRow(tags, one)));
    store<i32>(target + (place << 2), select<i32>(other, one, takesRight));
    left += <i32>!takesRight;
    right += <i32>takesRight;
  }
}

/** Gives the address of i32 [place] → row. */
export function sortRows(tags: WordTags): usize {
  const rows = allocate(tags.wordCount << 2);
  sortInto(tags, rows, allocate(tags.wordCount << 2), 0, tags.wordCount);
  return rows;
}
