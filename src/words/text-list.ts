import { writeUnits } from "#platform";
import type { Arena, Region } from "../runtime/arena.ts";

/** Strings as kernels take them: text i is `units` from `ends[i]` to `ends[i + 1]`. */
export class TextList {
  readonly units: Region<Uint16Array>;
  readonly ends: Region<Int32Array>;

  constructor(arena: Arena) {
    this.units = arena.region(Uint16Array);
    this.ends = arena.region(Int32Array);
  }

  /** Replaces the list. Code units keep a lone surrogate as it is, which an encoder would not. */
  load(texts: readonly string[]): this {
    const ends = this.ends.reserve(texts.length + 1).view;
    for (let index = 0; index < texts.length; index++) ends[index + 1] = ends[index] + texts[index].length;
    const joined = texts.join("");
    writeUnits(joined, this.units.reserve(joined.length + 1).view);
    return this;
  }
}

/**
 * Writes the texts as UTF-8, and each one's start and end addresses to `bounds`. For words this short, a TextEncoder
 * costs several times as much, and it would make all lone surrogates one.
 */
export function encodeAll(
  texts: readonly string[],
  target: Region<Uint8Array>,
  bounds: Region<Int32Array>,
): void {
  let units = 0;
  for (let index = 0; index < texts.length; index++) units += texts[index].length;
  const { view: bytes, pointer } = target.reserve(3 * units + 1);
  const addresses = bounds.view;
  for (let index = 0, end = 0; index < texts.length; index++) {
    const text = texts[index];
    addresses[2 * index] = pointer + end;
    for (let at = 0; at < text.length; at++) {
      let point = text.charCodeAt(at);
      if (point < 0x80) {
        bytes[end++] = point;
        continue;
      }
      if (point >> 10 === 0x36) point = text.codePointAt(at) as number;
      if (point < 0x800) bytes[end++] = 0xc0 | (point >> 6);
      else {
        if (point < 0x10000) bytes[end++] = 0xe0 | (point >> 12);
        else {
          bytes[end++] = 0xf0 | (point >> 18);
          bytes[end++] = 0x80 | ((point >> 12) & 63);
          at++;
        }
        bytes[end++] = 0x80 | ((point >> 6) & 63);
      }
      bytes[end++] = 0x80 | (point & 63);
    }
    addresses[2 * index + 1] = pointer + end;
  }
}

/** A call takes only so many arguments. */
const UNITS_AT_ONCE = 8192;

/** The string of `length` UTF-16 units at an address. */
export function readText(arena: Arena, start: number, length: number): string {
  let text = "";
  for (let done = 0; done < length; done += UNITS_AT_ONCE) {
    const count = Math.min(UNITS_AT_ONCE, length - done);
    const units = new Uint16Array(arena.integers.buffer, (start >>> 0) + 2 * done, count);
    text += String.fromCharCode.apply(null, units as unknown as number[]);
  }
  return text;
}
