/** The outline of a block of XML, and the draft from which each is cut. */
import type { SaxesTagPlain } from "saxes";
import { ByteWriter } from "../byte-writer.ts";
import { lastFrom } from "../document.ts";
import type { Source } from "../format.ts";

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

/** Takes the items that start before the cut out of a list, and has the others' offsets count from it. */
function takeBefore(list: number[], shifts: number[], isBefore: (at: number) => boolean): Int32Array {
  let end = list.length;
  while (end > 0 && !isBefore(end - shifts.length)) end -= shifts.length;
  const taken = new Int32Array(list).subarray(0, end);
  for (let at = end; at < list.length; at++) list[at - end] = list[at] - shifts[at % shifts.length];
  list.length -= end;
  return taken;
}

/** All that has been read and not yet handed on. */
export class Draft {
  readonly prose = new ByteWriter();
  readonly pieces: number[] = [];
  readonly words: number[] = [];
  readonly tags: XmlOutline["tags"] = [];
  readonly sentences: number[] = [];
  sources: XmlOutline["sources"] = [];

  /** Notes a piece whose prose is about to be written. */
  addPiece(kind: number, start: number, end: number): void {
    const { pieces } = this;
    const last = pieces.length - PIECE_FIELDS;
    if (kind === Piece.text && last >= 0 && pieces[last + 3] === kind && pieces[last + 2] === start)
      pieces[last + 2] = end;
    else pieces.push(this.prose.length, start, end, kind);
  }

  /** The cut at a place in the prose that follows white space, unless that is within a word element. */
  cutAt(prose: number): Cut | undefined {
    const { pieces, words } = this;
    const word = lastFrom(words.length / WORD_FIELDS, (index) => words[WORD_FIELDS * index], prose);
    const at =
      PIECE_FIELDS *
      lastFrom(pieces.length / PIECE_FIELDS, (index) => pieces[PIECE_FIELDS * index], prose - 1);
    if (at < 0) return undefined;
    const [from, start, end, kind] = pieces.slice(at, at + PIECE_FIELDS);
    const input = kind === Piece.text ? start + prose - from : end;
    if (word >= 0 && words[WORD_FIELDS * word + 1] > prose) {
      // Only the place before the start tag will do.
      const [wordStart, , tagStart, , goesOn] = words.slice(WORD_FIELDS * word);
      return wordStart === prose && !goesOn ? this.#before(tagStart) : undefined;
    }
    if (input < end) pieces.splice(at + 2, 0, input, kind, prose, input);
    return { input, prose };
  }

  #before(input: number): Cut {
    const { pieces } = this;
    const piece = lastFrom(
      pieces.length / PIECE_FIELDS,
      (index) => pieces[PIECE_FIELDS * index + 1],
      input - 1,
    );
    return { input, prose: pieces[PIECE_FIELDS * (piece + 1)] };
  }

  /** Gives the outline of what comes before a cut, and keeps the rest. */
  take({ input, prose }: Cut): XmlOutline {
    const { pieces, words, sentences, sources } = this;
    const taken = takeBefore(words, [prose, prose, input, input, 0], (at) => words[at + 2] < input);
    const outline = {
      length: input,
      prose: this.prose.buffer.slice(0, prose),
      pieces: takeBefore(pieces, [prose, input, input, 0], (at) => pieces[at + 2] <= input),
      words: taken,
      tags: this.tags.splice(0, taken.length / WORD_FIELDS),
      sentences: takeBefore(sentences, [prose, prose], (at) => sentences[at] < prose),
      sources,
    };
    // The passage that the cut falls in goes on.
    const current = Math.max(
      0,
      sources.findLastIndex(({ start }) => start <= prose),
    );
    this.sources = sources.slice(current).map(({ start, source }) => ({ start: start - prose, source }));
    this.prose.buffer.copyWithin(0, prose, this.prose.length);
    this.prose.length -= prose;
    return outline;
  }
}
