/** What templates' functions make of a word. Saved models name these, so what each gives must never change. */
import { claim, rewind } from "../runtime/heap";
import {
  DASH,
  DIGIT,
  LETTER,
  LOWERCASE,
  MARK,
  propertiesOf,
  SYMBOL,
  TITLECASE,
  UPPERCASE,
} from "../words/characters";
import { putFingerprint } from "../words/fingerprints";
import { Profiler, profileOf } from "../words/profile";
import { inCase, textOf, transform } from "../words/spelling";
import { columnOf, Entry, Kind, kindOf, WordStore } from "../words/store";
import {
  lengthOf,
  NO_TEXT,
  pointAt,
  putPoint,
  putUnit,
  slice,
  Text,
  textAt,
  textBetween,
  unitsIn,
} from "../words/text";
import { readColumns, WordTable } from "../words/word-table";

/** In the order of src/features/functions.ts. */
enum Operation {
  SAME,
  LOWER,
  PREFIX,
  SUFFIX,
  SHAPE,
  LENGTH,
  SHORT,
  CAPITAL,
  DIGIT,
  SYMBOL,
  HYPHEN,
  INSIDE,
}

/** One function of one column, or of an earlier view. */
@unmanaged
class View {
  /** An Operation; or -1 for a function of the host's, whose number is then `size`. */
  operation: i32;
  parent: i32;
  column: i32;
  size: i32;
}

/** The views of one group of columns. */
@unmanaged
export class Views {
  words: WordStore;
  /** View [count], and the Text [count] that they made of the last word. */
  list: usize;
  count: i32;
  texts: usize;
  /** The columns from `firstProfiled` on are the word's profile, and those from `firstTabled` on are the table's. */
  profiler: Profiler | null;
  firstProfiled: i32;
  table: WordTable | null;
  firstTabled: i32;
}

const DIGITS = memory.data<u16>([48, 49]);

// @inline
function flag(isSo: bool): Text {
  return textAt(DIGITS + ((<usize>isSo) << 1), 1);
}

/** Lengths are in code points, so that no letter is cut in two. */
function countPoints(text: Text): i32 {
  let count = 0;
  for (let index = 0; index < lengthOf(text); index += unitsIn(pointAt(text, index))) count++;
  return count;
}

/** The first or last `size` code points, or nothing if the text is shorter. */
export function affixOf(text: Text, size: i32, isSuffix: bool): Text {
  const length = lengthOf(text);
  let taken = 0;
  for (; size > 0 && taken < length; size--)
    taken += unitsIn(pointAt(text, isSuffix ? max(0, length - taken - 2) : taken));
  if (size > 0) return NO_TEXT;
  return isSuffix ? slice(text, length - taken, length) : slice(text, 0, taken);
}

/** Each run of capitals as A, small letters as a, caseless letters as x and digits as 0: "Mk-10" is "Aa-0". */
function shapeOf(words: WordStore, text: Text): Text {
  const start = claim(words.scratch, (lengthOf(text) << 1) + 2);
  let end = start;
  for (let index = 0, previous = <u32>-1; index < lengthOf(text); ) {
    let name = pointAt(text, index);
    index += unitsIn(name);
    const properties = propertiesOf(words, name);
    if (properties & (UPPERCASE | TITLECASE)) name = 0x41;
    else if (properties & LOWERCASE) name = 0x61;
    else if (properties & (LETTER | MARK)) name = 0x78;
    else if (properties & DIGIT) name = 0x30;
    if (name !== previous) end = putPoint(end, name);
    previous = name;
  }
  return textBetween(start, end);
}

function decimal(words: WordStore, value: i32): Text {
  const end = claim(words.scratch, 20) + 20;
  let start = end;
  do {
    start -= 2;
    putUnit(start, 48 + (value % 10));
    value /= 10;
  } while (value > 0);
  return textBetween(start, end);
}

/** Whether some character has one of the properties or, with `isLacking`, has none of them. */
function hasSome(words: WordStore, text: Text, properties: i32, isLacking: bool): bool {
  for (let index = 0; index < lengthOf(text); index += unitsIn(pointAt(text, index)))
    if (((propertiesOf(words, pointAt(text, index)) & properties) === 0) === isLacking) return true;
  return false;
}

function apply(words: WordStore, view: View, text: Text): Text {
  switch (view.operation) {
    case Operation.SAME:
      return text;
    case Operation.LOWER:
      return inCase(words, text, false);
    case Operation.PREFIX:
    case Operation.SUFFIX:
      return affixOf(text, view.size, view.operation === Operation.SUFFIX);
    case Operation.SHAPE:
      return shapeOf(words, text);
    case Operation.LENGTH:
      return decimal(words, countPoints(text));
    case Operation.SHORT:
      return flag(countPoints(text) <= view.size);
    case Operation.CAPITAL:
      return flag(hasSome(words, affixOf(text, 1, false), UPPERCASE | TITLECASE, false));
    case Operation.DIGIT:
      return flag(hasSome(words, text, DIGIT, false));
    case Operation.SYMBOL:
      return flag(lengthOf(text) > 0 && !hasSome(words, text, SYMBOL, true));
    case Operation.HYPHEN:
      return flag(hasSome(words, text, DASH, false));
    // Padding passes through every function unchanged, so this shows only whether the place is in the sentence.
    case Operation.INSIDE:
      return flag(true);
    default:
      return transform(words, view.size, text);
  }
}

// @inline
function viewAt(views: Views, index: i32): View {
  return changetype<View>(views.list + (index << 4));
}

/** A view's text, given its parent's and the word's profile, if it has one. */
// @inline
function textOfView(views: Views, word: Entry, view: View, parent: Text, profile: usize): Text {
  const isGiven = view.column < views.firstProfiled;
  const source = isGiven ? columnOf(word, view.column) : word;
  if (kindOf(source) === Kind.VERBATIM) return textOf(views.words, source);
  if (view.parent >= 0) return apply(views.words, view, parent);
  if (isGiven) return apply(views.words, view, textOf(views.words, source));
  const derived =
    view.column < views.firstTabled
      ? profile + ((view.column - views.firstProfiled) << 3)
      : changetype<WordTable>(views.table).texts + ((view.column - views.firstTabled) << 3);
  return apply(views.words, view, load<Text>(derived));
}

function startWord(views: Views, word: Entry): usize {
  const words = views.words;
  rewind(words.scratch);
  if (views.table) readColumns(changetype<WordTable>(views.table), inCase(words, textOf(words, word), false));
  return views.profiler ? profileOf(changetype<Profiler>(views.profiler), word) : 0;
}

/** Writes the fingerprint of each view of `count` words, as [view][word], with room for `room` words in a view. */
export function fingerprintViews(views: Views, list: usize, count: i32, target: usize, room: i32): void {
  for (let index = 0; index < count; index++, target += 16) {
    const word = load<Entry>(list + (index << 2));
    const profile = startWord(views, word);
    for (let at = 0; at < views.count; at++) {
      const view = viewAt(views, at);
      const text = textOfView(
        views,
        word,
        view,
        load<Text>(views.texts + (max(0, view.parent) << 3)),
        profile,
      );
      store<Text>(views.texts + (at << 3), text);
      putFingerprint(target + ((at * room) << 4), text);
    }
  }
}

function follow(views: Views, word: Entry, view: View, profile: usize): Text {
  const parent = view.parent < 0 ? NO_TEXT : follow(views, word, viewAt(views, view.parent), profile);
  return textOfView(views, word, view, parent, profile);
}

/** Gives the address of one view's Text, for the host to read. */
export function spellView(views: Views, word: Entry, index: i32): usize {
  store<Text>(views.texts, follow(views, word, viewAt(views, index), startWord(views, word)));
  return views.texts;
}
