/**
 * A word's profile: what the training words and their tags suggest about it, as columns for templates to read.
 * src/words/profiler.ts names them. Saved models have weights for these texts, so what each gives must never change.
 */
import { claim, rewind } from "../runtime/heap";
import { extendHash, hashOf } from "./fingerprints";
import { Guesser, guessTags, likeliest } from "./guesser";
import { isBefore, placeOf, rowAt, sortRows } from "./sorted-rows";
import { inCase, textOf } from "./spelling";
import { Entry } from "./store";
import {
  areEqual,
  lengthOf,
  listedText,
  NO_TEXT,
  putText,
  putUnit,
  sharedLength,
  slice,
  Text,
  textAt,
  textBetween,
  unitAt,
} from "./text";
import { countOf, findRow, firstEntry, labelOf, totalOf, WordTags, wordOfRow } from "./word-tags";

@unmanaged
export class Profiler {
  tags: WordTags;
  /** Or 0, which leaves the guesses empty. */
  guesser: Guesser;
  /** The labels' names, as a list of texts, and the length of the longest. */
  nameUnits: usize;
  nameEnds: usize;
  longestName: i32;
  /** What `sortRows` gives, or 0 until that is needed. */
  sortedRows: usize;
  /** Scratch: f64 [label]. */
  weights: usize;
  /** The profile under way: where its next column's Text goes, and where that column's units start and end so far. */
  column: usize;
  start: usize;
  at: usize;
}

const COLUMNS = 14;
/** The columns from `stem` on are empty for a word seen more often than this, which speaks for itself. */
const RARE_COUNT = 10;
/** A word's set of tags holds at most three, each with at least this share of its occurrences. */
const LEAST_SHARE = 0.05;
/** Bounds the search for a known word within a very long one. */
const LONGEST_PART = 30;
/** Ascending steps, each list ending in one that nothing is above. */
const COUNT_STEPS = memory.data<f64>([1, 3, 9, Infinity]);
const SHARE_STEPS = memory.data<f64>([0.75, 0.97, Infinity]);
const PROBABILITY_STEPS = memory.data<f64>([0.02, 0.06, 0.15, 0.3, 0.55, 0.8, 0.95, Infinity]);
/** " long" */
const LONG = memory.data<u16>([32, 108, 111, 110, 103]);
const SPACE = 32;
const PLUS = 43;
const MINUS = 45;
const ZERO = 48;
const BAR = 124;

/** How many of the steps the value is above. */
function gradeOf(value: f64, steps: usize): i32 {
  let grade = 0;
  while (value > load<f64>(steps + (grade << 3))) grade++;
  return grade;
}

function write(profiler: Profiler, text: Text): void {
  profiler.at = putText(profiler.at, text);
}

function writeUnit(profiler: Profiler, unit: u32): void {
  profiler.at = putUnit(profiler.at, unit);
}

function endColumn(profiler: Profiler): void {
  store<Text>(profiler.column, textBetween(profiler.start, profiler.at));
  profiler.column += 8;
  profiler.start = profiler.at;
}

/** The row's commonest tag or, with `rank` 1 or 2, a later one; nothing if there is none. */
function tagOf(profiler: Profiler, row: i32, rank: i32 = 0): Text {
  const tags = profiler.tags;
  if (row < 0 || firstEntry(tags, row) + rank >= firstEntry(tags, row + 1)) return NO_TEXT;
  return listedText(profiler.nameUnits, profiler.nameEnds, labelOf(tags, firstEntry(tags, row) + rank));
}

/** Writes a row's commonest tag, then a space, a sign and an ending. */
function writeWithEnding(profiler: Profiler, row: i32, sign: u32, ending: Text): void {
  write(profiler, tagOf(profiler, row));
  writeUnit(profiler, SPACE);
  writeUnit(profiler, sign);
  write(profiler, ending);
}

/** Writes a row's set of tags, in order of their names. */
function writeTags(profiler: Profiler, row: i32): void {
  if (row < 0) return;
  const tags = profiler.tags;
  const first = firstEntry(tags, row);
  const most = min(3, firstEntry(tags, row + 1) - first);
  let count = 1;
  while (count < most && countOf(tags, first + count) >= LEAST_SHARE * totalOf(tags, row)) count++;
  for (let place = 0; place < count; place++) {
    if (place > 0) writeUnit(profiler, BAR);
    for (let rank = 0; rank < count; rank++) {
      const tag = tagOf(profiler, row, rank);
      let earlier = 0;
      for (let other = 0; count > 1 && other < count; other++)
        earlier += <i32>isBefore(tagOf(profiler, row, other), tag);
      if (earlier === place) write(profiler, tag);
    }
  }
}

/** The row of the word that is spelled `head` and then `rest`, or -1 if there is none or it is `own`. */
function otherRow(profiler: Profiler, head: Text, rest: Text, own: i32): i32 {
  let hash = hashOf(head);
  for (let index = 0; index < lengthOf(rest); index++) hash = extendHash(hash, unitAt(rest, index));
  const row = findRow(profiler.tags, hash);
  return row === own ? -1 : row;
}

/** The word's case, and its tags in another. */
function writeCased(profiler: Profiler, word: Text, lower: Text, own: i32): void {
  const isLower = areEqual(word, lower);
  const initial = slice(word, 0, min(1, lengthOf(word)));
  const rest = slice(lower, lengthOf(initial), lengthOf(lower));
  let row = isLower ? -1 : otherRow(profiler, lower, NO_TEXT, own);
  if (row < 0)
    row = otherRow(profiler, isLower ? inCase(profiler.tags.words, initial, true) : initial, rest, own);
  writeUnit(profiler, isLower ? 0x61 : 0x41);
  writeUnit(profiler, SPACE);
  writeTags(profiler, row);
  endColumn(profiler);
}

/** The tag of the longest known word that this one starts with: with the rest, and with whether it is long. */
function writeStem(profiler: Profiler, word: Text): void {
  let row = -1;
  let end = min(lengthOf(word) - 1, LONGEST_PART);
  for (; end >= 2; end--) {
    row = findRow(profiler.tags, hashOf(slice(word, 0, end)));
    if (row >= 0) break;
  }
  if (row >= 0) writeWithEnding(profiler, row, PLUS, slice(word, end, lengthOf(word)));
  endColumn(profiler);
  write(profiler, tagOf(profiler, row));
  if (row >= 0 && end >= 4 && 2 * end > lengthOf(word)) write(profiler, textAt(LONG, 5));
  endColumn(profiler);
}

/** The tag of the longest known word that this one ends with, as a compound ends with its head. */
function writeTail(profiler: Profiler, word: Text): void {
  for (let length = min(lengthOf(word) - 1, LONGEST_PART); length >= 3; length--) {
    const row = findRow(profiler.tags, hashOf(slice(word, lengthOf(word) - length, lengthOf(word))));
    if (row < 0) continue;
    write(profiler, tagOf(profiler, row));
    if (length >= 5) write(profiler, textAt(LONG, 5));
    break;
  }
  endColumn(profiler);
}

/**
 * The known word that shares the longest start with this one is often another form of it. Writes that word's tag
 * with this one's ending, and with the ending's length; then the tag and ending of a word that extends this one.
 */
function writeKin(profiler: Profiler, word: Text, own: i32): void {
  const tags = profiler.tags;
  if (profiler.sortedRows === 0) profiler.sortedRows = sortRows(tags);
  const place = placeOf(tags, profiler.sortedRows, word);
  const before = rowAt(tags, profiler.sortedRows, place - 1);
  const after = rowAt(tags, profiler.sortedRows, place + <i32>(own >= 0));
  const next = after < 0 ? NO_TEXT : wordOfRow(tags, after);
  const withBefore = before < 0 ? 0 : sharedLength(word, wordOfRow(tags, before));
  const withAfter = sharedLength(word, next);
  const shared = max(withBefore, withAfter);
  const kin = withBefore >= withAfter ? before : after;
  if (shared >= 3) writeWithEnding(profiler, kin, PLUS, slice(word, shared, lengthOf(word)));
  endColumn(profiler);
  if (shared >= 3) writeWithEnding(profiler, kin, ZERO + min(3, lengthOf(word) - shared), NO_TEXT);
  endColumn(profiler);
  if (withAfter > 0 && withAfter === lengthOf(word))
    writeWithEnding(profiler, after, MINUS, slice(next, withAfter, min(withAfter + 3, lengthOf(next))));
  endColumn(profiler);
}

/** The three likeliest tags, each with its grade. The guess from spelling counts as one occurrence. */
function writeGuesses(profiler: Profiler, word: Entry, row: i32, total: f64): void {
  const weights = profiler.weights;
  guessTags(profiler.guesser, word, row, 1, weights);
  for (let rank = 0; rank < 3; rank++) {
    const best = likeliest(weights, profiler.tags.labelCount);
    const grade = gradeOf(load<f64>(weights + (best << 3)) / (total + 1), PROBABILITY_STEPS);
    store<f64>(weights + (best << 3), 0);
    if (grade > 0) {
      write(profiler, listedText(profiler.nameUnits, profiler.nameEnds, best));
      writeUnit(profiler, SPACE);
      writeUnit(profiler, ZERO + grade);
    }
    endColumn(profiler);
  }
}

/** Gives the address of the word's Text [column], in the scratch space. Their units follow each other. */
export function profileOf(profiler: Profiler, entry: Entry): usize {
  const tags = profiler.tags;
  const word = textOf(tags.words, entry);
  const lower = inCase(tags.words, word, false);
  const row = findRow(tags, hashOf(word));
  const total = row < 0 ? 0 : totalOf(tags, row);
  const columns = claim(
    tags.words.scratch,
    8 * COLUMNS + 4 * lengthOf(lower) + 36 * profiler.longestName + 128,
  );
  memory.fill(columns, 0, 8 * COLUMNS);
  profiler.column = columns;
  profiler.start = profiler.at = columns + 8 * COLUMNS;
  writeTags(profiler, row);
  endColumn(profiler);
  write(profiler, tagOf(profiler, row));
  endColumn(profiler);
  if (row >= 0) {
    writeUnit(profiler, ZERO + gradeOf(total, COUNT_STEPS));
    writeUnit(profiler, ZERO + gradeOf(countOf(tags, firstEntry(tags, row)) / total, SHARE_STEPS));
  }
  endColumn(profiler);
  write(profiler, tagOf(profiler, row, 1));
  endColumn(profiler);
  writeCased(profiler, word, lower, row);
  if (total > RARE_COUNT) return columns;
  writeStem(profiler, lower);
  writeTail(profiler, lower);
  writeKin(profiler, word, row);
  if (profiler.guesser) writeGuesses(profiler, entry, row, total);
  return columns;
}

/** As `profileOf`, for the host. */
export function spellProfile(profiler: Profiler, entry: Entry): usize {
  rewind(profiler.tags.words.scratch);
  return profileOf(profiler, entry);
}
