/** What the tokenizer's kernels know of a character. See assembly/text/run.ts. */
import { JOINING } from "../words/characters.ts";
import { normalize } from "./normalize.ts";

const [LOWER, UPPER, CASELESS, DIGIT, MARK, EMOJI, REGION, STOP, CLOSER] = [1, 2, 4, 8, 16, 32, 64, 128, 256];
const CLASS_BITS = 9;
export const SIGNATURES = 2048;

/** Tried in order, so ASCII compiles no Unicode tables. U+0970 and U+0AF0 are abbreviation signs. */
const CLASSES: [RegExp, number][] = [
  [/[a-z]/, LOWER],
  [/[A-Z]/, UPPER],
  [/\d/, DIGIT],
  [/[.?!|…]/, STOP],
  [/[)\]}]/, CLOSER],
  [/[\0-~]/, 0],
  [/[\p{M}\p{Cf}\p{Emoji_Modifier}\u0970\u0af0]/u, MARK],
  [/\p{Ll}/u, LOWER],
  [/[\p{Lu}\p{Lt}]/u, UPPER],
  [/[\p{L}\p{Nl}]/u, CASELESS],
  [/\p{Nd}/u, DIGIT],
  // Bengali's currency sign U+09F7 is often typed for a danda. Unicode does not list the Tibetan shad.
  [/[\p{Sentence_Terminal}\u09f7\u0f0d\u0f0e]/u, STOP],
  [/[\p{Pe}\p{Pf}]/u, CLOSER],
  [/\p{Regional_Indicator}/u, REGION],
  [/\p{Extended_Pictographic}/u, EMOJI],
];

/**
 * A hash that is the same for every spelling and case of a word, and is the sum of those of its characters. It
 * lets a kernel see that a word is in no list without normalising it.
 */
export function signatureOf(word: string): number {
  const letters = normalize(word).toLowerCase().toUpperCase().normalize("NFD");
  let sum = 0;
  for (let at = 0; at < letters.length; at++) {
    const unit = letters[at] === "`" ? 0x27 : letters.charCodeAt(at);
    if (unit < 0x80 || !JOINING.test(letters[at])) sum += Math.imul(unit * unit, 0x9e3779b1) >>> 21;
  }
  return sum % SIGNATURES;
}

/** A character's class, with its signature above it. */
export function tokenBitsOf(character: string): number {
  const found = CLASSES.find(([test]) => test.test(character))?.[1] ?? 0;
  return found | (signatureOf(character) << CLASS_BITS);
}
