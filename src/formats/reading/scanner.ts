/** Cuts UTF-8 input into items, finds them in a word store, and splices tags back in. See assembly/formats/reading/scanner.ts. */
import { isUtf8 } from "#platform";
import { InputError } from "../../errors.ts";
import { binary, type Exports, structs } from "../../generated/scanning.ts";
import { LIMITS } from "../../limits.ts";
import type { Region, Struct } from "../../runtime/arena.ts";
import { instantiate } from "../../runtime/loader.ts";
import { Batch } from "../../words/batch.ts";
import { Kind, type WordStore } from "../../words/store.ts";
import type { RecordRow, Row, ScannedSyntax, WordBlock } from "../format.ts";
import { decodeText, encodingError, lineAt, longLineError } from "../lines.ts";

/** Gives [row] → the token that it stands for, and its label if those are wanted. */
export type Numbering = (rows: Row[]) => { tokens: Int32Array; labels?: Int32Array };

/** What the kernels take in place of a token. */
const NO_TOKEN = { skip: -1, break: -2 };
/** Kernels are called for this many items at a time, because only a new call enters optimised code. */
const STEP = 2048;
const RECORD = structs.Record.fields;

/** A store has one, which holds one block at a time. */
export class Scanner {
  /** [token] → label, in the last block. */
  readonly labels: Region<Int32Array>;
  readonly #words: WordStore;
  readonly #kernels: Exports;
  readonly #scan: Struct<keyof typeof structs.ItemScan.fields>;
  readonly #input: Region<Uint8Array>;
  readonly #output: Region<Uint8Array>;
  readonly #bounds: Region<Int32Array>;
  readonly #items: Region<Int32Array>;
  readonly #cuts: Region<Int32Array>;
  /** A list for a kernel: of the new records, or of the tags' words. */
  readonly #list: Region<Int32Array>;
  /** The number with which each syntax marks the records that it has read. */
  readonly #marks = new WeakMap<ScannedSyntax, number>();
  #lastMark = 0;

  constructor(words: WordStore) {
    const { arena } = words;
    this.labels = arena.region(Int32Array);
    this.#words = words;
    this.#kernels = instantiate(binary, arena).kernels;
    this.#scan = arena.struct(structs.ItemScan);
    this.#input = arena.region(Uint8Array);
    this.#output = arena.region(Uint8Array);
    this.#bounds = arena.region(Int32Array);
    this.#items = arena.region(Int32Array);
    this.#cuts = arena.region(Int32Array);
    this.#list = arena.region(Int32Array);
  }

  /** Fills the store's batch from whole lines. Without a numbering, which a syntax must keep to, each item is a word. */
  read(bytes: Uint8Array, syntax: ScannedSyntax, numbering?: Numbering): WordBlock {
    if (!syntax.decode && !isUtf8(bytes)) throw encodingError(bytes);
    const { kernels, pointer } = this.#words;
    const scan = this.#scan;
    const count = this.#cut(bytes, syntax);
    const batch = this.#words.shared(Batch);
    const items = this.#items.reserve(count).pointer;
    scan.set({
      items,
      isBare: Number(!numbering),
      tokens: batch.words.reserve(count),
      labels: this.labels.reserve(count),
      cuts: this.#cuts.reserve(2 * count),
      sentenceStarts: batch.starts.reserve(count + 2),
    });
    const kind = numbering ? Kind.record : Kind.word;
    inSteps(count, (first, end) =>
      kernels.internAll(pointer, this.#bounds.pointer + 8 * first, end - first, kind, items + 4 * first),
    );
    if (numbering) this.#readRecords(syntax, numbering);
    inSteps(count, (first, end) => this.#kernels.gatherTokens(scan.pointer, first, end));
    const starts = batch.starts.view;
    let sentenceCount = scan.get("sentenceCount");
    if (starts[sentenceCount] < scan.get("tokenCount")) starts[++sentenceCount] = scan.get("tokenCount");
    return {
      batch: batch.close(sentenceCount),
      lineCount: scan.get("lineCount"),
      lineOf: (token) => this.#lineAt(this.#cuts.view[2 * token]),
      rewrite: (tags, names) =>
        this.#splice(tags, syntax.spell ? names.map(syntax.spell) : names, syntax.joiner),
    };
  }

  /** Finds the items' bounds, and gives their count. */
  #cut(bytes: Uint8Array, { mode }: ScannedSyntax): number {
    const { scanLines, scanWords } = this.#kernels;
    const scan = this.#scan;
    const input = this.#input.reserve(bytes.length + 1).holding(bytes);
    const end = input.pointer + bytes.length;
    input.view[bytes.length] = 10;
    scan.set({
      at: input,
      lineStart: input,
      end,
      itemCount: 0,
      lineCount: 0,
      tokenCount: 0,
      sentenceCount: 0,
    });
    scan.set({ identifiers: Number(mode.identifiers ?? 0), markup: Number(mode.markup ?? 0) });
    for (let limit = STEP; scan.get("at") >>> 0 < end; limit += STEP) {
      scan.set({ bounds: this.#bounds.reserve(2 * limit) });
      (mode.unit === "line" ? scanLines : scanWords)(scan.pointer, STEP);
    }
    const [bounds, count] = [this.#bounds.view, scan.get("itemCount")];
    for (let at = 0; bytes.length > LIMITS.lineBytes && at < 2 * count; at += 2)
      if ((bounds[at + 1] - bounds[at]) >>> 0 > LIMITS.lineBytes)
        throw longLineError(this.#lineAt(bounds[at]));
    return count;
  }

  /** Has the syntax read each distinct record of the block that it has not read before. */
  #readRecords(syntax: ScannedSyntax, numbering: Numbering): void {
    const scan = this.#scan;
    const mark = this.#marks.get(syntax) ?? ++this.#lastMark;
    // A fault leaves records that are marked as read and are not, so their mark must not be used again.
    this.#marks.delete(syntax);
    const itemCount = scan.get("itemCount");
    const fresh = this.#list.reserve(itemCount);
    scan.set({ output: this.#output.reserve(this.#input.length + itemCount) });
    this.#kernels.copyNewRecords(scan.pointer, mark, fresh.pointer);
    const texts = (syntax.decode ?? decodeText)(this.#written()).split("\n").slice(0, -1);
    const rows = texts.map((text, index) => {
      try {
        return syntax.readRecord(text);
      } catch (error) {
        const line = this.#lineAt(this.#bounds.view[2 * fresh.view[index]]);
        throw error instanceof InputError ? new InputError(error.reason, { line }) : error;
      }
    });
    const { tokens, labels } = numbering(rows.filter((row): row is RecordRow => typeof row !== "string"));
    const { integers } = this.#words.arena;
    for (let index = 0, next = 0; index < rows.length; index++) {
      const row = rows[index];
      const record = this.#items.view[fresh.view[index]] >>> 2;
      integers[record + RECORD.token[0] / 4] = typeof row === "string" ? NO_TOKEN[row] : tokens[next];
      if (typeof row === "string") continue;
      integers[record + RECORD.label[0] / 4] = labels?.[next] ?? 0;
      integers[record + RECORD.opensSentence[0] / 4] = Number(row.opensSentence ?? false);
      integers[record + RECORD.cutStart[0] / 4] = bytesFrom(texts[index], row.cutStart);
      integers[record + RECORD.cutEnd[0] / 4] = bytesFrom(texts[index], row.cutEnd);
      next++;
    }
    this.#marks.set(syntax, mark);
  }

  /** A line for each sentence of the raw text that is in the batch, with each token's tag joined to it. */
  writeLines(
    places: number,
    size: number,
    tags: Int32Array,
    names: readonly string[],
    joiner: string,
  ): Uint8Array {
    const { starts, sentenceCount } = this.#words.shared(Batch);
    const { pointer } = this.#output.reserve(size + tags.length * this.#spell(names, joiner, " "));
    const labels = this.labels.load(tags);
    const end = this.#kernels.writeTaggedLines(
      places,
      starts.pointer,
      sentenceCount,
      labels,
      this.#list.pointer,
      pointer,
    );
    return this.#output.view.subarray(0, (end - pointer) >>> 0);
  }

  /** Lists the words that stand for tags in the output, and gives the most bytes that one can have. */
  #spell(names: readonly string[], before: string, after = ""): number {
    const spellings = names.map((name) => before + name + after);
    this.#words.intern(spellings, this.#list.reserve(names.length).pointer, 1, Kind.verbatim);
    return spellings.reduce((most, { length }) => Math.max(most, 3 * length), 0);
  }

  #splice(tags: Int32Array, names: readonly string[], joiner: string): Uint8Array {
    const scan = this.#scan;
    const input = this.#input;
    const output = this.#output.reserve(input.length + tags.length * this.#spell(names, joiner));
    scan.set({ at: input, labels: this.labels.holding(tags), output });
    inSteps(tags.length, (first, end) =>
      this.#kernels.spliceTags(scan.pointer, this.#list.pointer, first, end),
    );
    const rest = input.view.subarray(this.#offsetOf(scan.get("at")), this.#offsetOf(scan.get("end")));
    output.view.set(rest, this.#written().length);
    return this.#written(rest.length);
  }

  #offsetOf(address: number): number {
    return (address >>> 0) - this.#input.pointer;
  }

  #lineAt(address: number): number {
    return lineAt(this.#input.view, this.#offsetOf(address));
  }

  #written(more = 0): Uint8Array {
    return this.#output.view.subarray(0, (this.#scan.get("output") >>> 0) - this.#output.pointer + more);
  }
}

function inSteps(count: number, work: (first: number, end: number) => void): void {
  for (let first = 0; first < count; first += STEP) work(first, Math.min(count, first + STEP));
}

/** The UTF-8 length of `text` from `start` on. */
function bytesFrom(text: string, start: number): number {
  let bytes = text.length - start;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 0x80) bytes += code < 0x800 || (code & 0xf800) === 0xd800 ? 1 : 2;
  }
  return bytes;
}
