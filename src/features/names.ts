import { range } from "../runtime/range.ts";
import { KeyTable } from "../words/key-table.ts";
import type { WordStore } from "../words/store.ts";
import { compileTemplate, FINGERPRINT_BYTES } from "./compile.ts";

/** Attribute names without their strings: a run's name i is its literals joined by the strings `parts[m][i]`. */
export interface AttributeNames {
  strings: string[];
  /** Attributes are numbered through the runs in order. */
  runs: { literals: string[]; count: number; parts: Int32Array[] }[];
}

/** Keys are made this many at a time, so that they stay in the nearest cache. */
export const KEYS_AT_ONCE = 1024;

/** A table from each name's hash to its value. */
export function tabulateNames(
  words: WordStore,
  { strings, runs }: AttributeNames,
  values: Int32Array,
): KeyTable {
  const { arena, kernels } = words;
  const table = new KeyTable(words, values.length);
  const base = words.fingerprint(
    strings,
    arena.allocate(FINGERPRINT_BYTES * strings.length),
    FINGERPRINT_BYTES,
  );
  const keys = arena.allocate(8 * KEYS_AT_ONCE);
  const widest = Math.max(0, ...runs.map(({ parts }) => parts.length));
  const numbers = Array.from({ length: widest + 1 }, () => arena.region(Int32Array, KEYS_AT_ONCE));
  const positions = arena.list(numbers.map(({ pointer }) => pointer));
  // Keys that come first never spill from their buckets, and the last runs are those looked up at every token.
  let start = values.length;
  for (const { literals, count, parts } of [...runs].reverse()) {
    start -= count;
    const macros = parts.map((_, macro): [number, number] => [macro, base]);
    const template = compileTemplate(words, literals, macros, FINGERPRINT_BYTES);
    for (let first = 0; first < count; first += KEYS_AT_ONCE) {
      const size = Math.min(KEYS_AT_ONCE, count - first);
      for (const [macro, ids] of parts.entries()) numbers[macro].load(ids.subarray(first, first + size));
      kernels.makeKeys(template, positions, 0, size, keys, 8);
      const own = values.subarray(start + first, start + first + size);
      kernels.storeKeys(table.pointer, keys, size, numbers[widest].load(own));
    }
  }
  return table;
}

/** Spells out every attribute's name, in order. Only inspection and export need the strings. */
export function spellNames({ strings, runs }: AttributeNames): string[] {
  return runs.flatMap(({ literals, count, parts }) =>
    Array.from({ length: count }, (_, index) =>
      parts.reduce((name, ids, macro) => name + strings[ids[index]] + literals[macro + 1], literals[0]),
    ),
  );
}

/** Names that are given whole, as in another tool's model. */
export function wholeNames(names: string[]): AttributeNames {
  const ids = range(names.length);
  return { strings: names, runs: [{ literals: ["", ""], count: names.length, parts: [ids] }] };
}
