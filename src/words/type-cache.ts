import { type TypeTable, typeCount } from "../corpus/corpus.ts";

/** An integer for each type, kept between batches for as long as they share a table. */
export class TypeCache {
  #table: TypeTable | undefined;
  #values = new Int32Array(0);

  /** [type] → the value stored for it, or 0. `onReset` is called when the earlier values are dropped. */
  valuesFor(table: TypeTable, onReset?: () => void): Int32Array {
    if (table !== this.#table) {
      this.#table = table;
      this.#values = new Int32Array(0);
      onReset?.();
    }
    if (this.#values.length < typeCount(table)) {
      const grown = new Int32Array(2 * typeCount(table));
      grown.set(this.#values);
      this.#values = grown;
    }
    return this.#values;
  }
}
