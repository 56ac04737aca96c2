import type { AttributeNames } from "./key-table.ts";

/** Spells out every attribute's name, in order. Only inspection and export need the strings. */
export function spellNames({ atoms, runs }: AttributeNames): string[] {
  return runs.flatMap(({ literals, count, parts }) =>
    Array.from({ length: count }, (_, index) =>
      parts.reduce((name, ids, macro) => name + atoms[ids[index]] + literals[macro + 1], literals[0]),
    ),
  );
}

/** Names that are given whole, as in another tool's model. */
export function wholeNames(names: string[]): AttributeNames {
  const ids = new Int32Array(names.length).map((_, index) => index);
  return { atoms: names, runs: [{ literals: ["", ""], count: names.length, parts: [ids] }] };
}
