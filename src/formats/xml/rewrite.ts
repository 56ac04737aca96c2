/** Writes a block of XML again: new words within `<w>`, and word elements with their attributes set. */

import { JOINER } from "../../corpus/targets.ts";
import { EQUALS, SLASH, SPACE } from "../ascii.ts";
import { type BlockWriters, ByteWriter, spellings } from "../byte-writer.ts";
import { encodeText, glance } from "../lines.ts";
import { escapeValue, writeAttributes } from "./characters.ts";
import { PIECE_FIELDS, Piece, WORD_FIELDS, type XmlOutline } from "./outline.ts";
import { WORD_JOINER, type XmlTokens } from "./tokens.ts";

const END_TAG = ByteWriter.of("</w>");
const ATTRIBUTE = /([^\s=]+)(\s*=\s*)("[^"]*"|'[^']*')/g;

export class XmlRewriter {
  readonly #input: Uint8Array;
  readonly #outline: XmlOutline;
  readonly #copy: ByteWriter;
  readonly #output: ByteWriter;
  /** [target] → the attributes that may hold it. */
  readonly #attributes: readonly string[][];
  /** How much of the input has been written. */
  #written = 0;

  constructor(
    input: Uint8Array,
    outline: XmlOutline,
    attributes: readonly string[][],
    writers: BlockWriters,
  ) {
    this.#input = input;
    this.#outline = outline;
    this.#attributes = attributes;
    this.#copy = writers.input.clear().copy(input);
    this.#output = writers.output.clear();
  }

  write({ places, elements, partOf }: XmlTokens, tags: Int32Array, names: readonly string[]): Uint8Array {
    const { pieces, words } = this.#outline;
    const startTagOf = spellings(names, (name) => `<w${this.#spell(name)}>`);
    const attributesOf = spellings(names, (name) => this.#spell(name));
    const ownNames = this.#attributes.flat().map((name) => encodeText(name.toLowerCase()));
    for (let token = 0, piece = 0, count = 1; token < tags.length; token += count) {
      // The words of a multiword token have one stretch of text, and so one element.
      count = partOf(token)?.words.length ?? 1;
      const start = places[2 * token];
      const end = places[2 * (token + count) - 1];
      const label = tags[token];
      const tag = count === 1 ? names[label] : joinTags(tags.subarray(token, token + count), names);
      if (elements && elements[token] >= 0) {
        for (
          let at = WORD_FIELDS * elements[token];
          at < words.length && words[at] < end;
          at += WORD_FIELDS
        ) {
          if (count > 1 || hasName(this.#input, words[at + 2], words[at + 3], ownNames))
            this.#setAttributes(words[at + 2], words[at + 3], tag);
          else this.#addAttributes(words[at + 3], attributesOf(label));
        }
        continue;
      }
      while (piece + PIECE_FIELDS < pieces.length && pieces[piece + PIECE_FIELDS] <= start)
        piece += PIECE_FIELDS;
      const shift = pieces[piece + 1] - pieces[piece];
      if (count === 1 && pieces[piece + 3] === Piece.text && end + shift <= pieces[piece + 2])
        this.#wrap(start + shift, end + shift, startTagOf(label));
      else this.#wrapPieces(piece, start, end, tag);
    }
    this.#copyTo(this.#input.length);
    return this.#output.bytes;
  }

  #spell(tag: string): string {
    return writeAttributes(
      tag.split(JOINER, this.#attributes.length).map((value, target) => [this.#attributes[target][0], value]),
    );
  }

  #copyTo(end: number): void {
    this.#output.append(this.#copy, this.#written, end);
    this.#written = end;
  }

  #wrap(start: number, end: number, startTag: ByteWriter): void {
    this.#output.surround(this.#copy, this.#written, start, end, startTag, END_TAG);
    this.#written = end;
  }

  /** Wraps a word that has references or markup in it: whole if the elements can nest, and otherwise part by part. */
  #wrapPieces(first: number, start: number, end: number, tag: string): void {
    const { pieces } = this.#outline;
    const parts: [number, number][] = [];
    let [depth, least, last] = [0, 0, first];
    for (let at = first; pieces[at] < end; at += PIECE_FIELDS) {
      const [prose, from, to, kind] = pieces.subarray(at, at + PIECE_FIELDS);
      if (kind === Piece.text)
        parts.push([from + Math.max(0, start - prose), Math.min(to, from + end - prose)]);
      else if (kind === Piece.reference) parts.push([from, to]);
      else depth += kind === Piece.open ? 1 : -1;
      [least, last] = [Math.min(least, depth), at];
    }
    /** Takes in `count` more tags that stand right beside the word, and gives its new edge, or NaN. */
    const widen = (edge: number, step: number, count: number): number => {
      const [kind, prose, near, far] = step < 0 ? [Piece.open, start, 2, 1] : [Piece.close, end, 1, 2];
      for (let at = (step < 0 ? first : last) + step; count > 0; count--, at += step)
        edge =
          pieces[at + 3] === kind && pieces[at] === prose && pieces[at + near] === edge
            ? pieces[at + far]
            : Number.NaN;
      return edge;
    };
    const from = widen(parts[0][0], -PIECE_FIELDS, -least);
    const to = widen(parts[parts.length - 1][1], PIECE_FIELDS, depth - least);
    const attributes = this.#spell(tag);
    if (from < to) this.#wrap(from, to, ByteWriter.of(`<w${attributes}>`));
    else {
      for (const [index, [from, to]] of parts.entries()) {
        const part = index === 0 ? "I" : index < parts.length - 1 ? "M" : "F";
        this.#wrap(from, to, ByteWriter.of(`<w${attributes} part="${part}">`));
      }
    }
  }

  /** Adds to the start tag that ends at `end`. */
  #addAttributes(end: number, attributes: ByteWriter): void {
    let at = end - (this.#input[end - 2] === SLASH ? 2 : 1);
    while (this.#input[at - 1] <= SPACE) at--;
    this.#copyTo(at);
    this.#output.append(attributes);
  }

  #setAttributes(start: number, end: number, tag: string): void {
    const values = new Map(tag.split(JOINER, this.#attributes.length).entries());
    const text = glance(this.#input.subarray(start, end)).replace(
      ATTRIBUTE,
      (whole, name, equals, [quote]) => {
        const target = this.#attributes.findIndex((each) =>
          each.some((own) => own.toLowerCase() === name.toLowerCase()),
        );
        const value = values.get(target);
        values.delete(target);
        if (value === undefined) return whole;
        return (
          name +
          equals +
          quote +
          (quote === "'" ? escapeValue(value).replaceAll("'", "&apos;") : escapeValue(value)) +
          quote
        );
      },
    );
    const added = writeAttributes([...values].map(([target, value]) => [this.#attributes[target][0], value]));
    const kept = text.slice(0, text.endsWith("/>") ? -2 : -1).trimEnd();
    this.#copyTo(start);
    this.#output.text(kept + added + text.slice(kept.length));
    this.#written = end;
  }
}

/** Whether a start tag may have an attribute whose name ends like one of these, in any letter case. */
function hasName(bytes: Uint8Array, start: number, end: number, names: Uint8Array[]): boolean {
  for (let at = start; at < end; at++) {
    if (bytes[at] !== EQUALS) continue;
    let nameEnd = at;
    while (bytes[nameEnd - 1] <= SPACE) nameEnd--;
    for (const name of names) {
      let same = 1;
      while (same <= name.length && (bytes[nameEnd - same] | SPACE) === (name[name.length - same] | SPACE))
        same++;
      if (same > name.length) return true;
    }
  }
  return false;
}

/** The tags of a multiword token's words as one, such as `ADP+DET`, for each target. */
function joinTags(labels: Int32Array, names: readonly string[]): string {
  const values = Array.from(labels, (label) => names[label].split(JOINER));
  return values[0].map((_, target) => values.map((each) => each[target]).join(WORD_JOINER)).join(JOINER);
}
