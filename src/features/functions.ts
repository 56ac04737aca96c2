import { lengthOf, prefixOf, shapeOf, suffixOf } from "../text/shape.ts";

/** Something a macro can do to a field. One that declares a second parameter takes a number, as in %suffix[0,0,3]. */
export type FieldFunction = (text: string, size: number) => string;

export type FieldFunctions = ReadonlyMap<string, FieldFunction>;

const flag = (isSo: boolean): string => (isSo ? "1" : "0");

/** Saved models name these, so what each gives must never change. */
export const BUILT_IN_FUNCTIONS: FieldFunctions = new Map<string, FieldFunction>([
  ["x", (text) => text],
  ["lower", (text) => text.toLowerCase()],
  ["prefix", prefixOf],
  ["suffix", suffixOf],
  ["shape", shapeOf],
  ["length", (text) => String(lengthOf(text))],
  ["short", (text, most) => flag(lengthOf(text) <= most)],
  ["capital", (text) => flag(/^[\p{Lu}\p{Lt}]/u.test(text))],
  ["digit", (text) => flag(/\p{Nd}/u.test(text))],
  ["symbol", (text) => flag(/^[\p{P}\p{S}]+$/u.test(text))],
  ["hyphen", (text) => flag(/\p{Pd}/u.test(text))],
  // Padding passes through every function unchanged, so this shows only whether the place is in the sentence.
  ["inside", () => "1"],
]);
