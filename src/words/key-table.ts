/** Tables from texts' hashes to numbers. See assembly/words/keys.ts. */

import { type Exports, structs } from "../generated/tagging.ts";
import type { Arena, Region, Struct } from "../runtime/arena.ts";
import type { Instance } from "../runtime/loader.ts";
import { range } from "../runtime/range.ts";
import type { WordStore } from "./store.ts";
import type { TextList } from "./text-list.ts";

const BUCKET_BYTES = 64;
const KEYS_PER_BUCKET = 2.5;

function emptyTable(arena: Arena, buckets: number): Record<keyof typeof structs.KeyTable.fields, number> {
  const bucketCount = Math.ceil(buckets) + 1;
  return {
    buckets: arena.allocate(bucketCount * BUCKET_BYTES),
    bucketCount,
    size: 0,
    filter: arena.allocate(2 * bucketCount),
  };
}

/** A table with room for a number of keys. A key that it lacks has the value 0. */
export class KeyTable {
  readonly pointer: number;

  constructor({ arena }: WordStore, size: number) {
    const table = emptyTable(arena, size / KEYS_PER_BUCKET);
    // A page that is read before it is written has to be mapped twice.
    arena.integers.fill(0, table.buckets / 4, table.filter / 4);
    this.pointer = arena.struct(structs.KeyTable, table).pointer;
  }

  /** A table of texts, each with its value. */
  static of(words: WordStore, { units, ends }: TextList, values: Int32Array): KeyTable {
    const { arena, kernels } = words;
    const table = new KeyTable(words, values.length);
    const keys = arena.allocate(8 * values.length);
    kernels.fingerprintTexts(units.pointer, ends.pointer, values.length, keys, 8);
    kernels.storeKeys(table.pointer, keys, values.length, arena.copy(values).pointer);
    return table;
  }
}

type NumberingInstance = Omit<Instance<Pick<Exports, "numberKeys" | "storeKeys">>, "module">;

/** Numbers the keys that it is asked for, from 1, in order of first appearance. */
export class KeyNumbering {
  size = 0;
  /** [number - 1] → the item whose key it first was. */
  readonly origins: Region<Int32Array>;
  readonly #instance: NumberingInstance;
  readonly #table: Struct<keyof typeof structs.KeyTable.fields>;
  readonly #keys: Region<Float64Array>;
  #capacity = 0;

  constructor(instance: NumberingInstance, expected: number) {
    this.#instance = instance;
    this.#table = instance.arena.struct(structs.KeyTable);
    this.#keys = instance.arena.region(Float64Array);
    this.origins = instance.arena.region(Int32Array);
    this.#grow(expected);
  }

  #grow(capacity: number): void {
    const { arena, kernels } = this.#instance;
    this.#capacity = capacity;
    this.#keys.reserve(capacity);
    this.origins.reserve(capacity);
    this.#table.set(emptyTable(arena, capacity / 3));
    const numbers = arena.copy(range(this.size, 1));
    kernels.storeKeys(this.#table.pointer, this.#keys.pointer, this.size, numbers.pointer);
  }

  /** Writes each key's number to every `step`th byte from `target`. `first` numbers the first key's item. */
  lookUp(keys: number, count: number, target: number, step: number, first: number): void {
    if (this.size + count > this.#capacity) this.#grow(2 * (this.size + count));
    const table = this.#table.pointer;
    this.#instance.kernels.numberKeys(
      table,
      keys,
      count,
      target,
      step,
      this.#keys.pointer,
      this.origins.pointer,
      first,
    );
    this.size = this.#table.get("size");
  }
}
