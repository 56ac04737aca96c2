/** Builds the double-array trie that trie-reader.ts describes, sorting the keys by radix on the way down. */
import { UsageError } from "../../errors.ts";
import { grown } from "../../runtime/grown.ts";
import type { Keys } from "../keys.ts";

/** CRF++ looks up without checking bounds, so this many empty cells follow the last base. */
const SPARE_CELLS = 257;
/** Holes further than this below the highest base are given up, which bounds each search. */
const SEARCH_WINDOW = 512;
const INSERTION_SORT_BELOW = 24;

/** Hands out bases, testing 32 at a time against two sets of bits. */
class Placer {
  cells: Int32Array;
  highestBase = 0;
  #takenBases: Int32Array;
  #takenCells: Int32Array;
  /** [code] → the first word of bases that may still have room for a node with this one child. */
  readonly #firstWords = new Int32Array(257);

  constructor(expectedCells: number) {
    const words = (expectedCells >> 5) + 32;
    this.cells = new Int32Array(64 * words);
    this.#takenBases = new Int32Array(words);
    this.#takenCells = new Int32Array(words);
    this.#takenBases[0] = 1;
    this.#takenCells[0] = 1;
  }

  #reserve(words: number): void {
    this.#takenBases = grown(this.#takenBases, words);
    this.#takenCells = grown(this.#takenCells, words);
    this.cells = grown(this.cells, 64 * words);
  }

  /** The lowest unused base in the window whose cells for the first `count` codes are free. It takes them. */
  place(codes: Int32Array, count: number): number {
    const words = (this.highestBase >> 5) + 24;
    if (words > this.#takenBases.length) this.#reserve(words);
    const bases = this.#takenBases;
    const taken = this.#takenCells;
    let word = Math.max(this.#firstWords[codes[0]], (this.highestBase - SEARCH_WINDOW) >> 5);
    let free = 0;
    for (; ; word++) {
      free = ~bases[word];
      for (let index = 0; index < count && free !== 0; index++) {
        const at = word + (codes[index] >> 5);
        const shift = codes[index] & 31;
        free &= ~((taken[at] >>> shift) | ((taken[at + 1] << 1) << (31 - shift)));
      }
      if (free !== 0) break;
    }
    if (count === 1) this.#firstWords[codes[0]] = word;
    const base = 32 * word + 31 - Math.clz32(free & -free);
    bases[word] |= free & -free;
    for (let index = 0; index < count; index++) {
      const cell = base + codes[index];
      taken[cell >> 5] |= 1 << cell;
      this.cells[2 * cell + 1] = base;
    }
    if (base > this.highestBase) this.highestBase = base;
    return base;
  }
}

/** The keys' indexes, put in order one byte at a time. */
class KeySorter {
  readonly order: Int32Array;
  /** [place in `order`] → the byte that it was last sorted by. */
  readonly digits: Uint8Array;
  readonly #keys: Keys;
  readonly #spare: Int32Array;
  readonly #counts = new Int32Array(256);

  constructor(keys: Keys) {
    this.#keys = keys;
    this.order = new Int32Array(keys.starts.length - 1).map((_, index) => index);
    this.digits = new Uint8Array(this.order.length);
    this.#spare = new Int32Array(this.order.length);
  }

  sort(start: number, end: number, depth: number): void {
    const { order, digits } = this;
    const { bytes, starts } = this.#keys;
    let isSorted = true;
    for (let place = start; place < end; place++) {
      digits[place] = bytes[starts[order[place]] + depth];
      if (place > start && digits[place] < digits[place - 1]) isSorted = false;
    }
    if (isSorted) return;
    if (end - start < INSERTION_SORT_BELOW) this.#sortByInsertion(start, end);
    else this.#sortByCounting(start, end);
  }

  #sortByInsertion(start: number, end: number): void {
    const { order, digits } = this;
    for (let next = start + 1; next < end; next++) {
      const key = order[next];
      const digit = digits[next];
      let place = next;
      for (; place > start && digits[place - 1] > digit; place--) {
        order[place] = order[place - 1];
        digits[place] = digits[place - 1];
      }
      order[place] = key;
      digits[place] = digit;
    }
  }

  #sortByCounting(start: number, end: number): void {
    const { order, digits } = this;
    const spare = this.#spare;
    const counts = this.#counts.fill(0);
    for (let place = start; place < end; place++) counts[digits[place]]++;
    for (let digit = 0, sum = start; digit < 256; digit++) {
      sum += counts[digit];
      counts[digit] = sum - counts[digit];
    }
    for (let place = start; place < end; place++) spare[counts[digits[place]]++] = order[place];
    for (let place = start, digit = 0; place < end; place++) {
      while (counts[digit] <= place) digit++;
      order[place] = spare[place];
      digits[place] = digit;
    }
  }
}

/** A NUL ends the key and has the code 0. */
const codeOf = (byte: number): number => (byte === 0 ? 0 : byte + 1);

/** The cells for one or more keys, and the keys' indexes in byte order. */
export function buildTrie(keys: Keys, values: ArrayLike<number>): { cells: Int32Array; order: Int32Array } {
  const { bytes, starts } = keys;
  const placer = new Placer(bytes.length / 2);
  const sorter = new KeySorter(keys);
  const { order, digits } = sorter;
  const codes = new Int32Array(257);
  const runStarts = new Int32Array(258);

  /** Adds the rest of a key that shares it with no other, below `parent`. */
  function addTail(parent: number, key: number, depth: number): void {
    let cell = parent;
    for (let at = starts[key] + depth; at < starts[key + 1]; at++) {
      codes[0] = codeOf(bytes[at]);
      const base = placer.place(codes, 1);
      placer.cells[2 * cell] = base;
      cell = base + codes[0];
    }
    placer.cells[2 * cell] = ~values[key];
  }

  /** Nodes still to place: the parent's cell, the start and end of its keys in `order`, and their depth. */
  const pending = [0, 0, order.length, 0];
  while (pending.length > 0) {
    const depth = pending.pop() as number;
    const end = pending.pop() as number;
    const start = pending.pop() as number;
    const parent = pending.pop() as number;
    if (end - start === 1) {
      addTail(parent, order[start], depth);
      continue;
    }
    sorter.sort(start, end, depth);
    if (digits[start + 1] === 0) throw new UsageError("two of the model's features have the same name");
    let count = 0;
    for (let place = start; place < end; place++) {
      if (place > start && digits[place] === digits[place - 1]) continue;
      runStarts[count] = place;
      codes[count++] = codeOf(digits[place]);
    }
    runStarts[count] = end;
    const base = placer.place(codes, count);
    placer.cells[2 * parent] = base;
    for (let child = count - 1; child >= 0; child--)
      pending.push(base + codes[child], runStarts[child], runStarts[child + 1], depth + 1);
  }
  return { cells: placer.cells.subarray(0, 2 * (placer.highestBase + 1 + SPARE_CELLS)), order };
}
