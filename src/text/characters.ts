/** The classes of characters that the tokenizer tells apart. Each is one bit, so that a set is a mask. */
export const LOWER = 1;
export const UPPER = 2;
/** A letter of a script that has no case. */
export const CASELESS = 4;
export const DIGIT = 8;
/** Belongs to the character before it: vowel signs, ZWJ and ZWNJ, skin tones, variation selectors. */
export const MARK = 16;
export const EMOJI = 32;
/** Half of a flag emoji. */
export const REGION = 64;
/** May end a sentence. */
export const STOP = 128;
/** A closing bracket or quotation mark. */
export const CLOSER = 256;
export const OTHER = 512;

export const LETTER = LOWER | UPPER | CASELESS;
export const WORD = LETTER | DIGIT | MARK;

/** Tried in order. U+0970 and U+0AF0 are the abbreviation signs of Devanagari and Gujarati. */
const TESTS: [RegExp, number][] = [
  [/[a-z]/, LOWER],
  [/[A-Z]/, UPPER],
  [/\d/, DIGIT],
  [/[.?!|…]/, STOP],
  [/[)\]}]/, CLOSER],
  [/[!-~]/, OTHER],
  [/[\p{M}\p{Cf}\p{Emoji_Modifier}\u0970\u0af0]/u, MARK],
  [/\p{Ll}/u, LOWER],
  [/[\p{Lu}\p{Lt}]/u, UPPER],
  [/[\p{L}\p{Nl}]/u, CASELESS],
  [/\p{Nd}/u, DIGIT],
  [/\p{Sentence_Terminal}/u, STOP],
  [/[\p{Pe}\p{Pf}]/u, CLOSER],
  [/\p{Regional_Indicator}/u, REGION],
  [/\p{Extended_Pictographic}/u, EMOJI],
];

/** [code point] → class, or 0 until it is first met. Later planes are too rare to keep. */
const classes = new Uint16Array(0x20000);

/** The bits that all surrogates share. */
const SURROGATES = 0xd800 >> 11;

function classify(point: number): number {
  if (point < classes.length && classes[point] !== 0) return classes[point];
  const character = String.fromCodePoint(point);
  const found = TESTS.find(([test]) => test.test(character))?.[1] ?? OTHER;
  if (point < classes.length && point >> 11 !== SURROGATES) classes[point] = found;
  return found;
}

/** The class of the character at `at`, or 0 past the end. */
export function classAt(text: string, at: number): number {
  if (at >= text.length) return 0;
  // No surrogate's class is kept, so this passes over both halves of a pair.
  const known = classes[text.charCodeAt(at)];
  return known === 0 ? classify(text.codePointAt(at) as number) : known;
}

/** The offset after the character at `at`. */
export function after(text: string, at: number): number {
  return text.charCodeAt(at) >= 0xd800 && (text.codePointAt(at) as number) > 0xffff ? at + 2 : at + 1;
}

/** The offset after the run of characters from `at` whose classes are in `mask`. */
export function skip(text: string, at: number, mask: number): number {
  let end = at;
  while (classAt(text, end) & mask) end = after(text, end);
  return end;
}
