/** A run of UTF-16 units in memory, passed by value: its address in the low half, and its length in the high. */
export type Text = u64;

export const NO_TEXT: Text = 0;

// @inline
export function textAt(start: usize, length: i32): Text {
  return <u64>start | ((<u64>length) << 32);
}

// @inline
export function textBetween(start: usize, end: usize): Text {
  return textAt(start, <i32>((end - start) >> 1));
}

/** Text i of a list whose units are at `units`, from `ends[i]` to `ends[i + 1]`. */
// @inline
export function listedText(units: usize, ends: usize, index: i32): Text {
  const first = load<i32>(ends + (index << 2));
  return textAt(units + (first << 1), load<i32>(ends + (index << 2), 4) - first);
}

// @inline
export function startOf(text: Text): usize {
  return <usize>text;
}

// @inline
export function lengthOf(text: Text): i32 {
  return <i32>(text >> 32);
}

// @inline
export function unitAt(text: Text, index: i32): u32 {
  return load<u16>(startOf(text) + (index << 1));
}

// @inline
export function slice(text: Text, from: i32, to: i32): Text {
  return textAt(startOf(text) + (from << 1), to - from);
}

/** The code point that starts at a unit. Half of a surrogate pair, alone, stands for itself. */
// @inline
export function pointAt(text: Text, index: i32): u32 {
  const unit = unitAt(text, index);
  if (unit >> 10 !== 0xd800 >> 10 || index + 1 >= lengthOf(text)) return unit;
  const next = unitAt(text, index + 1);
  return next >> 10 === 0xdc00 >> 10 ? 0x10000 + ((unit & 1023) << 10) + (next & 1023) : unit;
}

// @inline
export function unitsIn(point: u32): i32 {
  return 1 + <i32>(point > 0xffff);
}

/** Each `put` writes at an address, and gives the address after what it wrote. */
// @inline
export function putUnit(at: usize, unit: u32): usize {
  store<u16>(at, unit);
  return at + 2;
}

export function putPoint(at: usize, point: u32): usize {
  if (point <= 0xffff) return putUnit(at, point);
  return putUnit(putUnit(at, 0xd7c0 + (point >> 10)), 0xdc00 + (point & 1023));
}

export function putText(at: usize, text: Text): usize {
  for (let index = 0; index < lengthOf(text); index++) at = putUnit(at, unitAt(text, index));
  return at;
}

/** How many units two texts share at their starts. */
export function sharedLength(first: Text, second: Text): i32 {
  const most = min(lengthOf(first), lengthOf(second));
  for (let done = 0; done < most; done += 8) {
    const units = v128.load(startOf(first) + (done << 1));
    const unequal = i16x8.bitmask(i16x8.ne(units, v128.load(startOf(second) + (done << 1))));
    if (unequal) return min(most, done + ctz(unequal));
  }
  return most;
}

// @inline
export function areEqual(first: Text, second: Text): bool {
  return lengthOf(first) === lengthOf(second) && sharedLength(first, second) === lengthOf(first);
}
