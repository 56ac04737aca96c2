import { binary, type Exports, structs } from "../generated/chunks.ts";
import type { Arena, Block, Struct } from "./arena.ts";
import { instantiate } from "./loader.ts";

/** The numbers in each record of `ChunkFinder.records`, and their places. */
export const RECORD = 4;
export const ID = 0;
export const START = 1;
export const END = 2;
export const LINE_BREAKS = 3;

/** Cuts text at white space, and numbers the distinct chunks in order of first appearance. */
export class ChunkFinder {
  readonly #kernels: Exports;
  readonly #arena: Arena;
  readonly #table: Struct<keyof typeof structs.SpanTable.fields>;
  readonly #units: Block<Uint16Array>;
  readonly #store: Block<Uint16Array>;
  readonly #records: Block<Int32Array>;
  #slotCount = 1;

  constructor() {
    ({ kernels: this.#kernels, arena: this.#arena } = instantiate(binary));
    this.#table = this.#arena.struct(structs.SpanTable, { slots: this.#arena.allocate(16) });
    this.#units = this.#arena.block(Uint16Array);
    this.#store = this.#arena.block(Uint16Array);
    this.#records = this.#arena.block(Int32Array);
  }

  /** What the last `find` found, a record for each chunk. One more record has the line breaks that follow. */
  get records(): Int32Array {
    return this.#records.view;
  }

  /**
   * Finds the chunks from `from` to `to`, which is not inside a chunk or a CR LF, and gives their count.
   * Offsets count from `from`. The caller says how many distinct chunks it has met and their total length.
   */
  find(
    text: string,
    from: number,
    to: number,
    lineBreaks: number,
    known: number,
    knownUnits: number,
  ): number {
    const length = to - from;
    // The store keeps a separator after each chunk.
    this.#makeRoom(length, known + (length >> 1) + 1, knownUnits + known + length + 1);
    // Copying code units keeps offsets and lone surrogates as they are, which UTF-8 would not.
    const units = this.#units.view;
    for (let index = 0; index < length; index++) units[index] = text.charCodeAt(from + index);
    units[length] = 0x20;
    const { pointer } = this.#table;
    return this.#kernels.findChunks(
      pointer,
      this.#units.pointer,
      length + 1,
      lineBreaks,
      this.#records.pointer,
    );
  }

  #makeRoom(length: number, chunks: number, storedUnits: number): void {
    this.#units.reserve(length + 1);
    this.#records.reserve(RECORD * ((length >> 1) + 2));
    if (storedUnits > this.#store.length) this.#table.set({ store: this.#store.reserve(storedUnits) });
    if (2 * chunks <= this.#slotCount) return;
    while (2 * chunks > this.#slotCount) this.#slotCount *= 4;
    const slots = this.#arena.allocate(16 * this.#slotCount);
    this.#kernels.rehashSpans(this.#table.pointer, slots, this.#slotCount - 1);
  }
}
