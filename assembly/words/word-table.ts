/**
 * What a model has learned about words outside its corpus. The table holds no strings, and is stored as it is used:
 * open-addressed, with 16 bits of each word's hash for its key. So about one absent word in 5,000 is taken for another.
 */
import { hashOf } from "./fingerprints";
import { listedText, NO_TEXT, Text } from "./text";

@unmanaged
export class TableColumn {
  /** u16 [slot] → the number of its text, from 1. Any other number stands for no text. */
  values: usize;
  /** The list of texts. */
  units: usize;
  ends: usize;
  textCount: u32;
}

@unmanaged
export class WordTable {
  /** u16 [slot], with 0 in the free ones, of which there is at least one. */
  keys: usize;
  slotCount: u32;
  /** TableColumn [columnCount], and the Text [columnCount] of the word last read. */
  columns: usize;
  columnCount: i32;
  texts: usize;
}

// @inline
export function scrambledHashOf(word: Text): u64 {
  const hash = hashOf(word);
  return (hash ^ (hash >> 29)) * 0x9e3779b97f4a7c15;
}

// @inline
export function keyOf(hash: u64): u32 {
  return max<u32>(1, <u32>hash >> 16);
}

/** The slot that holds the key, or the free one where it belongs. Saved models depend on this. */
export function slotOf(keys: usize, slotCount: u32, hash: u64): u32 {
  let slot = <u32>(((hash >> 32) * slotCount) >> 32);
  while (true) {
    const key = <u32>load<u16>(keys + (slot << 1));
    if (key === 0 || key === keyOf(hash)) return slot;
    if (++slot === slotCount) slot = 0;
  }
}

/** Fills `texts` for a word in lower case. */
export function readColumns(table: WordTable, word: Text): void {
  const slot = slotOf(table.keys, table.slotCount, scrambledHashOf(word));
  for (let index = 0; index < table.columnCount; index++) {
    const column = load<TableColumn>(table.columns + (index << 2));
    const number = <u32>load<u16>(column.values + (slot << 1)) - 1;
    const text = number < column.textCount ? listedText(column.units, column.ends, number) : NO_TEXT;
    store<Text>(table.texts + (index << 3), text);
  }
}
