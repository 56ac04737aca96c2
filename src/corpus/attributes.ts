/**
 * Tokens that are given as their attributes, named as python-crfsuite names them.
 *
 * In a corpus such a token is packed into one string, its "word", so that whatever splits, joins or posts a
 * corpus works on it too: a marker, then `name` or `name \n value` for each attribute, each ended by a tab.
 */
import { InputError } from "../errors.ts";
import type { Sentences } from "./corpus.ts";

export type AttributeValue = string | number | boolean | AttributeItem;

/** A list of attribute names, a vector whose numbers are named from 0, or an object: `{ word: "the", length: 3 }`. */
export type AttributeItem =
  | readonly string[]
  | readonly number[]
  | Float32Array
  | Float64Array
  | ReadonlySet<string>
  | ReadonlyMap<string, AttributeValue | undefined>
  | { readonly [name: string]: AttributeValue | undefined };

/** Some tokens' attributes, end to end. */
export interface Attributes {
  names: string[];
  values: number[];
}

export const MARKER = "attributes:\t";
/** Scores are 32-bit floats, and a weight times a value has to fit in one. */
const LARGEST_VALUE = 1e30;
const RESERVED = "\t\n\0";

export function hasAttributes({ types }: Sentences): boolean {
  return types.columns[0][0]?.startsWith(MARKER) ?? false;
}

export function addAttribute({ names, values }: Attributes, name: string, value: number): void {
  if (!(Math.abs(value) <= LARGEST_VALUE)) {
    throw new InputError(
      `the attribute ${JSON.stringify(name)} is ${value}; give a number from -${LARGEST_VALUE} to ${LARGEST_VALUE}`,
    );
  }
  names.push(name);
  values.push(value);
}

function addField(target: Attributes, name: string, value: unknown): void {
  if (typeof value === "string") addAttribute(target, `${name}:${value}`, 1);
  else if (typeof value === "number" || typeof value === "boolean") addAttribute(target, name, Number(value));
  else if (value !== undefined) addItem(target, value, `${name}:`);
}

function wrongKind(prefix: string, found: unknown, expected: string): InputError {
  const owner = prefix ? `the attribute ${JSON.stringify(prefix.slice(0, -1))}` : "the token";
  return new InputError(`${owner} has ${typeof found === "string" ? `"${found}"` : found}; give ${expected}`);
}

/** Adds an item's attributes. A fault is thrown without a place. */
export function addItem(target: Attributes, item: unknown, prefix = ""): void {
  if (Array.isArray(item) || item instanceof Set) {
    const isVector = Array.isArray(item) && typeof item[0] === "number";
    let index = 0;
    for (const member of item) {
      if (typeof member !== (isVector ? "number" : "string"))
        throw wrongKind(prefix, member, "only strings in a list, or only numbers in an array");
      if (isVector) addAttribute(target, prefix + index++, member);
      else addAttribute(target, prefix + member, 1);
    }
  } else if (item instanceof Map) {
    for (const [key, value] of item) addField(target, prefix + key, value);
  } else if (typeof item === "object" && item !== null) {
    const values = Object.values(item);
    const keys = Object.keys(item);
    for (let index = 0; index < keys.length; index++) addField(target, prefix + keys[index], values[index]);
  } else {
    throw wrongKind(
      prefix,
      item,
      prefix ? "a string, number, boolean, list or object" : "a list or object of attributes",
    );
  }
}

export function packAttributes({ names, values }: Attributes): string {
  const fields = names.map((name, index) => {
    const safe = /[\t\n\0]/.test(name)
      ? name.replace(/[\t\n\0]/g, (it) => `\0${RESERVED.indexOf(it)}`)
      : name;
    return values[index] === 1 ? safe : `${safe}\n${values[index]}`;
  });
  return [MARKER.slice(0, -1), ...fields, ""].join("\t");
}

function addPacked({ names, values }: Attributes, text: string): void {
  const isEscaped = text.includes("\0");
  let valueAt = text.indexOf("\n");
  for (let start = MARKER.length, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf("\t", start);
    if (end < 0) end = text.length;
    const hasValue = valueAt >= 0 && valueAt < end;
    const name = text.slice(start, hasValue ? valueAt : end);
    names.push(isEscaped ? name.replace(/\0(\d)/g, (_, digit) => RESERVED[digit]) : name);
    values.push(hasValue ? Number(text.slice(valueAt + 1, end)) : 1);
    if (hasValue) valueAt = text.indexOf("\n", end);
  }
}

/** A packed token as a caller would give it. */
export function unpackAttributes(text: string): Map<string, number> {
  const attributes: Attributes = { names: [], values: [] };
  addPacked(attributes, text);
  const sums = new Map<string, number>();
  for (const [index, name] of attributes.names.entries())
    sums.set(name, (sums.get(name) ?? 0) + attributes.values[index]);
  return sums;
}

/** Says in which sentence and token an item's fault is. Both count from 0 here. */
export function placeInSentence(error: unknown, sentence: number, token: number): unknown {
  if (!(error instanceof InputError)) return error;
  return new InputError(`sentence ${sentence + 1}, token ${token + 1}: ${error.reason}`);
}

/**
 * The attributes of the tokens from `first` to `end`, which are packed or are still the caller's own items. `starts`
 * is [token - first + 1] → index into them.
 */
export function attributesOf(
  source: Sentences | { items: readonly unknown[]; sentenceStarts: Int32Array },
  first: number,
  end: number,
  sentencesBefore = 0,
): Attributes & { starts: number[] } {
  const found = { names: [] as string[], values: [] as number[], starts: [0] };
  let token = first;
  try {
    for (; token < end; token++) {
      if ("items" in source) addItem(found, source.items[token]);
      else addPacked(found, source.types.columns[0][source.tokens[token]]);
      found.starts.push(found.names.length);
    }
  } catch (error) {
    const { sentenceStarts } = source;
    const sentence = sentenceStarts.findLastIndex((start) => start <= token);
    throw placeInSentence(error, sentencesBefore + sentence, token - sentenceStarts[sentence]);
  }
  return found;
}
