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
