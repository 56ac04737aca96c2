/**
 * Cuts runs into fragments, between which a CRF decides where tokens and sentences end. A fragment is a stretch of
 * letters, a stretch of digits, one other character, or one letter of a script without spaces. It also ends
 * wherever the rules end a token. Saved models depend on all of this, so it must not change.
 *
 * A fragment is a row of the store, with the columns that src/taggers/segmenter/templates.ts lists. A run's field
 * points to:
 *
 *   i32 traits, then for each fragment: its row, and the offset of its end in bytes
 */
import { claim } from "../../runtime/heap";
import {
  CASELESS,
  CLOSER,
  DIGIT,
  EMOJI,
  LETTER,
  LOWER,
  MARK,
  REGION,
  Run,
  STOP,
  UPPER,
} from "../../text/run";
import { passGap, Scan } from "../../text/scan";
import { BREAK, Flag } from "../../text/sentence-rules";
import { Entry, Kind } from "../../words/store";
import { pointAt } from "../../words/text";
import { bytesIn } from "../../words/utf8";
import { applyRules, intern, internAll } from "./host";

/** Each of these codes is a letter, which no normalisation changes. */
enum Shape {
  NONE = 0,
  CAPITALISED = 0x41,
  CAPITAL = 0x49,
  CAPITALS = 0x55,
  LOWER_CASE = 0x61,
  SMALL_LETTER = 0x69,
  CASELESS = 0x78,
  /** It may be an initial. */
  SHORT_CASELESS = 0x79,
  HAN = 0x48,
  HIRAGANA = 0x68,
  KATAKANA = 0x6b,
  SOUTH_EAST_ASIAN = 0x74,
  DIGITS = 0x64,
  STOP = 0x73,
  CLOSER = 0x63,
  UNIT = 0x75,
  OTHER = 0x70,
}

/** What follows a fragment: a space, or what the rules make of the place. */
export enum Gap {
  SPACE = 0x53,
  INSIDE = 0x49,
  TOKEN_END = 0x54,
  SENTENCE_END = 0x42,
}

const SHORT_UNITS = 3;
const NOT_AT_EDGE = 0x6e;
const ZERO = 0x30;
const ROW = memory.data(32, 16);
const CODE = memory.data(32, 16);

/** The script of a letter, if it is written without spaces. */
function unspacedShape(point: u32): Shape {
  if (point < 0xe00) return Shape.NONE;
  if (point < 0xf00 || point - 0x1000 < 0xa0 || point - 0x1780 < 0x80) return Shape.SOUTH_EAST_ASIAN;
  if (point - 0x3040 < 0x60) return Shape.HIRAGANA;
  if (point - 0x30a0 < 0x60 || point - 0xff66 < 0x3a) return Shape.KATAKANA;
  const isHan =
    point - 0x3005 < 3 || point - 0x3400 < 0x6c00 || point - 0xf900 < 0x200 || point - 0x20000 < 0x20000;
  return isHan ? Shape.HAN : Shape.NONE;
}

/** Whether a token of the rules is an address or an emoji. Few corpora have enough of those to learn from. */
function isUnit(run: Run, start: i32, end: i32): bool {
  if (run.classAt(start) & (EMOJI | REGION)) return true;
  if (end - start > 4 && run.has(start + 3, ".") && run.has(start, "wW") && run.has(start + 2, "wW"))
    return true;
  for (let at = start + 1; at + 2 < end; at++) {
    const unit = run.unitAt(at);
    if (unit === 0x40 || (unit === 0x3a && run.has(at + 1, "/"))) return true;
  }
  return false;
}

function isSpacedLetter(run: Run, at: i32): bool {
  return (run.classAt(at) & LETTER) !== 0 && unspacedShape(pointAt(run.text, at)) === Shape.NONE;
}

function fragmentEnd(run: Run, start: i32, tokenEnd: i32): i32 {
  const isOfLetters = isSpacedLetter(run, start);
  const kept = run.classAt(start) & DIGIT ? DIGIT | MARK : MARK;
  let end = run.after(start);
  while (end < tokenEnd && (run.classAt(end) & kept || (isOfLetters && isSpacedLetter(run, end))))
    end = run.after(end);
  return end;
}

function shapeOf(run: Run, start: i32, end: i32): Shape {
  const kind = run.classAt(start);
  const second = run.skip(run.after(start), MARK);
  if (kind & LOWER) return second < end ? Shape.LOWER_CASE : Shape.SMALL_LETTER;
  if (kind & UPPER)
    return second >= end ? Shape.CAPITAL : run.classAt(second) & UPPER ? Shape.CAPITALS : Shape.CAPITALISED;
  if (isSpacedLetter(run, start)) return end - start > SHORT_UNITS ? Shape.CASELESS : Shape.SHORT_CASELESS;
  if (kind & CASELESS) return unspacedShape(pointAt(run.text, start));
  return kind & DIGIT ? Shape.DIGITS : kind & STOP ? Shape.STOP : kind & CLOSER ? Shape.CLOSER : Shape.OTHER;
}

/** Puts in a column of the row the word of one or two ASCII characters, which are given low byte first. */
function putCode(words: usize, column: i32, code: u32): void {
  store<u32>(CODE, code);
  store<usize>(ROW + (column << 2), intern(words, CODE, CODE + 1 + <usize>(code > 0xff), Kind.WORD));
}

function endingCode(traits: i32): u32 {
  const isAbbreviation = traits & (Flag.REFERENCE | Flag.SHORT_CASELESS_WORD);
  return (ZERO + ((traits >> 3) & 7)) | (isAbbreviation ? 0x6100 : 0);
}

/** Gives a new run's field. */
function learnFragments(run: Run, word: Entry): usize {
  const words = changetype<usize>(run.words);
  const traits = applyRules(changetype<usize>(run), changetype<usize>(word));
  const list = claim(run.words.scratch, 4 + (run.length << 3));
  let item = list + 4;
  for (let token = run.firstEnd, at = 0, byte = word.key; token < run.ends; token += 4) {
    const tokenEnd = load<i32>(token) >> 1;
    const isWhole = isUnit(run, at, tokenEnd);
    for (; at < tokenEnd; item += 8) {
      const start = at;
      const first = byte;
      const end = isWhole ? tokenEnd : fragmentEnd(run, start, tokenEnd);
      for (; at < end; at = run.after(at)) byte += bytesIn(load<u8>(byte));
      let gap = end === run.length ? Gap.SPACE : Gap.INSIDE;
      if (end === tokenEnd && gap !== Gap.SPACE)
        gap = load<i32>(token, 4) & 1 ? Gap.SENTENCE_END : Gap.TOKEN_END;
      store<usize>(
        ROW,
        end - start === run.length ? changetype<usize>(word) : intern(words, first, byte, Kind.WORD),
      );
      putCode(words, 1, (isWhole ? Shape.UNIT : shapeOf(run, start, end)) | (gap << 8));
      putCode(words, 2, gap === Gap.SPACE ? endingCode(traits) : NOT_AT_EDGE);
      putCode(words, 3, start === 0 ? ZERO + (traits & 7) : NOT_AT_EDGE);
      store<usize>(item, intern(words, ROW, ROW + 16, Kind.ROW));
      store<usize>(item, byte - word.key, 4);
    }
  }
  store<i32>(list, traits);
  const kept = claim(run.words.data, item - list);
  memory.copy(kept, list, item - list);
  return kept;
}

/** As the rules' `addRuns`, but its tokens are fragments, and its sentences lie between the breaks that are certain. */
export function addFragments(
  scan: Scan,
  bounds: usize,
  count: i32,
  ids: usize,
  rows: usize,
  places: usize,
  starts: usize,
): i32 {
  internAll(changetype<usize>(scan.run.words), bounds, count, Kind.WORD, ids);
  const field = scan.field;
  const last = ids + (count << 2);
  // Reading the lists in a loop without branches brings them into the cache together.
  for (let id = ids; id < last; id += 4) scan.touched = load<i32>(load<usize>(load<usize>(id) + field));
  let fragment = scan.tokenCount;
  for (; ids < last; ids += 4, bounds += 8) {
    const word = load<usize>(ids);
    if (load<usize>(word + field) === 0)
      store<usize>(word + field, learnFragments(scan.run, changetype<Entry>(word)));
    const list = load<usize>(word + field);
    const start = load<usize>(bounds);
    if (start !== scan.at + 1 || load<u8>(scan.at) !== 0x20)
      scan.ending = passGap(scan, scan.at, start, scan.ending, scan.traits);
    if (scan.ending === BREAK) store<i32>(starts + (scan.sentenceCount++ << 2), fragment);
    const end = load<usize>(bounds, 4);
    for (let item = list + 4, from = start; from < end; item += 8, fragment++) {
      store<u32>(rows + (fragment << 2), load<u32>(item));
      store<usize>(places + (fragment << 3), from);
      from = start + load<usize>(item, 4);
      store<usize>(places + (fragment << 3), from, 4);
    }
    scan.ending = 0;
    scan.traits = load<i32>(list);
    scan.at = end;
  }
  scan.firmCount = scan.sentenceCount;
  scan.tokenCount = fragment;
  return fragment;
}
