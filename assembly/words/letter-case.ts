/**
 * Capitals mean little in a headline, in shouted text or in text that has none. So each token is given its own case
 * joined with its sentence's style, and in the first two styles its word is replaced by that word in small letters.
 */
import { claim, rewind } from "../runtime/heap";
import { ask } from "../runtime/host";
import { LOWERCASE, propertiesOf, TITLECASE, UPPERCASE } from "./characters";
import { textOf } from "./spelling";
import { Entry, intern, Kind, keyEnd, kindOf, WordStore } from "./store";
import { lengthOf, pointAt, startOf, unitsIn } from "./text";

/** Both are in the order of src/words/letter-case.ts. */
enum Style {
  MIXED,
  LOWER,
  TITLE,
  UPPER,
}

enum Case {
  NONE,
  SMALL,
  CAPITAL,
  CAPITALS,
}

/** A word's field holds its Case, IS_LONG and IS_READ, and above them the entry of its small letters, or 0. */
const CASE_BITS = 3;
/** The bit that the last two cases share. */
const HAS_CAPITAL = 2;
const IS_LONG = 4;
const IS_READ = 8;
const ENTRY_BITS = ~63;
/** What stands for a Case before a sentence's first word. */
const START: u32 = 4;
/** Headlines leave words of up to this many letters without a capital. */
const SHORT_LETTERS = 4;

@unmanaged
export class Caser {
  words: WordStore;
  field: usize;
  /** The host's function from a text to the id of its small letters. */
  smallWord: i32;
}

function describe(words: WordStore, word: Entry): u32 {
  rewind(words.scratch);
  const text = textOf(words, word);
  let small = 0;
  let capitals = 0;
  let opensSmall = false;
  for (let index = 0; index < lengthOf(text); index += unitsIn(pointAt(text, index))) {
    const properties = propertiesOf(words, pointAt(text, index));
    if (properties & (UPPERCASE | TITLECASE)) capitals++;
    else if (properties & LOWERCASE && small++ === 0) opensSmall = capitals === 0;
  }
  if (opensSmall) return Case.SMALL | (small > SHORT_LETTERS ? IS_LONG : 0);
  if (capitals === 0) return Case.NONE;
  return capitals > 1 && small === 0 ? Case.CAPITALS : Case.CAPITAL;
}

/** A row keeps its other columns. */
function respell(caser: Caser, word: Entry): usize {
  const words = caser.words;
  rewind(words.scratch);
  const text = textOf(words, word);
  const small = ask(caser.smallWord, startOf(text), lengthOf(text));
  if (kindOf(word) !== Kind.ROW) return small;
  const bytes = keyEnd(word) - word.key;
  const row = claim(words.scratch, bytes);
  memory.copy(row, word.key, bytes);
  store<usize>(row, small);
  return changetype<usize>(intern(words, row, row + bytes, Kind.ROW));
}

/**
 * By the three lowest bits of a field: what a word says for a title; what it says for capitals throughout; and
 * whether it has a capital. They are the lanes of one vector, whose last is unused.
 */
// biome-ignore format: a table
const VOTES = memory.data<i32>([
  0, 0, 0, 0,
  -1, 0, 0, 0,
  1, -1, 1, 0,
  1, 2, 1, 0,
  0, 0, 0, 0,
  -4, 0, 0, 0,
]);

// @inline
function styleOf(votes: v128): Style {
  if (i32x4.extract_lane(votes, 2) === 0) return Style.LOWER;
  if (i32x4.extract_lane(votes, 0) <= 0) return Style.MIXED;
  return i32x4.extract_lane(votes, 1) > 0 ? Style.UPPER : Style.TITLE;
}

/**
 * Writes each token's word as it is to be read, and its item of u32 `names`, which is [setting][Case]. In a mixed
 * sentence the setting is the Case before, or START; in another it is START + its Style.
 */
export function readCases(
  caser: Caser,
  tokens: usize,
  starts: usize,
  sentenceCount: i32,
  names: usize,
  spellings: usize,
  cases: usize,
): void {
  const field = caser.field;
  for (; sentenceCount > 0; sentenceCount--, starts += 4) {
    const start = load<usize>(starts) << 2;
    const end = load<usize>(starts, 4) << 2;
    let votes = i32x4.splat(0);
    let before = START;
    // Most sentences are mixed, and so are done with in this one pass.
    for (let at = start; at < end; at += 4) {
      const word = load<usize>(tokens + at);
      if (load<u32>(word + field) === 0)
        store<u32>(word + field, IS_READ | describe(caser.words, changetype<Entry>(word)));
      const bits = load<u32>(word + field);
      votes = i32x4.add(votes, v128.load(VOTES + ((bits & (CASE_BITS | IS_LONG)) << 4)));
      store<usize>(spellings + at, word);
      store<u32>(cases + at, load<u32>(names + (before << 4) + ((bits & CASE_BITS) << 2)));
      before = bits & CASE_BITS;
    }
    const style = styleOf(votes);
    for (let at = start; style !== Style.MIXED && at < end; at += 4) {
      const word = load<usize>(tokens + at);
      const bits = load<u32>(word + field);
      store<u32>(cases + at, load<u32>(names + ((START + style) << 4) + ((bits & CASE_BITS) << 2)));
      if (!(bits & HAS_CAPITAL)) continue;
      if (!(bits & ENTRY_BITS)) store<u32>(word + field, bits | respell(caser, changetype<Entry>(word)));
      store<u32>(spellings + at, load<u32>(word + field) & ENTRY_BITS);
    }
  }
}
