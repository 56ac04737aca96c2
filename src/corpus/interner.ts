import { type TypeTable, typeCount } from "./corpus.ts";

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
  readonly #keys = new StringInterner();

  constructor(columnCount = 1) {
    const columns = columnCount === 1 ? [this.#keys.strings] : Array.from({ length: columnCount }, () => []);
    this.table = { columns };
  }

  /** The type of a word, in a table of one column. */
  addWord(word: string): number {
    return this.#keys.add(word);
  }

  /** The type of a row. Fields beyond the table's columns are ignored. */
  addRow(fields: readonly string[]): number {
    const { columns } = this.table;
    if (columns.length === 1) return this.addWord(fields[0]);
    const row = fields.length === columns.length ? fields : fields.slice(0, columns.length);
    const type = this.#addKeyed(row.join("\0"), row);
    // Joined rows coincide only if a field holds a NUL. JSON, which is slower, never holds one.
    return type >= 0 ? type : this.#addKeyed(JSON.stringify(row), row);
  }

  /** The type with this key, or -1 if that is another row's. */
  #addKeyed(key: string, row: readonly string[]): number {
    const { columns } = this.table;
    const type = this.#keys.add(key);
    if (type < typeCount(this.table))
      return row.every((field, at) => field === columns[at][type]) ? type : -1;
    for (let column = 0; column < columns.length; column++) columns[column].push(row[column]);
    return type;
  }
}

/** Lets a cache of per-type results keep up with a table that grows between batches, or is replaced. */
export class TypeTracker {
  #table: TypeTable | undefined;
  #count = 0;

  /** The first type of `table` not covered by an earlier call. It is 0 for a new table: forget the old one's. */
  advance(table: TypeTable): number {
    const first = table === this.#table ? this.#count : 0;
    this.#table = table;
    this.#count = typeCount(table);
    return first;
  }
}
