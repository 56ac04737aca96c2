/** Ways of looking at a word, in any script. Lengths are in code points, so no letter is cut in two. */

function isHighSurrogate(text: string, index: number): boolean {
  return (text.charCodeAt(index) & 0xfc00) === 0xd800 && (text.charCodeAt(index + 1) & 0xfc00) === 0xdc00;
}

export function lengthOf(word: string): number {
  let length = 0;
  for (let index = 0; index < word.length; index += isHighSurrogate(word, index) ? 2 : 1) length++;
  return length;
}

/** The first `length` code points, or "" if the word is shorter. */
export function prefixOf(word: string, length: number): string {
  let end = 0;
  for (let taken = 0; taken < length; taken++) {
    if (end >= word.length) return "";
    end += isHighSurrogate(word, end) ? 2 : 1;
  }
  return word.slice(0, end);
}

/** The last `length` code points, or "" if the word is shorter. */
export function suffixOf(word: string, length: number): string {
  let start = word.length;
  for (let taken = 0; taken < length; taken++) {
    if (start <= 0) return "";
    start -= start > 1 && isHighSurrogate(word, start - 2) ? 2 : 1;
  }
  return word.slice(start);
}

const CLASS_PATTERNS: [RegExp, string][] = [
  [/[\p{Lu}\p{Lt}]/u, "A"],
  [/\p{Ll}/u, "a"],
  [/[\p{L}\p{M}]/u, "x"],
  [/\p{Nd}/u, "0"],
];
const classes = new Map<number, string>();

function classOf(codePoint: number): string {
  let name = classes.get(codePoint);
  if (name === undefined) {
    const character = String.fromCodePoint(codePoint);
    name = CLASS_PATTERNS.find(([pattern]) => pattern.test(character))?.[1] ?? character;
    classes.set(codePoint, name);
  }
  return name;
}

/** Each run of capitals as A, small letters as a, caseless letters as x and digits as 0: "Mk-10" is "Aa-0". */
export function shapeOf(word: string): string {
  let shape = "";
  let previous = "";
  for (let index = 0; index < word.length; index += isHighSurrogate(word, index) ? 2 : 1) {
    const name = classOf(word.codePointAt(index) as number);
    if (name !== previous) shape += name;
    previous = name;
  }
  return shape;
}
