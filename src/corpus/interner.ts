import type { TypeTable } from "./corpus.ts";

/** Numbers distinct strings from 0, in order of first appearance. */
export class StringInterner {
  readonly strings: string[] = [];
  readonly #ids = new Map<string, number>();

  constructor(strings: Iterable<string> = []) {
    for (const text of strings) this.add(text);
  }

  add(text: string): number {
    let id = this.#ids.get(text);
    if (id === undefined) {
      id = this.strings.push(text) - 1;
      this.#ids.set(text, id);
    }
    return id;
  }

  /** The string's id, or -1. */
  find(text: string): number {
    return this.#ids.get(text) ?? -1;
  }
}

/** Fills a type table, giving equal rows the same type. */
export class TypeInterner {
  readonly table: TypeTable;
  /** The first type of each word. Most words have only one, so few rows need a key of their own. */
  readonly #byWord = new Map<string, number>();
  readonly #byRow = new Map<string, number>();

  constructor(columnCount = 1) {
    this.table = { columns: Array.from({ length: columnCount }, () => []) };
  }

  /** The type of a word, in a table of one column. */
  addWord(word: string): number {
    return this.addRow([word]);
  }

  /** The type of a row. Fields beyond the table's columns are ignored. */
  addRow(fields: readonly string[]): number {
    const { columns } = this.table;
    const first = this.#byWord.get(fields[0]);
    if (first === undefined) return this.#append(this.#byWord, fields[0], fields);
    let column = 1;
    while (column < columns.length && columns[column][first] === fields[column]) column++;
    if (column === columns.length) return first;
    const key = JSON.stringify(fields.slice(0, columns.length));
    return this.#byRow.get(key) ?? this.#append(this.#byRow, key, fields);
  }

  #append(index: Map<string, number>, key: string, fields: readonly string[]): number {
    const { columns } = this.table;
    const type = columns[0].length;
    for (let column = 0; column < columns.length; column++) columns[column].push(fields[column]);
    index.set(key, type);
    return type;
  }
}
