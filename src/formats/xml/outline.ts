/** The outline of a block of XML, and the draft from which each is cut. */
import type { SaxesTagPlain } from "saxes";
import { ByteWriter } from "../byte-writer.ts";
import type { Source } from "../format.ts";
import { lastFrom } from "../reading/document.ts";

/** What a piece of the input is. Text has the same bytes in the prose, and a reference has its character there. */
export const Piece = { text: 0, reference: 1, open: 2, close: 3 } as const;
export const PIECE_FIELDS = 4;
export const WORD_FIELDS = 5;

export interface XmlOutline {
  length: number;
  /** The text without its markup. A space or a passage's end stands where markup parts words. */
  prose: Uint8Array;
  /** [piece] → its start in the prose, its start and end in the block, and its kind. */
  pieces: Int32Array;
  /** [word element] → its start and end in the prose, those of its start tag, and 1 if it goes on with the last word. */
  words: Int32Array;
  /** [word element] → its name and attributes, if those are wanted. */
  tags: SaxesTagPlain[];
  /** [sentence element] → its start and end in the prose. */
  sentences: Int32Array;
  /** The ids of the elements around each passage, from its start in the prose, if those are wanted. */
  sources: { start: number; source: Source }[];
}

/** A place between two sentences, in the input and in the prose. */
export interface Cut {
  input: number;
  prose: number;
}

/** Rows of integers, all as wide. */
class Rows {
  items = new Int32Array(64);
  length = 0;

  /** Adds a row, and gives its place. Its items are yet to be set. */
  add(width: number): number {
    if (this.length + width > this.items.length) {
      const grown = new Int32Array(2 * this.items.length);
      grown.set(this.items);
      this.items = grown;
    }
    this.length += width;
    return this.length - width;
  }

  /** The place of the last row whose item in a column is at most `value`. It is negative if there is none. */
  find(width: number, column: number, value: number): number {
    return width * lastFrom(this.length / width, (row) => this.items[width * row + column], value);
  }

  /** Takes out the rows whose item in a column is at most `value`, and takes `shifts` from each of the others. */
  take(column: number, value: number, shifts: number[]): Int32Array {
    const { items } = this;
    const end = this.find(shifts.length, column, value) + shifts.length;
    const taken = items.slice(0, end);
    for (let at = end; at < this.length; at++) items[at - end] = items[at] - shifts[at % shifts.length];
    this.length -= end;
    return taken;
  }
}

/** All that has been read and not yet handed on. */
export class Draft {
  readonly prose = new ByteWriter();
  readonly tags: XmlOutline["tags"] = [];
  sources: XmlOutline["sources"] = [];
  readonly #pieces = new Rows();
  readonly #words = new Rows();
  readonly #sentences = new Rows();

  /** Notes a piece whose prose is about to be written. */
  addPiece(kind: number, start: number, end: number): void {
    const pieces = this.#pieces;
    const last = pieces.length - PIECE_FIELDS;
    if (
      kind === Piece.text &&
      last >= 0 &&
      pieces.items[last + 3] === kind &&
      pieces.items[last + 2] === start
    ) {
      pieces.items[last + 2] = end;
      return;
    }
    const at = pieces.add(PIECE_FIELDS);
    const { items } = pieces;
    items[at] = this.prose.length;
    items[at + 1] = start;
    items[at + 2] = end;
    items[at + 3] = kind;
  }

  addWord(start: number, end: number, tagStart: number, tagEnd: number, goesOn: boolean): void {
    const at = this.#words.add(WORD_FIELDS);
    const { items } = this.#words;
    items[at] = start;
    items[at + 1] = end;
    items[at + 2] = tagStart;
    items[at + 3] = tagEnd;
    items[at + 4] = Number(goesOn);
  }

  /** Notes a sentence element that ends here. */
  addSentence(start: number): void {
    const at = this.#sentences.add(2);
    this.#sentences.items.set([start, this.prose.length], at);
  }

  /** The cut at a place in the prose that follows white space, unless that is within a word element. */
  cutAt(prose: number): Cut | undefined {
    const pieces = this.#pieces;
    const word = this.#words.find(WORD_FIELDS, 0, prose);
    if (word >= 0 && this.#words.items[word + 1] > prose) {
      const [start, , input, , goesOn] = this.#words.items.subarray(word);
      // Only the place before its start tag will do.
      return start === prose && !goesOn
        ? { input, prose: pieces.items[pieces.find(PIECE_FIELDS, 1, input)] }
        : undefined;
    }
    const at = pieces.find(PIECE_FIELDS, 0, prose - 1);
    if (at < 0) return undefined;
    const [from, start, end, kind] = pieces.items.subarray(at);
    const input = kind === Piece.text ? start + prose - from : end;
    if (input < end) {
      const last = pieces.add(PIECE_FIELDS);
      pieces.items.copyWithin(at + PIECE_FIELDS, at, last).set([input, kind, prose, input], at + 2);
    }
    return { input, prose };
  }

  /** Gives the outline of what comes before a cut, and keeps the rest. */
  take({ input, prose }: Cut): XmlOutline {
    const { sources } = this;
    const words = this.#words.take(3, input, [prose, prose, input, input, 0]);
    const outline = {
      length: input,
      prose: this.prose.buffer.slice(0, prose),
      pieces: this.#pieces.take(2, input, [prose, input, input, 0]),
      words,
      tags: this.tags.splice(0, words.length / WORD_FIELDS),
      sentences: this.#sentences.take(0, prose - 1, [prose, prose]),
      sources,
    };
    // The passage that the cut falls in goes on.
    const current = Math.max(
      0,
      sources.findLastIndex(({ start }) => start <= prose),
    );
    this.sources = sources.slice(current).map(({ start, source }) => ({ start: start - prose, source }));
    this.prose.drop(prose);
    return outline;
  }
}
