/** Cuts UTF-8 input into items, finds them in a word store, and splices tags back in. See assembly/formats/scanner.ts. */
import { structs } from "../generated/tagging.ts";
import type { Region, Struct } from "../runtime/arena.ts";
import { Batch } from "../words/batch.ts";
import { Kind, type WordStore } from "../words/store.ts";
import { encodeText } from "./lines.ts";

/** How input is cut into items. */
export interface ScanMode {
  /** With "word", each line end is an empty item. */
  unit: "line" | "word";
  /** A line's first tab ends an identifier, which is one item, tab included. */
  identifiers?: boolean;
  /** `<...>` is one item, even if it holds spaces. */
  markup?: boolean;
  /** Each word is a token as it stands, and a line is a sentence. */
  isBare?: boolean;
}

/** In place of a token: the record is passed over, or it ends the sentence. */
export const SKIP = -1;
export const BREAK = -2;

/** Kernels are called for this many items at a time, because only a new call enters optimised code. */
const STEP = 2048;
const RECORD = structs.Record.fields;

/** A store has one, which holds one block at a time. */
export class Scanner {
  readonly #words: WordStore;
  readonly #scan: Struct<keyof typeof structs.ItemScan.fields>;
  readonly #input: Region<Uint8Array>;
  readonly #output: Region<Uint8Array>;
  readonly #bounds: Region<Int32Array>;
  readonly #items: Region<Int32Array>;
  readonly #fresh: Region<Int32Array>;
  readonly #labels: Region<Int32Array>;
  readonly #cuts: Region<Int32Array>;
  readonly #tagBytes: Region<Uint8Array>;
  readonly #tagStarts: Region<Int32Array>;
  #spelled?: { names: readonly string[]; joiner: string; longest: number };
  #syntaxCount = 0;

  constructor(words: WordStore) {
    const { arena } = words;
    this.#words = words;
    this.#scan = arena.struct(structs.ItemScan);
    this.#input = arena.region(Uint8Array);
    this.#output = arena.region(Uint8Array);
    this.#bounds = arena.region(Int32Array);
    this.#items = arena.region(Int32Array);
    this.#fresh = arena.region(Int32Array);
    this.#labels = arena.region(Int32Array);
    this.#cuts = arena.region(Int32Array);
    this.#tagBytes = arena.region(Uint8Array);
    this.#tagStarts = arena.region(Int32Array);
  }

  /** A number under which no record has been read yet. */
  newSyntax(): number {
    return ++this.#syntaxCount;
  }

  /** Cuts up whole lines, and gives how many there are and the size of the longest item. */
  scan(
    bytes: Uint8Array,
    { unit, identifiers, markup }: ScanMode,
  ): { lineCount: number; longestItem: number } {
    const { kernels } = this.#words;
    const scan = this.#scan;
    const input = this.#input.reserve(bytes.length + 1).holding(bytes);
    const end = input.pointer + bytes.length;
    input.view[bytes.length] = 10;
    scan.set({ at: input, lineStart: input, end, itemCount: 0, lineCount: 0, longestItem: 0 });
    scan.set({ identifiers: Number(identifiers ?? 0), markup: Number(markup ?? 0) });
    for (let limit = STEP; scan.get("at") >>> 0 < end; limit += STEP) {
      scan.set({ bounds: this.#bounds.reserve(2 * limit) });
      (unit === "line" ? kernels.scanLines : kernels.scanWords)(scan.pointer, STEP);
    }
    return { lineCount: scan.get("lineCount"), longestItem: scan.get("longestItem") };
  }

  /** Finds the items in the store: as words if they are bare, and otherwise as records. */
  intern(isBare: boolean): void {
    const { kernels, pointer } = this.#words;
    const count = this.#scan.get("itemCount");
    const items = this.#items.reserve(count).pointer;
    const kind = isBare ? Kind.word : Kind.record;
    this.#scan.set({ items, isBare: Number(isBare) });
    inSteps(count, (first, end) =>
      kernels.internAll(pointer, this.#bounds.pointer + 8 * first, end - first, kind, items + 4 * first),
    );
  }

  /** The items whose records this syntax must now `define`, and their bytes, each followed by a line feed. */
  newRecords(syntax: number): { items: Int32Array; bytes: Uint8Array } {
    const scan = this.#scan;
    const itemCount = scan.get("itemCount");
    const fresh = this.#fresh.reserve(itemCount);
    const output = this.#output.reserve((scan.get("end") >>> 0) - this.#input.pointer + itemCount);
    const count = this.#words.kernels.copyNewRecords(scan.set({ output }).pointer, syntax, fresh.pointer);
    return { items: fresh.view.slice(0, count), bytes: this.#written() };
  }

  /** Says what an item's record stands for. A tag replaces the bytes from `cutStart` to `cutEnd` before its end. */
  define(item: number, token: number, label = 0, opensSentence = false, cutStart = 0, cutEnd = 0): void {
    const { integers } = this.#words.arena;
    const record = this.#items.view[item] >>> 2;
    integers[record + RECORD.token[0] / 4] = token;
    integers[record + RECORD.label[0] / 4] = label;
    integers[record + RECORD.opensSentence[0] / 4] = Number(opensSentence);
    integers[record + RECORD.cutStart[0] / 4] = cutStart;
    integers[record + RECORD.cutEnd[0] / 4] = cutEnd;
  }

  /** Where in the input an item ends. */
  offsetOfItem(item: number): number {
    return (this.#bounds.view[2 * item + 1] >>> 0) - this.#input.pointer;
  }

  /** The same for the first item of more than `size` bytes. */
  offsetOfLongItem(size: number): number {
    const bounds = this.#bounds.view;
    return this.offsetOfItem(
      bounds.findIndex((end, at) => at % 2 === 1 && (end - bounds[at - 1]) >>> 0 > size) >> 1,
    );
  }

  /** Where in the input a token's tag belongs. */
  offsetOfToken(token: number): number {
    return (this.#cuts.view[2 * token] >>> 0) - this.#input.pointer;
  }

  /** Fills the store's batch with what the records stand for, and gives it with [token] → label. */
  gather(): { batch: Batch; labels: Region<Int32Array> } {
    const scan = this.#scan;
    const batch = this.#words.shared(Batch);
    const count = scan.get("itemCount");
    scan.set({
      tokens: batch.words.reserve(count),
      labels: this.#labels.reserve(count),
      cuts: this.#cuts.reserve(2 * count),
      sentenceStarts: batch.starts.reserve(count + 2),
      tokenCount: 0,
      sentenceCount: 0,
    });
    inSteps(count, (first, end) => this.#words.kernels.gatherTokens(scan.pointer, first, end));
    const starts = batch.starts.view;
    let sentenceCount = scan.get("sentenceCount");
    if (starts[sentenceCount] < scan.get("tokenCount")) starts[++sentenceCount] = scan.get("tokenCount");
    return { batch: batch.close(sentenceCount), labels: this.#labels };
  }

  /** Gives the address of [tag + 1] → the address of its bytes, which start with `joiner`; and the most of those. */
  spellTags(names: readonly string[], joiner: string): { tagStarts: number; longest: number } {
    if (this.#spelled?.names !== names || this.#spelled.joiner !== joiner) {
      const spellings = names.map((name) => encodeText(joiner + name));
      const longest = Math.max(...spellings.map(({ length }) => length));
      const { view, pointer } = this.#tagBytes.reserve(names.length * longest);
      const starts = [pointer];
      for (const [tag, bytes] of spellings.entries()) {
        view.set(bytes, starts[tag] - pointer);
        starts.push(starts[tag] + bytes.length);
      }
      this.#tagStarts.load(starts);
      this.#spelled = { names, joiner, longest };
    }
    return { tagStarts: this.#tagStarts.pointer, longest: this.#spelled.longest };
  }

  /** The input with [token] → index into `names` written in. The result lasts until the store is next used. */
  splice(tags: Int32Array, names: readonly string[], joiner: string): Uint8Array {
    const scan = this.#scan;
    const { tagStarts, longest } = this.spellTags(names, joiner);
    const input = this.#input.pointer;
    const length = (scan.get("end") >>> 0) - input;
    const count = scan.get("tokenCount");
    scan.set({
      at: input,
      tags: this.#labels.holding(tags),
      tagStarts,
      output: this.#output.reserve(length + count * longest),
    });
    inSteps(count, (first, end) => this.#words.kernels.spliceTags(scan.pointer, first, end));
    const rest = this.#input.view.subarray((scan.get("at") >>> 0) - input, length);
    this.#output.view.set(rest, this.#written().length);
    return this.#written(rest.length);
  }

  #written(more = 0): Uint8Array {
    return this.#output.view.subarray(0, (this.#scan.get("output") >>> 0) - this.#output.pointer + more);
  }
}

function inSteps(count: number, work: (first: number, end: number) => void): void {
  for (let first = 0; first < count; first += STEP) work(first, Math.min(count, first + STEP));
}
