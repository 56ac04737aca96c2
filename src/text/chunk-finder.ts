import { binary, type Exports, structs } from "../generated/chunks.ts";
import type { Arena, Region, Struct } from "../runtime/arena.ts";
import { instantiate } from "../runtime/loader.ts";

/** The numbers in each record of `ChunkFinder.records`, and their places. */
export const RECORD = 4;
export const ID = 0;
export const START = 1;
const END = 2;
export const LINE_BREAKS = 3;

/** A slice that does not keep the whole text alive, as engines' longer slices do. */
function detach(text: string, start: number, end: number): string {
  return end - start < 13 ? text.slice(start, end) : ` ${text.slice(start, end)}`.slice(1);
}

/** Code units keep offsets and lone surrogates as they are, which UTF-8 would not. A space follows them. */
function copyUnits(text: string, from: number, length: number, units: Uint16Array): void {
  for (let index = 0; index < length; index++) units[index] = text.charCodeAt(from + index);
  units[length] = 0x20;
}

/** Untouched memory costs nothing, so the table starts with room for the vocabulary of a book. */
const FIRST_SPANS = 2 ** 15;
const FIRST_UNITS = 2 ** 18;

/** Cuts text at white space, and numbers the distinct chunks, and parts of them, in order of first appearance. */
export class ChunkFinder {
  /** [id] → its text. */
  readonly spans: string[] = [];
  /** The size of all those, as the kernel stores them: each with a separator. */
  storedUnits = 0;
  readonly #kernels: Exports;
  readonly #arena: Arena;
  readonly #table: Struct<keyof typeof structs.SpanTable.fields>;
  readonly #units: Region<Uint16Array>;
  readonly #store: Region<Uint16Array>;
  readonly #records: Region<Int32Array>;
  #slotCount = 1;

  constructor() {
    ({ kernels: this.#kernels, arena: this.#arena } = instantiate(binary));
    this.#table = this.#arena.struct(structs.SpanTable, { slots: this.#arena.allocate(16) });
    this.#units = this.#arena.region(Uint16Array);
    this.#store = this.#arena.region(Uint16Array);
    this.#records = this.#arena.region(Int32Array);
    this.#makeRoom(FIRST_SPANS, FIRST_UNITS);
  }

  /**
   * What the last `find` found, a record for each chunk. One more record has the line breaks that follow. Do not
   * keep this view across `idOfPart`.
   */
  get records(): Int32Array {
    return this.#records.view;
  }

  /**
   * Finds the chunks from `from` to `to`, which is not inside a chunk or a CR LF, and gives their count, which is
   * at most `most`. Offsets count from `from`. `lineBreaks` are those since the chunk before.
   */
  find(text: string, from: number, to: number, most: number, lineBreaks: number): number {
    const length = to - from;
    if (length >= this.#units.length) this.#units.reserve(length + 1);
    if (RECORD * most >= this.#records.length) this.#records.reserve(RECORD * (most + 1));
    this.#makeRoom(most, length);
    copyUnits(text, from, length, this.#units.view);
    const count = this.#kernels.findChunks(
      this.#table.pointer,
      this.#units.pointer,
      length + 1,
      lineBreaks,
      this.#records.pointer,
    );
    this.#addChunks(text, from, count);
    return count;
  }

  // The loops are kept out of `find`, which the engine recompiles whenever it meets another kernel instance.
  #addChunks(text: string, from: number, count: number): void {
    const { records, spans } = this;
    for (let record = 0; record < count * RECORD; record += RECORD) {
      if (records[record + ID] === spans.length)
        this.#add(detach(text, from + records[record + START], from + records[record + END]));
    }
  }

  /** The id of `chunk.slice(start, end)`, for a chunk that the last `find` found at `offset`. */
  idOfPart(chunk: string, offset: number, start: number, end: number): number {
    this.#makeRoom(1, end - start);
    const id = this.#kernels.internPart(
      this.#table.pointer,
      this.#units.pointer,
      offset + start,
      end - start,
    );
    if (id === this.spans.length) this.#add(chunk.slice(start, end));
    return id;
  }

  #add(span: string): void {
    this.spans.push(span);
    this.storedUnits += span.length + 1;
  }

  #makeRoom(newSpans: number, newUnits: number): void {
    const units = this.storedUnits + newUnits + 1;
    if (units > this.#store.length) this.#table.set({ store: this.#store.reserve(units) });
    const slotsNeeded = 2 * (this.spans.length + newSpans);
    if (slotsNeeded <= this.#slotCount) return;
    while (slotsNeeded > this.#slotCount) this.#slotCount *= 2;
    const slots = this.#arena.allocate(16 * this.#slotCount);
    this.#kernels.rehashSpans(this.#table.pointer, slots, this.#slotCount - 1);
  }
}
