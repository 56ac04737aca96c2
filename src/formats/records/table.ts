/** Running text in a column of CSV or TSV. Each token gets a row, which has its record's other fields as they were written. */

import { isUtf8 } from "#platform";
import { isSameName, JOINER, keyOfTarget } from "../../corpus/targets.ts";
import { InputError } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import { APOSTROPHE, LINE_FEED, QUOTE } from "../ascii.ts";
import { BlockWriters, ByteWriter, byteSet, spellings } from "../byte-writer.ts";
import type { DocumentSyntax, Outliner, SyntaxOptions } from "../format.ts";
import { encodeText, encodingError, glance, lineAt, nextLineStart, withoutMark } from "../lines.ts";
import { tokenizerFor } from "../reading/document.ts";
import { EMPTY_ROW, raggedRowError } from "../table.ts";
import type { TextTable } from "./layout.ts";
import { describePassages, freeName, type Passages, readPassages } from "./passages.ts";
import { cellsOf, FORMULA, type RowPlaces, scanRow, spellFields, unquote, writeField } from "./rows.ts";

/** A record's start, its text's start and end, whether that is quoted, its end, and the start of the next row. */
const RECORD_FIELDS = 6;
/** About how long a token and the space after it are. */
const TOKEN_BYTES = 5;
/** A block's output may be about this many times as long as a block of input usually is. */
const MOST_GROWTH = 32;

interface TableOutline {
  length: number;
  /** How many records came before the block. */
  recordsBefore: number;
  records: Int32Array;
}

function outlinerOf(
  { delimiter, names, text, header }: TextTable,
  headerLine: string,
): Outliner<TableOutline> {
  const width = names.length;
  const headerLength = header < 0 ? -1 : encodeText(headerLine).length;
  return () => {
    let recordsBefore = 0;
    return (bytes, isEnded, wanted) => {
      const records: number[] = [];
      let [at, growth] = [0, 0];
      while (at < bytes.length && at < wanted && growth < MOST_GROWTH * wanted) {
        const row = scanRow(bytes, at, delimiter.charCodeAt(0), isEnded);
        if (!row) break;
        const { ends, quoted, next } = row;
        const [start, end] = [at, ends[ends.length - 1]];
        at = next;
        const mayBeCopied =
          ends.length !== width || end - start < 2 * width || end - start - headerLength <= 3;
        const line = mayBeCopied ? withoutMark(glance(bytes.subarray(start, end))) : undefined;
        if (line !== undefined && (EMPTY_ROW.test(line) || (header >= 0 && line === headerLine))) continue;
        if (ends.length < width || end - ends[width - 1] > ends.length - width)
          throw raggedRowError(ends.length, width, lineAt(bytes, start));
        const textStart = text > 0 ? ends[text - 1] + 1 : start;
        const textLength = ends[text] - textStart;
        const copies = ((end - start - textLength) * textLength) / TOKEN_BYTES;
        if (copies > LIMITS.recordBytes) {
          throw new InputError(
            `a row for each token would repeat this record's other fields for over ${LIMITS.recordBytes / 2 ** 20} MB; remove the long ones, or use JSON Lines`,
            { line: lineAt(bytes, start) },
          );
        }
        growth += copies;
        records.push(start, textStart, ends[text], Number(quoted[text]), ends[width - 1], end);
      }
      if (at === 0) return undefined;
      recordsBefore += records.length / RECORD_FIELDS;
      return {
        length: at,
        recordsBefore: recordsBefore - records.length / RECORD_FIELDS,
        records: new Int32Array(records),
      };
    };
  };
}

/** A word that has one of these may need quotation marks or an apostrophe. */
const NEEDS_CARE = byteSet((byte) => "\t\n\r\",;'-+=@".includes(String.fromCharCode(byte)));

/** Writes one block's rows. */
class RowWriter {
  readonly #passages: Passages;
  readonly #delimiter: string;
  readonly #output: ByteWriter;
  readonly #sentenceStarts: Int32Array;
  /** What a record's later rows start with: a line end, its other fields and its number. */
  readonly #opening = new ByteWriter();
  /** The words that needed care, as fields. A word of one byte has that as its key. */
  readonly #fields = new Map<string | number, ByteWriter>();
  #sentence = 0;

  constructor(passages: Passages, delimiter: string, output: ByteWriter) {
    this.#passages = passages;
    this.#delimiter = delimiter;
    this.#output = output.clear();
    this.#sentenceStarts = passages.batch.sentenceStarts;
  }

  /** `spelled` gives the fields of a label, and `blank` is those of a record that has no token. */
  write(
    input: ByteWriter,
    { records, recordsBefore }: TableOutline,
    tags: Int32Array,
    spelled: (label: number) => ByteWriter,
    blank: string,
  ): Uint8Array {
    const { prose, proseStarts, firstTokens } = this.#passages;
    const [output, opening, bytes] = [this.#output, this.#opening, input.bytes];
    const separator = this.#delimiter.charCodeAt(0);
    let written = 0;
    for (let record = 0, at = 0; at < records.length; record++, at += RECORD_FIELDS) {
      const [start, textStart, textEnd, isQuoted, fieldsEnd, end] = records.subarray(at, at + RECORD_FIELDS);
      // The text itself stays on its record's first row.
      const valueStart = isQuoted ? bytes.indexOf(QUOTE, textStart) + 1 : textStart;
      output.append(input, written, valueStart);
      if (
        NEEDS_CARE[bytes[valueStart]] &&
        FORMULA.test(glance(prose.subarray(proseStarts[record], proseStarts[record + 1] - 1)))
      )
        output.byte(APOSTROPHE);
      output.append(input, valueStart, textEnd);
      opening.clear().append(input, end, nextLineStart(bytes, end));
      if (opening.length === 0) opening.byte(LINE_FEED);
      opening.append(input, start, textStart);
      const afterText = opening.length;
      opening.append(input, textEnd, fieldsEnd);
      opening.byte(separator);
      opening.number(recordsBefore + record + 1, separator);
      output.append(opening, afterText);
      if (firstTokens[record] === firstTokens[record + 1]) output.text(blank);
      this.#writeTokens(firstTokens[record], firstTokens[record + 1], tags, spelled);
      written = end;
    }
    output.append(input, written);
    return output.bytes;
  }

  #writeTokens(first: number, end: number, tags: Int32Array, spelled: (label: number) => ByteWriter): void {
    const { prose, places, offsets, partOf } = this.#passages;
    const output = this.#output;
    const separator = this.#delimiter.charCodeAt(0);
    const before = this.#sentence;
    for (let token = first; token < end; token++) {
      if (token > first) output.append(this.#opening);
      if (token === this.#sentenceStarts[this.#sentence]) this.#sentence++;
      output.number(this.#sentence - before, separator);
      output.number(offsets[2 * token], separator);
      output.number(offsets[2 * token + 1], separator);
      if (partOf(token) || !output.appendPlain(prose, places[2 * token], places[2 * token + 1], NEEDS_CARE))
        output.append(this.#fieldOf(token));
      output.append(spelled(tags[token]));
    }
  }

  #fieldOf(token: number): ByteWriter {
    const { prose, places, wordOf, partOf } = this.#passages;
    const start = places[2 * token];
    const key = places[2 * token + 1] === start + 1 && !partOf(token) ? prose[start] : wordOf(token);
    const field = this.#fields.get(key) ?? ByteWriter.of(writeField(wordOf(token), this.#delimiter));
    this.#fields.set(key, field);
    return field;
  }
}

export function openTextTable(
  table: TextTable,
  lines: string[],
  options: SyntaxOptions,
): DocumentSyntax<TableOutline> {
  const { delimiter, header, names, text } = table;
  const tokenizer = tokenizerFor(options);
  const tagNames = options.targets?.map((name) => keyOfTarget(name, options.target)) ?? ["tag"];
  const added = ["record", "sentence", "start", "end", "word", ...tagNames].map((name) =>
    freeName(name, (each) => names.some((own) => isSameName(own, each))),
  );
  return {
    columnCount: 1,
    description: `running text in column ${text + 1}${header < 0 ? "" : ` (${names[text]})`}`,
    preambleLines: header + 1,
    delimiter,
    taggedHeader: (line) => (line || names.join(delimiter)) + spellFields(added, delimiter),
    outliner: outlinerOf(table, lines[header] ?? ""),
    readOutlined(bytes, outline) {
      if (!isUtf8(bytes)) throw encodingError(bytes);
      const { records } = outline;
      const passages = readPassages(tokenizer, records.length / RECORD_FIELDS, (record, prose) => {
        const at = RECORD_FIELDS * record;
        unquote(bytes, records[at + 1], records[at + 2], records[at + 3] === 1, prose);
      });
      const { input, output } = tokenizer.words.shared(BlockWriters);
      const startOf = (record: number): number => records[RECORD_FIELDS * record];
      function sourceOf(record: number): Record<string, string> {
        const row = scanRow(bytes, startOf(record), delimiter.charCodeAt(0), true) as RowPlaces;
        const values = cellsOf(bytes, startOf(record), row, output);
        const entries = names
          .map((name, at) => [name, values[at]])
          .filter(([name], at) => name && at !== text);
        return Object.fromEntries([...entries, [added[0], String(outline.recordsBefore + record + 1)]]);
      }
      return {
        ...describePassages(passages, bytes, startOf, sourceOf),
        rewrite(tags, labels) {
          const spelled = spellings(labels, (name) =>
            spellFields(name.split(JOINER, tagNames.length), delimiter),
          );
          const blank = delimiter.repeat(added.length - 2);
          return new RowWriter(passages, delimiter, output).write(
            input.clear().copy(bytes),
            outline,
            tags,
            spelled,
            blank,
          );
        },
      };
    },
  };
}
