import { listedText } from "../text";
import { keyOf, scrambledHashOf, slotOf } from "../word-table";

/** Puts a list's words in a word table's keys, and writes each one's slot; or -1 if an earlier word has its key. */
export function placeWords(
  keys: usize,
  slotCount: u32,
  units: usize,
  ends: usize,
  count: i32,
  slots: usize,
): void {
  for (let word = 0; word < count; word++) {
    const hash = scrambledHashOf(listedText(units, ends, word));
    const slot = slotOf(keys, slotCount, hash);
    store<i32>(slots + (word << 2), load<u16>(keys + (slot << 1)) === 0 ? slot : -1);
    store<u16>(keys + (slot << 1), keyOf(hash));
  }
}
