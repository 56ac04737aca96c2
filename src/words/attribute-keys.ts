/** Turns tokens' attributes into the keys of a table, with no string for any name. See assembly/words/attribute-keys.ts. */
import { writeUnits } from "#platform";
import type { Region } from "../runtime/arena.ts";
import type { WordStore } from "./store.ts";
import { readText } from "./text-list.ts";

/** The integers in one of the kernel's names. */
const NAME_SIZE = 4;
const NO_HEAD = -1;
/** Past this length a call copies faster than a loop. */
const LONG_TEXT = 64;

/** Takes tokens' attributes. */
export interface AttributeSink {
  /** The name is `field`, or `field:text`. */
  add(field: string, text: string | undefined, value: number): void;
  /** Starts a text that names are to be sliced from. */
  openText(text: string): void;
  addSlice(start: number, end: number, value: number): void;
  endToken?(): void;
}

/** Holds the attributes of a few tokens at a time. Nothing else may allocate in the store while they are added. */
export class AttributeKeys implements AttributeSink {
  /** [token + 1] → its first attribute. */
  readonly starts: number[] = [0];
  /** [attribute] → its value. */
  readonly values: Region<Float32Array>;
  count = 0;
  readonly #words: WordStore;
  readonly #units: Region<Uint16Array>;
  readonly #names: Region<Int32Array>;
  readonly #keys: Region<Float64Array>;
  /** Views of the regions that are being filled. */
  #unitCells: Uint16Array = new Uint16Array(0);
  #nameCells: Int32Array = new Int32Array(0);
  #valueCells: Float32Array = new Float32Array(0);
  /** The units in use, and where the last text starts in them. */
  #length = 0;
  #textStart = 0;
  /** Tokens mostly have the same fields in the same order: [place in a token] → the last field there, and its attribute. */
  readonly #fields: string[] = [];
  readonly #fieldHeads: number[] = [];
  #place = 0;

  constructor(words: WordStore) {
    const { arena } = words;
    this.#words = words;
    this.values = arena.region(Float32Array);
    this.#keys = arena.region(Float64Array);
    this.#units = arena.region(Uint16Array);
    this.#names = arena.region(Int32Array);
  }

  clear(): this {
    this.count = this.#length = this.#place = this.#fields.length = 0;
    this.starts.length = 1;
    this.#reserve(0);
    return this;
  }

  /** Makes room for one more attribute, and so many more units. */
  #reserve(unitCount: number): void {
    this.#units.reserve(this.#length + unitCount);
    this.#names.reserve(NAME_SIZE * (this.count + 1));
    this.#valueCells = this.values.reserve(this.count + 1).view;
    this.#nameCells = this.#names.view;
    this.#unitCells = this.#units.view;
  }

  openText(text: string): void {
    const { length } = text;
    const start = this.#length;
    if (start + length > this.#unitCells.length) this.#reserve(length);
    const units = this.#unitCells;
    if (length > LONG_TEXT) writeUnits(text, units.subarray(start));
    else for (let at = 0; at < length; at++) units[start + at] = text.charCodeAt(at);
    this.#textStart = start;
    this.#length = start + length;
  }

  /** The name ends with the units from `start` to `end`. */
  #push(head: number, hasColon: number, start: number, end: number, value: number): void {
    if (this.count === this.#valueCells.length) this.#reserve(0);
    const cells = this.#nameCells;
    const at = NAME_SIZE * this.count;
    cells[at] = head;
    cells[at + 1] = hasColon;
    cells[at + 2] = start;
    cells[at + 3] = end;
    this.#valueCells[this.count++] = value;
  }

  addSlice(start: number, end: number, value: number): void {
    this.#push(NO_HEAD, 0, this.#textStart + start, this.#textStart + end, value);
  }

  /** A field that is new to its place comes first by itself, with the value 0. */
  add(field: string, text: string | undefined, value: number): void {
    const place = this.#place++;
    if (place >= this.#fields.length || this.#fields[place] !== field) {
      this.#fields[place] = field;
      this.#fieldHeads[place] = this.count;
      this.openText(field);
      this.addSlice(0, field.length, text === undefined ? value : 0);
      if (text === undefined) return;
    }
    const start = this.#length;
    if (text !== undefined) this.openText(text);
    this.#push(this.#fieldHeads[place], text === undefined ? 0 : 1, start, this.#length, value);
  }

  endToken(): void {
    this.starts.push(this.count);
    this.#place = 0;
  }

  /** The address of [attribute] → its name's hash. */
  hash(): number {
    const keys = this.#keys.reserve(this.count).pointer;
    this.#words.kernels.hashNames(this.#units.pointer, this.#names.pointer, this.count, keys);
    return keys;
  }

  /** The name of an attribute that was added as a slice. */
  nameOf(attribute: number): string {
    const cells = this.#names.view;
    const start = cells[NAME_SIZE * attribute + 2];
    return readText(
      this.#words.arena,
      this.#units.pointer + 2 * start,
      cells[NAME_SIZE * attribute + 3] - start,
    );
  }
}
