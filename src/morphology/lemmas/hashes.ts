/** The hashes that name features. A model's weights are stored by them, so what they give must never change. */

/** The hash of a text with one more code unit. */
export function extend(hash: number, unit: number): number {
  return Math.imul(hash ^ unit, 0x01000193);
}

export const EMPTY = 0x011c9dc5;

/** FNV-1a over code units, going on from `hash`. */
export function hashPart(text: string, start: number, end: number, hash = EMPTY): number {
  let extended = hash;
  for (let at = start; at < end; at++) extended = extend(extended, text.charCodeAt(at));
  return extended;
}

export function hashText(text: string, hash = EMPTY): number {
  return hashPart(text, 0, text.length, hash);
}

export function join(first: number, second: number): number {
  const mixed = Math.imul(Math.imul(first, 0x2c1b3c6d) ^ second, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

/** A window holds a byte for each of four code units, the latest lowest. A mask gives the last one, two or three. */
export function slide(window: number, unit: number): number {
  return (window << 8) | ((unit + 97 * (unit >> 8)) & 0xff);
}

export interface TagHashes {
  whole: number;
  /** Of its first cell. */
  coarse: number;
  /** Of the later cells, and of the features between their bars. */
  parts: number[];
}

const TAB = 9;
const BAR = 124;

export function hashTag(tag: string): TagHashes {
  const parts: number[] = [];
  let whole = 0;
  let part = EMPTY;
  for (let at = 0; at <= tag.length; at++) {
    const unit = at < tag.length ? tag.charCodeAt(at) : TAB;
    if (unit === TAB || unit === BAR) {
      parts.push(part);
      whole = join(whole, part);
      part = EMPTY;
    } else part = extend(part, unit);
  }
  return { whole, coarse: parts.shift() as number, parts };
}

/** Counts by hash, with open addressing. */
export class Counts {
  /** [2 × slot] → a hash with its lowest bit set, or 0; then its count. */
  readonly #slots: Int32Array;
  readonly #shift: number;

  /** It has room for `most` hashes. */
  constructor(most: number) {
    this.#shift = Math.clz32(most + (most >> 2) + 1);
    this.#slots = new Int32Array(2 << (32 - this.#shift));
  }

  get(hash: number): number {
    return this.#slots[this.#find(hash) + 1];
  }

  add(hash: number, count: number): void {
    const at = this.#find(hash);
    this.#slots[at] = hash | 1;
    this.#slots[at + 1] += count;
  }

  #find(hash: number): number {
    const slots = this.#slots;
    let at = 2 * (Math.imul(hash | 1, 0x9e3779b1) >>> this.#shift);
    while (slots[at] !== 0 && slots[at] !== (hash | 1)) at = (at + 2) & (slots.length - 1);
    return at;
  }
}
