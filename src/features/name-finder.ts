import { binary, type Exports } from "../generated/tagging.ts";
import type { Region } from "../runtime/arena.ts";
import { type Instance, instantiate } from "../runtime/loader.ts";
import { ATOM_BYTES, KEYS_AT_ONCE, KeyNumbering, type KeySink, writeAtoms } from "./key-table.ts";

/** Looks up attribute names that are given whole, by the fingerprints that templates' names have too. */
export class NameFinder {
  /** [name] → what the table gave for it, as of the last `find`. */
  readonly found: Region<Int32Array>;
  readonly #kernels: Exports;
  readonly #atoms: Region<Int32Array>;
  readonly #empty: number;
  readonly #counting: number;
  readonly #keys: number;

  constructor({ kernels, arena }: Instance<Exports>) {
    this.found = arena.region(Int32Array);
    this.#kernels = kernels;
    this.#atoms = arena.region(Int32Array);
    this.#empty = writeAtoms(arena.region(Int32Array), 0, [""]).pointer;
    this.#counting = arena.copy(new Int32Array(KEYS_AT_ONCE).map((_, index) => index)).pointer;
    this.#keys = arena.allocate(8 * KEYS_AT_ONCE);
  }

  find(names: readonly string[], table: KeySink): void {
    const atoms = writeAtoms(this.#atoms, 0, names).pointer;
    const target = this.found.reserve(names.length).pointer;
    for (let first = 0; first < names.length; first += KEYS_AT_ONCE) {
      const count = Math.min(KEYS_AT_ONCE, names.length - first);
      this.#kernels.startKeys(this.#keys, count, this.#empty);
      this.#kernels.extendKeys(this.#keys, count, atoms + first * ATOM_BYTES, this.#counting, this.#empty);
      table.lookUp(this.#keys, count, target + 4 * first, 4, first);
    }
  }
}

/** Numbers attribute names from 1, in order of first appearance. Each result lasts until the next call. */
export function numberNames(expected: number): (names: readonly string[]) => Int32Array {
  const instance = instantiate(binary);
  const numbering = new KeyNumbering(instance, expected);
  const finder = new NameFinder(instance);
  return (names) => {
    finder.find(names, numbering);
    return finder.found.view;
  };
}
