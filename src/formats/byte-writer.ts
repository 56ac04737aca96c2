import { encodeText } from "./lines.ts";

/** Below this length a loop copies faster than a call. */
const SHORT_COPY = 48;
const ZERO = 48;

/** UTF-8 output that grows as it is written, and makes no string on the way. */
export class ByteWriter {
  buffer = new Uint8Array(1024);
  length = 0;
  readonly #encoder = new TextEncoder();

  /** What has been written. It lasts until more is. */
  get bytes(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  /** Makes room for `count` more bytes, and gives the buffer. */
  reserve(count: number): Uint8Array {
    if (this.length + count > this.buffer.length) {
      const grown = new Uint8Array(2 * (this.length + count));
      grown.set(this.bytes);
      this.buffer = grown;
    }
    return this.buffer;
  }

  clear(): this {
    this.length = 0;
    return this;
  }

  byte(value: number): void {
    this.reserve(1)[this.length++] = value;
  }

  copy(source: Uint8Array, start = 0, end = source.length): void {
    const buffer = this.reserve(end - start);
    if (end - start > SHORT_COPY) buffer.set(source.subarray(start, end), this.length);
    else for (let from = start, to = this.length; from < end; ) buffer[to++] = source[from++];
    this.length += end - start;
  }

  text(text: string): void {
    const { written } = this.#encoder.encodeInto(text, this.reserve(3 * text.length).subarray(this.length));
    this.length += written;
  }

  /** A whole number, 0 or more. */
  number(value: number): void {
    let digits = 1;
    for (let power = 10; power <= value; power *= 10) digits++;
    const buffer = this.reserve(digits);
    for (let rest = value, at = this.length + digits - 1; at >= this.length; rest = Math.floor(rest / 10))
      buffer[at--] = ZERO + (rest % 10);
    this.length += digits;
  }
}

/** Gives a label's bytes in output, spelling each once. */
export function spellings(
  names: readonly string[],
  spell: (name: string) => string,
): (label: number) => Uint8Array {
  const spelled = new Array<Uint8Array | undefined>(names.length);
  return (label) => {
    spelled[label] ??= encodeText(spell(names[label]));
    return spelled[label];
  };
}
