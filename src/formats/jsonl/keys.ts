/** The keys of a JSON record that hold its tokens and tags, and those tags as JSON has them. */
import { CONLLU_COLUMNS, isSameName, LEMMA } from "../../corpus/targets.ts";
import type { Fault, ParsedRow } from "../format.ts";

export const TOKEN_KEYS = ["tokens", "words"];

export type Members = Record<string, unknown>;

/** A line, as it was read. */
export interface Sentence {
  rows: ParsedRow[];
  members: Members;
  tagKey: string;
  /** Set if the tags were made from the spans of a text, which `tagKey` then names. */
  faults?: Fault[];
}

/** A tag as JSON holds it. */
export function jsonTag(tag: string, areIntegers: boolean | undefined): string | number {
  return areIntegers && /^(0|-?[1-9]\d{0,14})$/.test(tag) ? Number(tag) : tag;
}

export function jsonValue(tag: string | undefined, areIntegers: boolean | undefined): string | number | null {
  return tag === undefined ? null : jsonTag(tag, areIntegers);
}

export function holdsIntegers(tags: unknown): boolean {
  return Array.isArray(tags) && tags.some(Number.isInteger);
}

/** The first of these keys, in any letter case, that holds a list. */
export function findList(members: Members, names: (string | undefined)[]): string | undefined {
  const lists = Object.keys(members).filter((key) => Array.isArray(members[key]));
  for (const name of names) for (const key of lists) if (key === name || isSameName(key, name)) return key;
  return undefined;
}

/** A model writes to the key that it was trained on. If that was only a table's column of tags, to `tags`. */
export function ownKey(target = "tags"): string {
  if (target === LEMMA) return "lemma";
  return CONLLU_COLUMNS.includes(target) || /^(tag|label|pos)$/i.test(target) ? "tags" : target;
}
