/** What a model has learned about words outside its corpus, as columns. See assembly/words/word-table.ts. */
import { structs } from "../generated/tagging.ts";
import type { Arena } from "../runtime/arena.ts";
import { TextList } from "./text-list.ts";

export interface TableColumn {
  name: string;
  texts: string[];
  /** [slot] → the number of its text, from 1; or 0 for none. */
  values: Uint16Array;
}

export interface WordTable {
  /** [slot] → part of the hash of a word in lower case, or 0 if it is free. */
  keys: Uint16Array;
  columns: TableColumn[];
}

/** The kernels' WordTable. */
export function loadWordTable(arena: Arena, { keys, columns }: WordTable): number {
  const loaded = columns.map(({ texts, values }) => {
    const { units, ends } = new TextList(arena).load(texts);
    const fields = { values: arena.copy(values), units, ends, textCount: texts.length };
    return arena.struct(structs.TableColumn, fields).pointer;
  });
  return arena.struct(structs.WordTable, {
    keys: arena.copy(keys),
    slotCount: keys.length,
    columns: arena.list(loaded),
    columnCount: columns.length,
    texts: arena.allocate(8 * columns.length),
  }).pointer;
}
