import { binary, type Exports, structs } from "../generated/spans.ts";
import type { Region, Struct } from "../runtime/arena.ts";
import { type Instance, instantiate } from "../runtime/loader.ts";

/** How input is cut into spans. */
export interface ScanMode {
  /** With "word", each line end is an empty span. */
  unit: "line" | "word";
  /** A line's first tab ends an identifier, which is one span, tab included. */
  identifiers?: boolean;
  /** `<...>` is one span, even if it holds spaces. */
  markup?: boolean;
}

/** In place of a type: the span is passed over, or it ends the sentence. */
export const SKIP = -1;
export const BREAK = -2;

/** Kernels are called for this many items at a time, because only a new call enters optimised code. */
const STEP = 2048;
/** Room for a usual vocabulary without rehashing. Pages that no span lands on cost nothing. */
const FIRST_SLOTS = 2 ** 16;

/** Cuts UTF-8 input into spans, numbers the distinct ones, and splices tags back in. See assembly/formats/scanner.ts. */
export class Scanner {
  readonly #instance: Instance<Exports> = instantiate(binary);
  readonly #table = this.#instance.arena.struct(structs.SpanTable);
  readonly #scan: Struct<keyof typeof structs.Scan.fields> = this.#instance.arena.struct(structs.Scan, {
    table: this.#table,
    hashes: this.#integers(STEP),
  });
  #slots = this.#integers(4 * FIRST_SLOTS);
  readonly #store = this.#bytes();
  readonly #input = this.#bytes();
  readonly #output = this.#bytes();
  readonly #tagBytes = this.#bytes();
  readonly #items = this.#integers();
  readonly #meanings = this.#integers();
  readonly #tokens = this.#integers();
  readonly #labels = this.#integers();
  readonly #cuts = this.#integers();
  readonly #sentenceStarts = this.#integers();
  readonly #tags = this.#integers();
  readonly #tagStarts = this.#integers();
  #longestTag = 0;

  constructor() {
    this.#table.set({ slots: this.#slots, mask: this.#slots.length / 4 - 1 });
  }

  #bytes(): Region<Uint8Array> {
    return this.#instance.arena.region(Uint8Array, 1);
  }

  #integers(length = 1): Region<Int32Array> {
    return this.#instance.arena.region(Int32Array, length);
  }

  /** How many distinct spans there have been since `forget`, and their total size. */
  get spanCount(): number {
    return this.#table.get("count");
  }

  get spanBytes(): number {
    return this.#table.get("storeUsed");
  }

  /** The lines in the last input. */
  get lineCount(): number {
    return this.#scan.get("lineCount");
  }

  forget(): void {
    if (this.spanCount > 0) this.#slots.view.fill(0);
    this.#table.set({ count: 0, storeUsed: 0 });
  }

  /** Cuts up whole lines, and gives the spans not seen before, each followed by a line feed. */
  scan(bytes: Uint8Array, mode: ScanMode): Uint8Array {
    const { kernels } = this.#instance;
    const input = this.#input.reserve(bytes.length + 1);
    input.view.set(bytes);
    input.view[bytes.length] = 10;
    const end = input.pointer + bytes.length;
    const known = this.spanBytes;
    this.#table.set({ store: this.#store.reserve(known + 2 * bytes.length + 2) });
    this.#scan.set({
      at: input,
      lineStart: input,
      end,
      itemCount: 0,
      lineCount: 0,
      identifiers: Number(mode.identifiers ?? 0),
      markup: Number(mode.markup ?? 0),
    });
    for (let limit = STEP; this.#scan.get("at") >>> 0 < end; limit += STEP) {
      this.#makeSlots(this.spanCount + STEP);
      this.#scan.set({ items: this.#items.reserve(2 * limit) });
      (mode.unit === "line" ? kernels.scanLines : kernels.scanWords)(this.#scan.pointer, STEP);
    }
    this.#meanings.reserve(4 * this.spanCount);
    return this.#store.view.subarray(known, this.spanBytes);
  }

  /** Keeps the table at most half full. */
  #makeSlots(spans: number): void {
    if (8 * spans <= this.#slots.length) return;
    this.#slots = this.#integers(2 * this.#slots.length);
    this.#instance.kernels.rehashSpans(this.#table.pointer, this.#slots.pointer, this.#slots.length / 4 - 1);
  }

  /** Says what a span stands for. A tag replaces the bytes from `cutStart` to `cutEnd` before its end. */
  define(span: number, type: number, label = 0, cutStart = 0, cutEnd = 0): void {
    const meanings = this.#meanings.view;
    meanings[4 * span] = type;
    meanings[4 * span + 1] = label;
    meanings[4 * span + 2] = cutStart;
    meanings[4 * span + 3] = cutEnd;
  }

  /** Where in the input a span first ends. */
  offsetOfSpan(span: number): number {
    const items = this.#items.view;
    let at = 0;
    while (items[at] !== span) at += 2;
    return (items[at + 1] >>> 0) - this.#input.pointer;
  }

  /** Where in the input a token's tag belongs. */
  offsetOfToken(token: number): number {
    return (this.#cuts.view[2 * token] >>> 0) - this.#input.pointer;
  }

  /** The input's tokens, once every span is defined. The arrays last until the scanner is next used. */
  gather(): { tokens: Int32Array; labels: Int32Array; sentenceStarts: Int32Array } {
    const count = this.#scan.get("itemCount");
    this.#scan.set({
      meanings: this.#meanings,
      tokens: this.#tokens.reserve(count),
      labels: this.#labels.reserve(count),
      cuts: this.#cuts.reserve(2 * count),
      sentenceStarts: this.#sentenceStarts.reserve(count + 2),
      tokenCount: 0,
      sentenceCount: 0,
    });
    this.#inSteps(this.#instance.kernels.gatherTokens, count);
    const tokenCount = this.#scan.get("tokenCount");
    const starts = this.#sentenceStarts.view;
    let sentenceCount = this.#scan.get("sentenceCount");
    if (starts[sentenceCount] < tokenCount) starts[++sentenceCount] = tokenCount;
    return {
      tokens: this.#tokens.view.subarray(0, tokenCount),
      labels: this.#labels.view.subarray(0, tokenCount),
      sentenceStarts: starts.subarray(0, sentenceCount + 1),
    };
  }

  /** Sets the bytes that `splice` writes for each tag. */
  spellTags(spellings: Uint8Array[]): void {
    this.#longestTag = Math.max(...spellings.map((bytes) => bytes.length));
    this.#tagBytes.reserve(spellings.length * this.#longestTag);
    const starts = [this.#tagBytes.pointer];
    for (const [tag, bytes] of spellings.entries()) {
      this.#tagBytes.view.set(bytes, starts[tag] - starts[0]);
      starts.push(starts[tag] + bytes.length);
    }
    this.#tagStarts.load(starts);
  }

  /** The input with [token] → tag written in. The result lasts until the scanner is next used. */
  splice(tags: Int32Array): Uint8Array {
    const input = this.#input.pointer;
    const length = (this.#scan.get("end") >>> 0) - input;
    this.#scan.set({
      at: input,
      tags: this.#tags.load(tags),
      tagStarts: this.#tagStarts,
      output: this.#output.reserve(length + tags.length * this.#longestTag),
    });
    this.#inSteps(this.#instance.kernels.spliceTags, tags.length);
    const rest = this.#input.view.subarray((this.#scan.get("at") >>> 0) - input, length);
    const written = (this.#scan.get("output") >>> 0) - this.#output.pointer;
    this.#output.view.set(rest, written);
    return this.#output.view.subarray(0, written + rest.length);
  }

  #inSteps(kernel: (scan: number, first: number, last: number) => void, count: number): void {
    for (let first = 0; first < count; first += STEP)
      kernel(this.#scan.pointer, first, Math.min(count, first + STEP));
  }
}
