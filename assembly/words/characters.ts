/**
 * What kernels know of Unicode. The host describes each code point when it is first met, so no table is shipped.
 *
 *   characters   [code point] × 8 bytes: u32 properties, then u16 lower case and u16 upper case
 *
 * The characters beyond the basic plane have a second table, of 8 MB, made when the first of them is met. V8 collects
 * the host's whole heap for each 64 MB of new WebAssembly memory, touched or not, so a new store should ask for little.
 */
import { allocate, describeCharacter } from "../runtime/host";
import { WordStore } from "./store";

/** General categories. src/words/characters.ts lists all the bits in the same order. */
export const UPPERCASE = 1 << 0;
export const TITLECASE = 1 << 1;
export const LOWERCASE = 1 << 2;
export const LETTER = 1 << 3;
export const MARK = 1 << 4;
export const DIGIT = 1 << 5;
/** Punctuation too. */
export const SYMBOL = 1 << 6;
export const DASH = 1 << 7;
/** It is normalised together with the character before it. */
export const JOINING = 1 << 8;
// Bits 9 to 28 are the tokenizer's, in assembly/text/run.ts.
/** The model's normalisation changes it, even alone. */
export const RESPELLED = 1 << 29;
/** One of its cases takes several units or depends on its neighbours, so the table's does not serve. */
export const IRREGULAR_CASE = 1 << 30;

const BASIC_POINTS: u32 = 0x10000;
const ASTRAL_POINTS: u32 = 0x100000;

function astralEntryOf(words: WordStore, point: u32): usize {
  if (words.astralCharacters === 0) words.astralCharacters = allocate(ASTRAL_POINTS << 3);
  return words.astralCharacters + ((point - BASIC_POINTS) << 3);
}

// @inline
function entryOf(words: WordStore, point: u32): usize {
  return point < BASIC_POINTS ? words.characters + (point << 3) : astralEntryOf(words, point);
}

// @inline
export function propertiesOf(words: WordStore, point: u32): i32 {
  const entry = entryOf(words, point);
  if (load<i32>(entry) === 0) describeCharacter(point, entry);
  return load<i32>(entry);
}

// @inline
export function addProperties(words: WordStore, point: u32, bits: i32): void {
  store<i32>(entryOf(words, point), propertiesOf(words, point) | bits);
}

/** The first unit of a described character in the other case. */
// @inline
export function caseOf(words: WordStore, unit: u32, isUpper: bool): u32 {
  return load<u16>(words.characters + (unit << 3) + (isUpper ? 6 : 4));
}
