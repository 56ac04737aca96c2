import { LimitError } from "../errors.ts";
import { LIMITS } from "../limits.ts";

const PAGE = 65536;
const MOST_AHEAD = 2 ** 28;
/** Regions start on a cache line, and a kernel may read or write up to this many bytes past a region's end. */
export const CACHE_LINE = 64;

export type TypedArray = Uint8Array | Uint16Array | Int32Array | Float32Array | Float64Array;

export interface ArrayType<Items extends TypedArray> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Items;
  readonly BYTES_PER_ELEMENT: number;
}

/** The layout of an `@unmanaged` class in assembly/, as the build generates it. */
export interface Layout<Field extends string> {
  size: number;
  fields: Record<Field, readonly [offset: number, type?: string]>;
}

/** Reads the layouts of "Name field field:f64 ,Name ...", in which each 32 bits of a struct have a place. */
export function layoutsOf(text: string): Record<string, Layout<string>> {
  const layouts: Record<string, Layout<string>> = {};
  for (const [name, ...slots] of text.split(",").map((struct) => struct.split(" "))) {
    layouts[name] = { size: 4 * slots.length, fields: {} };
    for (let slot = 0; slot < slots.length; slot++) {
      const [field, type] = slots[slot].split(":");
      layouts[name].fields[field] = [4 * slot, type];
    }
  }
  return layouts;
}

/** A typed array that lives in an arena. */
export class Region<Items extends TypedArray> {
  pointer: number;
  length: number;
  readonly #arena: Arena;
  readonly #type: ArrayType<Items>;
  #view: Items | undefined;

  constructor(arena: Arena, type: ArrayType<Items>, length: number) {
    this.#arena = arena;
    this.#type = type;
    this.pointer = arena.allocate(length * type.BYTES_PER_ELEMENT);
    this.length = length;
  }

  /** The items. Any allocation may grow the memory and empty earlier views, so do not keep one across it. */
  get view(): Items {
    // A view of memory that has since grown has no length, and so cannot be told from an empty one.
    if (!this.#view?.length || this.#view.length !== this.length) {
      this.#view = new this.#type(this.#arena.memory.buffer, this.pointer, this.length);
    }
    return this.#view;
  }

  /** Makes room for `length` items, keeping the contents. The pointer may change; the old space is not reused. */
  reserve(length: number): this {
    if (length <= this.length) return this;
    const size = this.#type.BYTES_PER_ELEMENT;
    const grown = Math.max(length, 2 * this.length);
    const pointer = this.#arena.allocate(grown * size);
    new Uint8Array(this.#arena.memory.buffer).copyWithin(
      pointer,
      this.pointer,
      this.pointer + this.length * size,
    );
    this.pointer = pointer;
    this.length = grown;
    return this;
  }

  /** Copies `items` to the start, making room as needed. */
  holding(items: ArrayLike<number>): this {
    this.reserve(items.length).view.set(items);
    return this;
  }

  /** The same, giving the pointer. */
  load(items: ArrayLike<number>): number {
    return this.holding(items).pointer;
  }
}

/** A field's value: a number, or a region or struct that stands for its pointer. */
export type FieldValues<Field extends string> = Partial<Record<Field, number | { pointer: number }>>;

/** An instance of a kernel's struct. Fields are 32-bit integers, pointers or floats, and start at zero. */
export class Struct<Field extends string> {
  readonly pointer: number;
  readonly #layout: Layout<Field>;
  readonly #bytes: Region<Uint8Array>;
  #viewed: { bytes: Uint8Array; data: DataView } | undefined;

  constructor(arena: Arena, layout: Layout<Field>) {
    this.#layout = layout;
    this.#bytes = arena.region(Uint8Array, layout.size);
    this.pointer = this.#bytes.pointer;
  }

  #data(): DataView {
    const bytes = this.#bytes.view;
    if (this.#viewed?.bytes !== bytes)
      this.#viewed = { bytes, data: new DataView(bytes.buffer, this.pointer) };
    return this.#viewed.data;
  }

  set(values: FieldValues<Field>): this {
    const data = this.#data();
    for (const name in values) {
      const given = values[name] ?? 0;
      const value = typeof given === "number" ? given : given.pointer;
      const [offset, type] = this.#layout.fields[name];
      if (type === "f64") data.setFloat64(offset, value, true);
      else if (type === "f32") data.setFloat32(offset, value, true);
      else data.setInt32(offset, value, true);
    }
    return this;
  }

  get(name: Field): number {
    const data = this.#data();
    const [offset, type] = this.#layout.fields[name];
    if (type === "f64") return data.getFloat64(offset, true);
    return type === "f32" ? data.getFloat32(offset, true) : data.getInt32(offset, true);
  }
}

/** Hands out zeroed space in one WebAssembly memory. Nothing is freed until the whole arena is dropped. */
export class Arena {
  readonly memory: WebAssembly.Memory;
  /** The first page is the module's own, for the constant tables of the standard library. */
  #top = PAGE;
  #size = PAGE;
  #integers = new Int32Array(0);

  constructor(memory: WebAssembly.Memory) {
    this.memory = memory;
  }

  /** The whole memory, by address / 4. As with a region's view, do not keep it across an allocation. */
  get integers(): Int32Array<ArrayBuffer> {
    if (this.#integers.length === 0) this.#integers = new Int32Array(this.memory.buffer);
    return this.#integers;
  }

  allocate(bytes: number): number {
    const pointer = this.#top;
    const top = pointer + (Math.ceil(bytes / CACHE_LINE) + 1) * CACHE_LINE;
    if (top > this.#size) this.#grow(top);
    this.#top = top;
    return pointer;
  }

  #grow(needed: number): void {
    // Untouched pages cost nothing, and growing is slow, so grow ahead of need.
    const size =
      Math.ceil(Math.max(needed, Math.min(2 * needed, needed + MOST_AHEAD, LIMITS.memoryBytes)) / PAGE) *
      PAGE;
    try {
      this.memory.grow((size - this.#size) / PAGE);
    } catch (cause) {
      const megabytes = Math.round(needed / 2 ** 20);
      throw new LimitError(
        `this needs ${megabytes} MB of WebAssembly memory, more than can be had; use fewer features or labels, or shorter sentences`,
        { cause },
      );
    }
    this.#size = size;
    this.#integers = new Int32Array(0);
  }

  region<Items extends TypedArray>(type: ArrayType<Items>, length = 0): Region<Items> {
    return new Region(this, type, length);
  }

  /** A region holding a copy of `items`. */
  copy<Items extends TypedArray>(items: Items): Region<Items> {
    const region = this.region(items.constructor as ArrayType<Items>, items.length);
    region.view.set(items);
    return region;
  }

  /** The address of a list of 32-bit integers. */
  list(items: readonly number[]): number {
    return this.region(Int32Array, items.length).load(items);
  }

  struct<Field extends string>(
    layout: Layout<Field>,
    values: FieldValues<NoInfer<Field>> = {},
  ): Struct<Field> {
    return new Struct(this, layout).set(values);
  }
}
