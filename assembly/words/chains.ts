/**
 * What the guesser reads of a word: its shape, and within that shape some chains of ever more specific steps. A step
 * is known by a 64-bit key, the hash of the steps up to it.
 */
import { caseOf, DIGIT, LETTER, LOWERCASE, propertiesOf, UPPERCASE } from "./characters";
import { extendHash } from "./fingerprints";
import { WordStore } from "./store";
import { lengthOf, Text, unitAt } from "./text";
import { commonestOf, findRow, WordTags } from "./word-tags";

const SUFFIXES = 0;
export const PREFIXES = 1;
const LENGTH = 2;
/** The tag of the longest training word that it starts with, and then the letters left over. */
const STEM = 3;
/** The tag of the word in another letter case. */
export const OTHER_CASE = 4;

/** The shape, and the most steps of each chain. */
export const MOST_STEPS = 1 + 6 + 5 + 1 + 4 + 1;

/** For the word last spelled: u64 [step] its keys, the shape's first; and i32 [chain + 1] → first step. */
export const KEYS = memory.data(8 * MOST_STEPS, 8);
const STARTS = memory.data<i32>([1, 0, 0, 0, 0, 0]);

// @inline
export function firstStep(chain: i32): i32 {
  return load<i32>(STARTS + (chain << 2));
}

// @inline
function extend(key: u64, symbol: u32): u64 {
  return (rotl<u64>(key, 23) ^ (symbol + 1)) * 0x9e3779b97f4a7c15;
}

/** Writes the key of one more step, and gives the next step. */
// @inline
function putStep(step: i32, key: u64, symbol: u32): i32 {
  store<u64>(KEYS + (step << 3), extend(key, symbol));
  return step + 1;
}

/** Writes a step for each of `count` units of the word, from `index` on in this direction. */
function putUnits(step: i32, key: u64, word: Text, index: i32, direction: i32, count: i32): i32 {
  for (; count > 0; count--, index += direction) {
    step = putStep(step, key, unitAt(word, index));
    key = extend(key, unitAt(word, index));
  }
  return step;
}

/** The commonest label + 1 of the training word with this hash, or 0. */
function commonestLabel(tags: WordTags, hash: u64): u32 {
  const found = findRow(tags, hash);
  return found < 0 ? 0 : commonestOf(tags, found) + 1;
}

function shapeOf(words: WordStore, word: Text): u32 {
  let first = 0;
  let rest = 0;
  let hasHyphen = false;
  for (let index = 0; index < lengthOf(word); index++) {
    const unit = unitAt(word, index);
    // Half of a surrogate pair counts as a letter.
    const kind = propertiesOf(words, unit) | select<i32>(LETTER, 0, unit >> 11 === 0xd800 >> 11);
    if (index === 0) first = kind;
    else rest |= kind;
    if (unit === 0x2d) hasHyphen = true;
  }
  const all = first | rest;
  if (first & UPPERCASE) return (rest & (UPPERCASE | LOWERCASE)) === UPPERCASE ? 1 : 2;
  if (all & DIGIT) return all & LETTER ? 3 : 4;
  if (!(all & LETTER)) return 5;
  return hasHyphen ? 6 : 7;
}

function putStem(tags: WordTags, step: i32, key: u64, word: Text): i32 {
  const length = lengthOf(word);
  let stemLabel: u32 = 0;
  let stemEnd = length;
  let hash: u64 = 0;
  for (let end = 1; end < length; end++) {
    hash = extendHash(hash, unitAt(word, end - 1));
    const label = end >= max(2, length - 6) ? commonestLabel(tags, hash) : 0;
    if (label === 0) continue;
    stemLabel = label;
    stemEnd = end;
  }
  return putUnits(
    putStep(step, key, stemLabel),
    extend(key, stemLabel),
    word,
    stemEnd,
    1,
    min(length - stemEnd, 3),
  );
}

/**
 * The commonest label + 1 of the word in its other case, 0 if that is unknown, or -1 if it has no case. A word that
 * starts with a capital is lowered; any other is given one.
 */
function labelInOtherCase(tags: WordTags, word: Text): i32 {
  const initial = lengthOf(word) === 0 ? 0 : propertiesOf(tags.words, unitAt(word, 0));
  if (!(initial & (UPPERCASE | LOWERCASE))) return -1;
  let hash: u64 = 0;
  for (let at = 0; at < lengthOf(word); at++) {
    const unit = unitAt(word, at);
    const changes = at === 0 || initial & propertiesOf(tags.words, unit) & UPPERCASE;
    hash = extendHash(hash, changes ? caseOf(tags.words, unit, !(initial & UPPERCASE)) : unit);
  }
  return commonestLabel(tags, hash);
}

/** Writes the keys of the word's first `chainCount` chains. Gives its label in the other case, or less than 0. */
export function spellChains(tags: WordTags, word: Text, chainCount: i32): i32 {
  const length = lengthOf(word);
  const otherCase = chainCount > OTHER_CASE ? labelInOtherCase(tags, word) : -1;
  let step = putStep(0, 0, shapeOf(tags.words, word));
  for (let chain = 0; chain < chainCount; chain++) {
    const key = extend(load<u64>(KEYS), chain);
    if (chain === SUFFIXES) step = putUnits(step, key, word, length - 1, -1, min(length, 6));
    else if (chain === PREFIXES) step = putUnits(step, key, word, 0, 1, min(length, 5));
    else if (chain === LENGTH) step = putStep(step, key, min(length, 12));
    else if (chain === STEM) step = putStem(tags, step, key, word);
    else if (otherCase >= 0) step = putStep(step, key, otherCase);
    store<i32>(STARTS + ((chain + 1) << 2), step);
  }
  return otherCase - 1;
}
