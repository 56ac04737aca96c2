/** Letter case and equivalent spellings. Words are compared by their keys, and lemmas are made of their own letters. */
import { compose } from "../../text/compose.ts";
import { normalize } from "../../text/normalize.ts";

/** How a corpus writes its lemmas. */
export interface Orthography {
  /** Whether I is the capital of ı, and İ of i, as in Turkish. */
  hasDotlessI: boolean;
  /** Whether it prefers NFD to NFC. */
  isDecomposed: boolean;
  /** The characters that it prefers, though NFC replaces them, such as U+095C. */
  precomposed: string[];
}

/** Text without capitals is `lower`, in any script, and a lone capital is `title`. */
export const Casing = { lower: 0, title: 1, upper: 2, mixed: 3 } as const;

/** Marks, digits and modifier letters beyond ASCII, which writers choose among freely. */
const VARIABLE = /[^\0-\x7f\p{Ll}\p{Lo}\p{M}]/gu;

function plainMark(mark: string): string {
  const plain = normalize(mark);
  return plain.length === mark.length ? plain : mark;
}

/** Lower case, of the same length. Only İ would grow. */
export function lowerCase(text: string, { hasDotlessI }: Orthography): string {
  const lower = text.toLowerCase();
  if (lower === text) return text;
  return (hasDotlessI ? text.replaceAll("I", "ı") : text).replaceAll("İ", "i").toLowerCase();
}

function upperCase(text: string, { hasDotlessI }: Orthography): string {
  return (hasDotlessI ? text.replaceAll("i", "İ") : text).toUpperCase();
}

/** A text in lower case with plain marks and digits. It is as long as the text, so they share their offsets. */
export function keyOf(text: string, orthography: Orthography): string {
  const lower = lowerCase(text, orthography);
  return lower.search(VARIABLE) < 0 ? lower : lower.replace(VARIABLE, plainMark);
}

export function casingOf(text: string): number {
  if (text === text.toLowerCase()) return Casing.lower;
  const [first] = text;
  const rest = text.slice(first.length);
  if (rest === rest.toLowerCase()) return Casing.title;
  return text === text.toUpperCase() ? Casing.upper : Casing.mixed;
}

export function recase(text: string, casing: number, orthography: Orthography): string {
  if (casing === Casing.mixed) return text;
  if (casing === Casing.upper) return upperCase(text, orthography);
  const lower = lowerCase(text, orthography);
  if (casing === Casing.lower) return lower;
  const [first] = text;
  return upperCase(first, orthography) + lower.slice(first.length);
}

/** The canonically equivalent spelling that the corpus would write. */
export function respell(text: string, { isDecomposed, precomposed }: Orthography): string {
  let spelled = compose(text);
  if (isDecomposed) return spelled.normalize("NFD");
  for (const character of precomposed) spelled = spelled.replaceAll(compose(character), character);
  return spelled;
}
