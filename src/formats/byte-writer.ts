import { grown } from "../runtime/grown.ts";

/** Bytes that are copied at a time. Every buffer has this many to spare, so a short copy needs no loop. */
const STEP = 16;
/** Past this length a call copies faster than a loop. */
const LONG_COPY = 128;
const SMALL_NUMBERS = 10_000;

/** [small number] → its digits, the first in the lowest byte. */
let smallDigits: Uint32Array | undefined;

function spellSmallNumbers(): Uint32Array {
  const digits = new Uint32Array(SMALL_NUMBERS);
  for (let value = 0; value < SMALL_NUMBERS; value++) {
    const last = 48 + (value % 10);
    digits[value] =
      value < 10 ? last : digits[Math.floor(value / 10)] | (last << (8 * digitCount(value) - 8));
  }
  return digits;
}

const digitCount = (small: number): number =>
  1 + Number(small > 9) + Number(small > 99) + Number(small > 999);

/** Gives the copy's end, past which it may write. */
function copyInSteps(to: DataView, at: number, from: DataView, start: number, end: number): number {
  const shift = at - start;
  do {
    to.setInt32(start + shift, from.getInt32(start, true), true);
    to.setInt32(start + shift + 4, from.getInt32(start + 4, true), true);
    to.setInt32(start + shift + 8, from.getInt32(start + 8, true), true);
    to.setInt32(start + shift + 12, from.getInt32(start + 12, true), true);
    start += STEP;
  } while (start < end);
  return end + shift;
}

let encoder: TextEncoder | undefined;

/** UTF-8 that grows as it is written, and makes no string on the way. */
export class ByteWriter {
  buffer = new Uint8Array(2 * STEP);
  length = 0;
  #view = new DataView(this.buffer.buffer);
  #room = STEP;

  static of(text: string): ByteWriter {
    const writer = new ByteWriter();
    writer.text(text);
    return writer;
  }

  /** What has been written. It lasts until more is. */
  get bytes(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  /** Makes room for `count` more bytes, and gives the buffer. */
  reserve(count: number): Uint8Array {
    if (this.length + count > this.#room) this.#grow(2 * (this.length + count));
    return this.buffer;
  }

  #grow(room: number): void {
    const larger = new Uint8Array(room + STEP);
    larger.set(this.bytes);
    this.buffer = larger;
    this.#view = new DataView(larger.buffer);
    this.#room = room;
  }

  clear(): this {
    this.length = 0;
    return this;
  }

  /** Removes the first bytes. */
  drop(count: number): void {
    this.buffer.copyWithin(0, count, this.length);
    this.length -= count;
  }

  byte(value: number): void {
    this.reserve(1)[this.length++] = value;
  }

  copy(source: Uint8Array, start = 0, end = source.length): this {
    this.reserve(end - start).set(source.subarray(start, end), this.length);
    this.length += end - start;
    return this;
  }

  /** The same from another writer, which is much faster for a few bytes. */
  append(source: ByteWriter, start = 0, end = source.length): void {
    if (end - start > LONG_COPY) {
      this.copy(source.buffer, start, end);
      return;
    }
    this.reserve(end - start);
    this.length = copyInSteps(this.#view, this.length, source.#view, start, end);
  }

  /** Appends another writer's bytes from `start` to `end`, with the part from `middle` on between two others' bytes. */
  surround(
    source: ByteWriter,
    start: number,
    middle: number,
    end: number,
    before: ByteWriter,
    after: ByteWriter,
  ): void {
    this.reserve(end - start + before.length + after.length);
    const view = this.#view;
    let at = copyInSteps(view, this.length, source.#view, start, middle);
    at = copyInSteps(view, at, before.#view, 0, before.length);
    at = copyInSteps(view, at, source.#view, middle, end);
    this.length = copyInSteps(view, at, after.#view, 0, after.length);
  }

  /** Appends some bytes, unless `isSpecial` is 1 for one of them. */
  appendPlain(source: Uint8Array, start: number, end: number, isSpecial: Uint8Array): boolean {
    const buffer = this.reserve(end - start);
    let found = 0;
    for (let from = start, to = this.length; from < end; from++, to++) {
      const byte = source[from];
      found |= isSpecial[byte];
      buffer[to] = byte;
    }
    if (found === 0) this.length += end - start;
    return found === 0;
  }

  text(text: string): void {
    encoder ??= new TextEncoder();
    const { written } = encoder.encodeInto(text, this.reserve(3 * text.length).subarray(this.length));
    this.length += written;
  }

  /** A whole number, 0 or more, and then a byte. */
  number(value: number, after: number): void {
    smallDigits ??= spellSmallNumbers();
    if (value >= SMALL_NUMBERS) {
      this.number(Math.floor(value / 10), 48 + (value % 10));
      this.byte(after);
      return;
    }
    const buffer = this.reserve(5);
    const end = this.length + digitCount(value);
    this.#view.setUint32(this.length, smallDigits[value], true);
    buffer[end] = after;
    this.length = end + 1;
  }
}

/** A word store's writers, which hold one block at a time. */
export class BlockWriters {
  readonly input = new ByteWriter();
  readonly prose = new ByteWriter();
  readonly output = new ByteWriter();
}

/** The bytes that stand for words or tags in output, under their numbers. */
export class Spellings {
  readonly #bytes = new ByteWriter();
  /** [key] → its start and end. The first byte is spare, so that an end of 0 says that there is none yet. */
  #bounds = new Int32Array(0);

  constructor() {
    this.clear();
  }

  clear(): void {
    this.#bounds = new Int32Array(16);
    this.#bytes.clear().byte(0);
  }

  has(key: number): boolean {
    return 2 * key < this.#bounds.length && this.#bounds[2 * key + 1] > 0;
  }

  set(key: number, text: string): void {
    this.#bounds = grown(this.#bounds, 2 * key + 2);
    this.#bounds[2 * key] = this.#bytes.length;
    this.#bytes.text(text);
    this.#bounds[2 * key + 1] = this.#bytes.length;
  }

  write(key: number, output: ByteWriter): void {
    output.append(this.#bytes, this.#bounds[2 * key], this.#bounds[2 * key + 1]);
  }
}

/** Gives a label's bytes in output, spelling each once. */
export function spellings(
  names: readonly string[],
  spell: (name: string) => string,
): (label: number) => ByteWriter {
  const spelled = new Array<ByteWriter | undefined>(names.length).fill(undefined);
  return (label) => {
    spelled[label] ??= ByteWriter.of(spell(names[label]));
    return spelled[label];
  };
}

/** [byte] → 1 if it passes a test. */
export function byteSet(test: (byte: number) => boolean): Uint8Array {
  return new Uint8Array(256).map((_, byte) => Number(test(byte)));
}
