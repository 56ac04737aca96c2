/** Writes tags into lines of JSON that have tokens, and changes nothing else in them. */

import { keyOfTarget, UNNAMED, valuesOf } from "../../corpus/targets.ts";
import {
  BACKSLASH,
  CLOSE_LIST,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  OPEN_LIST,
  OPEN_OBJECT,
  QUOTE,
} from "../ascii.ts";
import type { WriterOptions } from "../format.ts";
import { freeName } from "../records/passages.ts";
import { findList, holdsIntegers, jsonValue, type Members, type Sentence } from "./keys.ts";
import { spanKeysOf } from "./span-keys.ts";

function isTagList(value: unknown, length: number): boolean {
  return Array.isArray(value) && value.length === length && value.every((tag) => Object(tag) !== tag);
}

/** Where the value of a key stands in the text of a valid object. Of a repeated key, the last counts, as in JSON.parse. */
export function locate(text: string, key: string): [start: number, end: number] {
  let place: [number, number] = [0, 0];
  let name: string | undefined;
  for (let at = 0, depth = 0, from = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      for (at++; at < text.length && text.charCodeAt(at) !== QUOTE; at++)
        if (text.charCodeAt(at) === BACKSLASH) at++;
      continue;
    }
    if (code === OPEN_OBJECT || code === OPEN_LIST) depth++;
    if (depth === 1 && (code === OPEN_OBJECT || code === COLON || code === COMMA || code === CLOSE_OBJECT)) {
      const part = text.slice(from, at);
      if (name === key) place = [at - part.trimStart().length, from + part.trimEnd().length];
      name = code === COLON ? JSON.parse(part) : undefined;
      from = at + 1;
    }
    if (code === CLOSE_OBJECT || code === CLOSE_LIST) depth--;
  }
  return place;
}

/** A line with these keys set to JSON texts. The rest is copied as text, since parsing rounds numbers and reorders keys. */
function withKeys(text: string, members: Members, keys: Map<string, string>): string {
  let line = text.trimStart()[0] === "[" ? JSON.stringify(members) : text;
  for (const [key, value] of keys) {
    if (!Object.hasOwn(members, key)) continue;
    const [start, end] = locate(line, key);
    line = line.slice(0, start) + value + line.slice(end);
  }
  const last = line.slice(0, line.lastIndexOf("}")).trimEnd().length;
  let added = "";
  for (const [key, value] of keys)
    if (!Object.hasOwn(members, key)) added += `,${JSON.stringify(key)}:${value}`;
  return line.slice(0, last) + added + line.slice(last);
}

/** The keys that a sentence's tags and their spans go to, with their JSON texts. Its tokens start at `first` in `tags`. */
type KeyMaker = (sentence: Sentence, first: number) => Map<string, string>;

function keyMakerOf(tags: Int32Array, names: readonly string[], options: WriterOptions): KeyMaker {
  const { target, targets = [target ?? UNNAMED], integerTargets, spanKeys } = options;
  const usualKeys = targets.map((name) => keyOfTarget(name, target));
  /** [target][whether its tags are numbers][label] → its JSON text. */
  const spelled = targets.map((): string[][] => [new Array(names.length), new Array(names.length)]);
  return ({ rows, members, tagKey }, first) => {
    const keys = new Map<string, string>();
    const holdsOther = (key: string): boolean =>
      Object.hasOwn(members, key) && members[key] !== null && !isTagList(members[key], rows.length);
    for (const [index, usual] of usualKeys.entries()) {
      const tagAt = (token: number): string | undefined =>
        valuesOf(names[tags[first + token]], options)[index] || undefined;
      const key = usual === "tag" ? tagKey : freeName(findList(members, [usual]) ?? usual, holdsOther);
      const areIntegers = integerTargets?.includes(targets[index]) || holdsIntegers(members[key]);
      const texts = spelled[index][Number(areIntegers)];
      let list = "";
      for (let token = 0; token < rows.length; token++) {
        texts[tags[first + token]] ??= `,${JSON.stringify(jsonValue(tagAt(token), areIntegers))}`;
        list += texts[tags[first + token]];
      }
      keys.set(key, `[${list.slice(1)}]`);
      if (usual !== "tag" || !spanKeys) continue;
      const tagged = rows.map((row, token) => ({ ...row, tag: tagAt(token) }));
      addKeys(keys, spanKeysOf(tagged, spanKeys, { ...members, ...Object.fromEntries(keys) }));
    }
    return keys;
  };
}

function addKeys(keys: Map<string, string>, members: object = {}): void {
  for (const [key, value] of Object.entries(members))
    if (value !== undefined) keys.set(key, JSON.stringify(value));
}

/** `sentences` is [line] → what it holds, unless it is blank. `scores` is for those that have tokens. */
export function rewriteLines(
  lines: string[],
  sentences: (Sentence | undefined)[],
  options: WriterOptions,
  tags: Int32Array,
  names: readonly string[],
  scores?: readonly object[],
): string {
  const keysOf = keyMakerOf(tags, names, options);
  let [token, filled] = [0, 0];
  const tagged = sentences.map((sentence, index) => {
    if (!sentence) return "";
    const keys = keysOf(sentence, token);
    token += sentence.rows.length;
    if (sentence.rows.length > 0) addKeys(keys, scores?.[filled++]);
    return withKeys(lines[index], sentence.members, keys);
  });
  return tagged.join("\n");
}
