/**
 * Tokens that are given as their attributes, named as python-crfsuite names them.
 *
 * In a corpus such a token is packed into one string, its "word", so that whatever splits, joins or posts a
 * corpus works on it too: a marker, then `name` or `name \n value` for each attribute, each ended by a tab.
 */
import { InputError } from "../errors.ts";
import type { AttributeSink } from "../words/attribute-keys.ts";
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

export const MARKER = "attributes:\t";
/** Scores are 32-bit floats, and a weight times a value has to fit in one. */
const LARGEST_VALUE = 1e30;
export const RESERVED = "\t\n\0";

export function hasAttributes({ types }: Sentences): boolean {
  return types.columns[0][0]?.startsWith(MARKER) ?? false;
}

export function addAttribute(target: AttributeSink, name: string, value: number): void {
  if (!(Math.abs(value) <= LARGEST_VALUE)) {
    throw new InputError(
      `the attribute ${JSON.stringify(name)} is ${value}; give a number from -${LARGEST_VALUE} to ${LARGEST_VALUE}`,
    );
  }
  target.add(name, undefined, value);
}

function addField(target: AttributeSink, name: string, value: unknown): void {
  if (typeof value === "string") target.add(name, value, 1);
  else if (typeof value === "number" || typeof value === "boolean") addAttribute(target, name, Number(value));
  else if (value !== undefined) addItem(target, value, `${name}:`);
}

function wrongKind(prefix: string, found: unknown, expected: string): InputError {
  const owner = prefix ? `the attribute ${JSON.stringify(prefix.slice(0, -1))}` : "the token";
  return new InputError(`${owner} has ${typeof found === "string" ? `"${found}"` : found}; give ${expected}`);
}

function addName(target: AttributeSink, name: string, value: number): void {
  target.openText(name);
  target.addSlice(0, name.length, value);
}

function addMembers(
  target: AttributeSink,
  members: readonly unknown[],
  prefix: string,
  isVector: boolean,
): void {
  for (let index = 0; index < members.length; index++) {
    const member = members[index];
    if (isVector && typeof member === "number") addAttribute(target, prefix + index, member);
    else if (!isVector && typeof member === "string") addName(target, prefix ? prefix + member : member, 1);
    else throw wrongKind(prefix, member, "only strings in a list, or only numbers in an array");
  }
}

/** Adds an item's attributes. A fault is thrown without a place. */
export function addItem(target: AttributeSink, item: unknown, prefix = ""): void {
  if (Array.isArray(item) || item instanceof Set) {
    addMembers(
      target,
      Array.isArray(item) ? item : [...item],
      prefix,
      Array.isArray(item) && typeof item[0] === "number",
    );
  } else if (item instanceof Map) {
    for (const [key, value] of item) addField(target, prefix + key, value);
  } else if (typeof item === "object" && item !== null) {
    for (const key in item) {
      // biome-ignore lint/suspicious/noPrototypeBuiltins: in this loop V8 answers it for nothing, unlike Object.hasOwn.
      if (Object.prototype.hasOwnProperty.call(item, key))
        addField(target, prefix ? prefix + key : key, (item as Record<string, unknown>)[key]);
    }
  } else {
    throw wrongKind(
      prefix,
      item,
      prefix ? "a string, number, boolean, list or object" : "a list or object of attributes",
    );
  }
}

function addPacked(target: AttributeSink, text: string): void {
  const isEscaped = text.includes("\0");
  target.openText(text);
  let valueAt = text.indexOf("\n");
  for (let start = MARKER.length, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf("\t", start);
    if (end < 0) end = text.length;
    const hasValue = valueAt >= 0 && valueAt < end;
    const nameEnd = hasValue ? valueAt : end;
    const value = hasValue ? Number(text.slice(valueAt + 1, end)) : 1;
    if (isEscaped)
      addName(
        target,
        text.slice(start, nameEnd).replace(/\0(\d)/g, (_, digit) => RESERVED[digit]),
        value,
      );
    else target.addSlice(start, nameEnd, value);
    if (hasValue) valueAt = text.indexOf("\n", end);
  }
}

/** Attributes with their names spelled out. */
export class AttributeList implements AttributeSink {
  readonly entries: [name: string, value: number][] = [];
  #text = "";

  add(field: string, text: string | undefined, value: number): void {
    this.entries.push([text === undefined ? field : `${field}:${text}`, value]);
  }

  openText(text: string): void {
    this.#text = text;
  }

  addSlice(start: number, end: number, value: number): void {
    this.entries.push([this.#text.slice(start, end), value]);
  }
}

/** A packed token as a caller would give it. */
export function unpackAttributes(text: string): Map<string, number> {
  const list = new AttributeList();
  addPacked(list, text);
  const sums = new Map<string, number>();
  for (const [name, value] of list.entries) sums.set(name, (sums.get(name) ?? 0) + value);
  return sums;
}

/** Says in which sentence and token an item's fault is. Both count from 0 here. */
export function placeInSentence(error: unknown, sentence: number, token: number): unknown {
  if (!(error instanceof InputError)) return error;
  return new InputError(`sentence ${sentence + 1}, token ${token + 1}: ${error.reason}`);
}

/** Adds to `target` the attributes of the tokens from `first` to `end`, which are packed or are the caller's own items. */
export function readAttributes(
  target: AttributeSink,
  source: Sentences | { items: readonly unknown[]; sentenceStarts: Int32Array },
  first: number,
  end: number,
  sentencesBefore = 0,
): void {
  let token = first;
  try {
    for (; token < end; token++) {
      if ("items" in source) addItem(target, source.items[token]);
      else addPacked(target, source.types.columns[0][source.tokens[token]]);
      target.endToken?.();
    }
  } catch (error) {
    const { sentenceStarts } = source;
    const sentence = sentenceStarts.findLastIndex((start) => start <= token);
    throw placeInSentence(error, sentencesBefore + sentence, token - sentenceStarts[sentence]);
  }
}
