/** Running text in a column of CSV or TSV. Each token gets a row, which has its record's other fields as they were written. */
import { isUtf8 } from "#platform";
import { isSameName, keyOfTarget } from "../../corpus/targets.ts";
import { InputError } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import { ByteWriter, spellings } from "../byte-writer.ts";
import { tokenizerFor, unitCounter } from "../document.ts";
import type { DocumentSyntax, Outliner, SyntaxOptions } from "../format.ts";
import { encodeText, encodingError, glance, lineAt, nextLineStart, withoutMark } from "../lines.ts";
import { EMPTY_ROW, raggedRowError } from "../table.ts";
import { type TextTable, valuesOf } from "./layout.ts";
import { describePassages, freeName, type Passages, readPassages } from "./passages.ts";
import { FORMULA, type RowPlaces, scanRow, unquote, writeField } from "./rows.ts";

const [LINE_FEED, QUOTE, APOSTROPHE] = [10, 34, 39];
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

/** [byte] → whether a word that has it may need quotation marks or an apostrophe. */
const NEEDS_CARE = new Uint8Array(256).map((_, byte) =>
  Number("\t\n\r\",;'-+=@".includes(String.fromCharCode(byte))),
);

function writeRows(
  bytes: Uint8Array,
  { records, recordsBefore }: TableOutline,
  { prose, places, proseStarts, firstTokens, batch, wordOf, partOf }: Passages,
  {
    delimiter,
    tagOf,
    addedCount,
  }: { delimiter: string; tagOf(token: number): Uint8Array; addedCount: number },
  output: ByteWriter,
): void {
  const separator = delimiter.charCodeAt(0);
  const starts = batch.sentenceStarts;
  const fields = new Map<string, Uint8Array>();
  const shared = new ByteWriter();
  let [written, sentence] = [0, 0];

  function writeWord(token: number): void {
    const [start, end] = [places[2 * token], places[2 * token + 1]];
    let needsCare = Number(partOf(token) !== undefined);
    for (let at = start; at < end; at++) needsCare |= NEEDS_CARE[prose[at]];
    if (!needsCare) {
      output.copy(prose, start, end);
      return;
    }
    const word = end - start === 1 && !partOf(token) ? String.fromCharCode(prose[start]) : wordOf(token);
    if (!fields.has(word)) fields.set(word, encodeText(writeField(word, delimiter)));
    output.copy(fields.get(word) as Uint8Array);
  }

  for (let record = 0; RECORD_FIELDS * record < records.length; record++) {
    const [start, textStart, textEnd, isQuoted, fieldsEnd, end] = records.subarray(RECORD_FIELDS * record);
    const lineEnd = bytes.subarray(end, nextLineStart(bytes, end));
    const [first, last] = [firstTokens[record], firstTokens[record + 1]];
    const unitsTo = unitCounter(prose, proseStarts[record]);
    // The text itself stays on its record's first row.
    const valueStart = isQuoted ? bytes.indexOf(QUOTE, textStart) + 1 : textStart;
    output.copy(bytes, written, valueStart);
    if (
      NEEDS_CARE[bytes[valueStart]] &&
      FORMULA.test(glance(prose.subarray(proseStarts[record], proseStarts[record + 1] - 1)))
    )
      output.byte(APOSTROPHE);
    output.copy(bytes, valueStart, textEnd);
    // Each later row has all of this: a line end, the other fields, and the record's number.
    shared.clear();
    if (lineEnd.length > 0) shared.copy(lineEnd);
    else shared.byte(LINE_FEED);
    shared.copy(bytes, start, textStart);
    const afterText = shared.length;
    shared.copy(bytes, textEnd, fieldsEnd);
    shared.byte(separator);
    shared.number(recordsBefore + record + 1);
    output.copy(shared.buffer, afterText, shared.length);
    if (first === last) output.text(delimiter.repeat(addedCount - 1));
    const opening = shared.bytes;
    for (let token = first, number = 0; token < last; token++) {
      if (token > first) output.copy(opening);
      if (token === starts[sentence]) [sentence, number] = [sentence + 1, number + 1];
      output.byte(separator);
      output.number(number);
      output.byte(separator);
      output.number(unitsTo(places[2 * token]));
      output.byte(separator);
      output.number(unitsTo(places[2 * token + 1]));
      output.byte(separator);
      writeWord(token);
      output.copy(tagOf(token));
    }
    written = end;
  }
  output.copy(bytes, written);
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
  const spell = (values: string[]): string =>
    values.map((value) => delimiter + writeField(value, delimiter)).join("");
  return {
    columnCount: 1,
    description: `running text in column ${text + 1}${header < 0 ? "" : ` (${names[text]})`}`,
    preambleLines: header + 1,
    delimiter,
    taggedHeader: (line) => (line || names.join(delimiter)) + spell(added),
    outliner: outlinerOf(table, lines[header] ?? ""),
    readOutlined(bytes, outline) {
      if (!isUtf8(bytes)) throw encodingError(bytes);
      const { records } = outline;
      const passages = readPassages(tokenizer, records.length / RECORD_FIELDS, (record, prose) => {
        const at = RECORD_FIELDS * record;
        unquote(bytes, records[at + 1], records[at + 2], records[at + 3] === 1, prose);
      });
      const output = tokenizer.words.shared(ByteWriter);
      const startOf = (record: number): number => records[RECORD_FIELDS * record];
      function sourceOf(record: number): Record<string, string> {
        const row = scanRow(bytes, startOf(record), delimiter.charCodeAt(0), true) as RowPlaces;
        const values = valuesOf(bytes, startOf(record), row, output);
        const entries = names
          .map((name, at) => [name, values[at]])
          .filter(([name], at) => name && at !== text);
        return Object.fromEntries([...entries, [added[0], String(outline.recordsBefore + record + 1)]]);
      }
      return {
        ...describePassages(passages, bytes, startOf, sourceOf),
        rewrite(tags, labels) {
          const spelled = spellings(labels, (name) => spell(name.split("\t", tagNames.length)));
          const writing = {
            delimiter,
            tagOf: (token: number) => spelled(tags[token]),
            addedCount: added.length,
          };
          writeRows(bytes, outline, passages, writing, output.clear());
          return output.bytes;
        },
      };
    },
  };
}
