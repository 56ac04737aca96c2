/** Word vectors as GloVe, word2vec and fastText write them in text: a word and its numbers on each line. */
import { InputError } from "../../errors.ts";
import { MOST_WORDS, type WordVectors } from "../../words/embedding/embedding.ts";
import { decodeText, isBlank, lastLineStart, splitLines, withoutMark } from "../lines.ts";
import { commonest } from "../recognition/evidence.ts";
import { splitAtGaps } from "../table.ts";
import type { Taken, Window } from "./block-source.ts";

const MOST_DIMENSIONS = 2048;
/** The squares of larger numbers would overflow. */
const LARGEST = 1e15;
/** The counts of words and of dimensions. */
const HEADER = /^\s*\d+[ \t]+(\d+)\s*$/;
const SAMPLE_LINES = 50;

const isNumber = (field: string): boolean => Math.abs(Number(field)) <= LARGEST && field.trim() !== "";

/** How many numbers end a line, after its first field. */
function countNumbers(fields: string[]): number {
  const lastOther = fields.findLastIndex((field) => !isNumber(field));
  return fields.length - 1 - Math.max(0, lastOther);
}

function findDimensions(lines: string[]): number {
  const filled = lines.filter((line) => !isBlank(line)).slice(0, SAMPLE_LINES);
  const header = HEADER.exec(lines[0]);
  const dimensions = header
    ? Number(header[1])
    : commonest(filled.map((line) => countNumbers(splitAtGaps(line))));
  if (!dimensions || dimensions < 2)
    throw new InputError("these are not word vectors; give a word and then its numbers on each line", {
      line: 1,
    });
  if (dimensions > MOST_DIMENSIONS)
    throw new InputError(`the vectors have ${dimensions} numbers, and the limit is ${MOST_DIMENSIONS}`, {
      line: 1,
    });
  return dimensions;
}

/** It keeps the first MOST_WORDS words, which these tools list commonest first, and of each only its first case. */
export class VectorReader {
  readonly #spell: (word: string) => string;
  readonly #vectors = new Map<string, Float32Array>();
  #dimensions = 0;

  constructor(spell: (word: string) => string) {
    this.#spell = spell;
  }

  take({ bytes, isFirst, isLast }: Window): Taken {
    if (isFirst && bytes.includes(0))
      throw new InputError(
        "this is a binary file or UTF-16; give the vectors as UTF-8 text, such as a .vec file",
      );
    const byteCount = isLast ? bytes.length : lastLineStart(bytes, bytes.length);
    const lines = splitLines(decodeText(bytes.subarray(0, byteCount)));
    if (isFirst && (isLast || byteCount > 0)) {
      lines[0] = withoutMark(lines[0]);
      this.#dimensions ||= findDimensions(lines);
      if (HEADER.test(lines[0])) lines[0] = "";
    }
    for (const [index, line] of lines.entries()) {
      if (!isBlank(line)) this.#addLine(line, index + 1);
      if (this.#vectors.size === MOST_WORDS) break;
    }
    return { byteCount, lineCount: lines.length - 1, isFull: this.#vectors.size === MOST_WORDS };
  }

  #addLine(text: string, line: number): void {
    const dimensions = this.#dimensions;
    const fields = splitAtGaps(text);
    // Some files have a vector for the space itself.
    if (fields.length === dimensions && text[0] === " ") fields.unshift("");
    const parts = fields.length - dimensions;
    const vector = new Float32Array(dimensions);
    for (let at = 0; at < dimensions; at++) vector[at] = Number(fields[parts + at]);
    // A word may hold spaces, as "route 66" does. But a further number of the vector's own kind makes the line ragged.
    const isFraction = (field: string): boolean => /[.e]/i.test(field);
    const isLong =
      parts > 1 &&
      isNumber(fields[parts - 1]) &&
      (isFraction(fields[parts - 1]) || !isFraction(fields[parts]));
    if (parts < 1 || isLong || !vector.every((value) => Math.abs(value) <= LARGEST)) {
      const count = countNumbers(fields);
      const fault =
        parts === 1 ? `"${fields.at(-1 - count)}" is no usable number` : `this line has ${count} numbers`;
      throw new InputError(`${fault}; each line needs a word and ${dimensions} numbers`, { line });
    }
    const word = this.#spell(fields.slice(0, parts).join(" ")).toLowerCase();
    // A copy of the word, since a slice would keep the whole window in memory.
    if (!this.#vectors.has(word) && vector.some(Boolean)) this.#vectors.set(structuredClone(word), vector);
  }

  finish(): WordVectors {
    const width = 8 * Math.ceil(this.#dimensions / 8);
    const vectors = new Float32Array(this.#vectors.size * width);
    for (const [row, vector] of [...this.#vectors.values()].entries()) vectors.set(vector, row * width);
    return { words: [...this.#vectors.keys()], width, vectors };
  }
}
