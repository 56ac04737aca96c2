/** The training words, each with the tags that it had. */
import { rewind } from "../runtime/heap";
import { ask } from "../runtime/host";
import { hashOf } from "./fingerprints";
import { findKey, KeyTable } from "./keys";
import { textOf } from "./spelling";
import { Entry, WordStore } from "./store";
import { lengthOf, listedText, startOf, Text } from "./text";

/** A row's entries run from `starts[row]` to `starts[row + 1]`, commonest first. */
@unmanaged
export class WordTags {
  words: WordStore;
  wordCount: i32;
  labelCount: i32;
  units: usize;
  ends: usize;
  /** A word's hash → its row + 1. */
  table: KeyTable;
  starts: usize;
  /** u16 and f32 [entry]. */
  labels: usize;
  counts: usize;
  /** The host's function for the row of a word that is not listed; or 0 if that is always the row after the words'. */
  unlistedRow: i32;
}

// @inline
export function wordOfRow(tags: WordTags, row: i32): Text {
  return listedText(tags.units, tags.ends, row);
}

/** The row of the word with this hash, or -1. */
// @inline
export function findRow(tags: WordTags, hash: u64): i32 {
  return findKey(tags.table, hash) - 1;
}

/** The row that stands for a word: its own, its pseudo-word's, or that of unknown words. */
export function rowFor(tags: WordTags, text: Text): i32 {
  const row = findRow(tags, hashOf(text));
  if (row >= 0) return row;
  return tags.unlistedRow ? <i32>ask(tags.unlistedRow, startOf(text), lengthOf(text)) : tags.wordCount;
}

// @inline
export function firstEntry(tags: WordTags, row: i32): i32 {
  return load<i32>(tags.starts + (row << 2));
}

// @inline
export function labelOf(tags: WordTags, entry: i32): i32 {
  return load<u16>(tags.labels + (entry << 1));
}

// @inline
export function commonestOf(tags: WordTags, row: i32): i32 {
  return labelOf(tags, firstEntry(tags, row));
}

// @inline
export function countOf(tags: WordTags, entry: i32): f64 {
  return load<f32>(tags.counts + (entry << 2));
}

export function totalOf(tags: WordTags, row: i32): f64 {
  let total: f64 = 0;
  for (let entry = firstEntry(tags, row); entry < firstEntry(tags, row + 1); entry++)
    total += countOf(tags, entry);
  return total;
}

/** As `rowFor`, for the host. */
export function rowOfWord(tags: WordTags, word: Entry): i32 {
  rewind(tags.words.scratch);
  return rowFor(tags, textOf(tags.words, word));
}

/** Writes each word's commonest label to `target`. It is kept, plus 1, in `field` of the word's entry. */
export function findCommonest(tags: WordTags, field: usize, words: usize, count: i32, target: usize): void {
  for (const end = words + (count << 2); words < end; words += 4, target += 4) {
    const kept = load<usize>(words) + field;
    if (load<i32>(kept) === 0) store<i32>(kept, commonestOf(tags, rowOfWord(tags, load<Entry>(words))) + 1);
    store<i32>(target, load<i32>(kept) - 1);
  }
}
