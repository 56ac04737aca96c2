import { InputError } from "../../errors.ts";
import { BLOCK_BYTES, encodeText, lineAt, notEncodedError, strictDecoder } from "../lines.ts";
import type { Chunks } from "./options.ts";

/** Decodes chunk by chunk. On bad bytes it first gives the text before them, so that `lastLine` is theirs. */
function transcoder(encoding: string, lastLine: () => number): (chunk?: Uint8Array) => Iterable<Uint8Array> {
  const strict = strictDecoder(encoding);
  const lenient = new TextDecoder(encoding, { ignoreBOM: true });
  return function* (chunk) {
    const text = lenient.decode(chunk, { stream: chunk !== undefined });
    try {
      strict.decode(chunk, { stream: chunk !== undefined });
    } catch {
      yield encodeText(text.split("\ufffd", 1)[0]);
      throw notEncodedError(encoding, lastLine());
    }
    yield encodeText(text);
  };
}

/** The input as UTF-8, in chunks no longer than a block. */
async function* toUtf8(
  chunks: Chunks,
  transcode?: ReturnType<typeof transcoder>,
): AsyncGenerator<Uint8Array> {
  let halfCharacter = "";
  for await (const chunk of typeof chunks === "string" || ArrayBuffer.isView(chunks) ? [chunks] : chunks) {
    if (typeof chunk !== "string" && !(chunk instanceof Uint8Array))
      throw new InputError("each chunk of a stream must be a string or a Uint8Array");
    for (let start = 0; start < chunk.length; start += BLOCK_BYTES) {
      if (typeof chunk === "string") {
        const text = halfCharacter + chunk.slice(start, start + BLOCK_BYTES);
        halfCharacter = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
        yield encodeText(text.slice(0, text.length - halfCharacter.length));
      } else if (transcode) yield* transcode(chunk.subarray(start, start + BLOCK_BYTES));
      else yield chunk.subarray(start, start + BLOCK_BYTES);
    }
  }
  if (halfCharacter) yield encodeText(halfCharacter);
  if (transcode) yield* transcode();
}

/** The bytes that have been read and not yet handed on. It reads only when asked, which is the back-pressure. */
export class Backlog {
  isEnded = false;
  readonly #source: AsyncGenerator<Uint8Array>;
  #reading: Promise<IteratorResult<Uint8Array>> | undefined;
  #buffer = new Uint8Array(0);
  #length = 0;

  constructor(chunks: Chunks, encoding: string | undefined) {
    const lastLine = (): number => lineAt(this.#buffer, this.#length);
    this.#source = toUtf8(chunks, encoding === undefined ? undefined : transcoder(encoding, lastLine));
  }

  /** Valid until the next `read` or `drop`. */
  get bytes(): Uint8Array {
    return this.#buffer.subarray(0, this.#length);
  }

  /** Takes in one chunk, and gives its size; or -1 if none comes within `patience` milliseconds. */
  async read(patience?: number): Promise<number> {
    this.#reading ??= this.#source.next();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const pause = new Promise<undefined>((resolve) => {
      if (patience !== undefined) timer = setTimeout(() => resolve(undefined), patience);
    });
    const result = await Promise.race([this.#reading, pause]).finally(() => clearTimeout(timer));
    if (!result) return -1;
    this.#reading = undefined;
    this.isEnded = Boolean(result.done);
    if (!result.done) this.append(result.value);
    return result.done ? 0 : result.value.length;
  }

  append(chunk: Uint8Array): void {
    if (this.#length + chunk.length > this.#buffer.length) {
      const grown = new Uint8Array(2 * (this.#length + chunk.length));
      grown.set(this.bytes);
      this.#buffer = grown;
    }
    this.#buffer.set(chunk, this.#length);
    this.#length += chunk.length;
  }

  drop(count: number): void {
    this.#buffer.copyWithin(0, count, this.#length);
    this.#length -= count;
  }

  /** Lets the source go, without waiting: it may be blocked on a read that never returns. */
  close(): void {
    this.#reading?.catch(() => {});
    this.#source.return(undefined).catch(() => {});
  }
}
