/** Fingerprints of attribute names, and tables that map them to numbers. See assembly/features/keys.ts. */
import { type Exports, structs } from "../generated/tagging.ts";
import type { Region, Struct } from "../runtime/arena.ts";
import type { Instance } from "../runtime/loader.ts";

/** Attribute names without their strings: a run's name i is its literals joined by the atoms `parts[m][i]`. */
export interface AttributeNames {
  atoms: string[];
  /** Attributes are numbered through the runs in order. */
  runs: { literals: string[]; count: number; parts: Int32Array[] }[];
}

export const ATOM_BYTES = 16;
/** Keys are made this many at a time, so that they stay in the nearest cache. */
export const KEYS_AT_ONCE = 1024;
const BUCKET_BYTES = 64;
const KEYS_PER_BUCKET = 2;

/** Writes the texts' atoms to `block`, from the atom numbered `first`. */
export function writeAtoms(
  block: Region<Int32Array>,
  first: number,
  texts: readonly string[],
): Region<Int32Array> {
  const atoms = block.reserve(4 * (first + texts.length)).view;
  let at = 4 * first;
  for (const text of texts) {
    let firstHash = 0;
    let secondHash = 0;
    let firstPower = 1;
    let secondPower = 1;
    for (let index = 0; index < text.length; index++) {
      // Mixing the character first leaves no simple relation between neighbouring ones to cancel out.
      const mixed = Math.imul(text.charCodeAt(index) + 1, 0x85ebca6b);
      const code = mixed ^ (mixed >>> 15);
      firstHash = (Math.imul(firstHash, 0x9e3779b5) + code) | 0;
      secondHash = (Math.imul(secondHash, 0x27d4eb2b) + ((code << 13) | (code >>> 19))) | 0;
      firstPower = Math.imul(firstPower, 0x9e3779b5);
      secondPower = Math.imul(secondPower, 0x27d4eb2b);
    }
    atoms[at++] = firstHash;
    atoms[at++] = secondHash;
    atoms[at++] = firstPower;
    atoms[at++] = secondPower;
  }
  return block;
}

/** Where `count` keys' values go: every `step`th byte from `target`. `first` numbers the first key's item. */
export interface KeySink {
  lookUp(keys: number, count: number, target: number, step: number, first: number): void;
}

/** A fixed map from attribute names to 32-bit values. Any other name has the value 0. */
export class KeyTable implements KeySink {
  readonly #kernels: Exports;
  readonly #table: number;

  constructor({ kernels, arena }: Instance<Exports>, names: AttributeNames, values: Int32Array) {
    const bucketCount = Math.ceil(values.length / KEYS_PER_BUCKET) + 1;
    this.#kernels = kernels;
    this.#table = arena.struct(structs.KeyTable, {
      buckets: arena.allocate(bucketCount * BUCKET_BYTES),
      bucketCount,
    }).pointer;
    const atoms = writeAtoms(arena.region(Int32Array), 0, names.atoms);
    const literals = arena.region(Int32Array);
    const numbers = arena.region(Int32Array, KEYS_AT_ONCE);
    const keys = arena.allocate(8 * KEYS_AT_ONCE);
    let attribute = 0;
    for (const run of names.runs) {
      writeAtoms(literals, 0, run.literals);
      for (let first = 0; first < run.count; first += KEYS_AT_ONCE) {
        const count = Math.min(KEYS_AT_ONCE, run.count - first);
        kernels.startKeys(keys, count, literals.pointer);
        for (const [macro, parts] of run.parts.entries()) {
          const ids = numbers.load(parts.subarray(first, first + count));
          kernels.extendKeys(keys, count, atoms.pointer, ids, literals.pointer + (macro + 1) * ATOM_BYTES);
        }
        kernels.storeKeys(
          this.#table,
          keys,
          count,
          numbers.load(values.subarray(attribute, attribute + count)),
        );
        attribute += count;
      }
    }
  }

  lookUp(keys: number, count: number, target: number, step: number): void {
    this.#kernels.findKeys(this.#table, keys, count, target, step);
  }
}

type NumberingInstance = Instance<Pick<Exports, "numberKeys" | "storeKeys">>;

/** Numbers the keys that it is asked for, from 1, in order of first appearance. */
export class KeyNumbering implements KeySink {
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
    const bucketCount = Math.ceil(capacity / 3) + 1;
    this.#capacity = capacity;
    this.#keys.reserve(capacity);
    this.origins.reserve(capacity);
    this.#table.set({ buckets: arena.allocate(bucketCount * BUCKET_BYTES), bucketCount, size: 0 });
    const numbers = arena.copy(new Int32Array(this.size).map((_, index) => index + 1));
    kernels.storeKeys(this.#table.pointer, this.#keys.pointer, this.size, numbers.pointer);
  }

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
