/** Reads the keys of the store's entries. See assembly/words/store.ts. */
import { structs } from "../../generated/tagging.ts";
import type { WordStore } from "../../words/store.ts";
import { COLUMN_COUNT } from "./model.ts";

const { key: KEY, size: SIZE } = structs.Entry.fields;
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** A word as it is written, before any normalisation. */
export function writtenTextOf({ arena: { integers } }: WordStore, word: number): string {
  const [key, size] = [integers[(word + KEY[0]) >>> 2] >>> 0, integers[(word + SIZE[0]) >>> 2]];
  return decoder.decode(new Uint8Array(integers.buffer, key, size));
}

/** The words that are a fragment's columns. */
export function columnsOf({ arena: { integers } }: WordStore, row: number): number[] {
  const key = integers[(row + KEY[0]) >>> 2] >>> 2;
  return [...integers.subarray(key, key + COLUMN_COUNT)];
}
