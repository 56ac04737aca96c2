/** A token a row, as spreadsheets save it. A column of sentence ids, or else blank rows, marks the sentences. */

import { parseCsv } from "#csv";
import { normalizeTag, valuesOf } from "../corpus/targets.ts";
import { InputError } from "../errors.ts";
import { normalize } from "../text/normalize.ts";
import { QUOTE } from "./ascii.ts";
import type { Format, ParsedSyntax, Sample, SyntaxOptions } from "./format.ts";
import { boundaryAfter, countLineEnds, isBlank, lineEndLength, splitLines, withoutMark } from "./lines.ts";
import { type CutRow, inPlace } from "./reading/in-place.ts";
import { most } from "./recognition/evidence.ts";
import { FORMULA, spellFields } from "./records/rows.ts";
import {
  addedNames,
  assignRoles,
  columnNames,
  findTable,
  noWordError,
  raggedRowError,
  trimGaps,
} from "./table.ts";

const unprotect = (field: string): string =>
  field[0] === "'" && FORMULA.test(field) ? field.slice(1) : field;

/** Spaces around a field are padding, unless they are all that it holds. */
const withoutPadding = (field: string): string =>
  (field.includes(" ") && field.replace(/^ +|(?<! ) +$/g, "")) || field;

const read = (field: string): string => unprotect(withoutPadding(field));

function isInsideQuotes(bytes: Uint8Array): boolean {
  let isInside = false;
  for (let at = bytes.indexOf(QUOTE); at >= 0; at = bytes.indexOf(QUOTE, at + 1)) {
    // Only at the start of a field does a quotation mark open one; 5" is a word.
    if (isInside || at === 0 || ',;\t\r\n"'.includes(String.fromCharCode(bytes[at - 1])))
      isInside = !isInside;
  }
  return isInside;
}

/** The fields of a line whose quotation marks only stand around whole fields. This is twice as fast as `split`. */
function splitFields(line: string, delimiter: string): string[] {
  const fields: string[] = [];
  for (let start = 0, end = 0; end < line.length || start === 0; start = end + 1) {
    end = line.indexOf(delimiter, start);
    if (end < 0) end = line.length;
    const marks = Number(line[start] === '"');
    fields.push(line.slice(start + marks, end - marks));
  }
  return fields;
}

const linesIn = (record: string[]): number =>
  record.reduce((count, field) => count + countLineEnds(field), 1);
const isEmpty = (record: string[]): boolean => record.every((field) => trimGaps(field) === "");

function open({ lines }: Sample, options: SyntaxOptions): ParsedSyntax {
  const table = findTable(lines, [",", ";", "\t"], options);
  const { delimiter, header, width, word, sentence, isFirst } = table;
  const { inputs, tag, target, description } = assignRoles(table, options);
  const isQuoted = delimiter !== "\t" || lines.some((line) => /(^|\t)"[^\t]+"(\t|$)/.test(line));
  const isPadded =
    delimiter !== "\t" && most(lines.slice(header + 1), (line) => line.includes(`${delimiter} `));
  const settings = {
    delimiter,
    quote: isQuoted ? '"' : null,
    ltrim: isPadded,
    record_delimiter: ["\r\r\n", "\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    // The only error left is a quotation mark that never closes, which drops the rest of the text.
    skip_records_with_error: true,
  };

  /** A quotation mark that does anything but enclose a field with no delimiter in it. */
  const oddMark = new RegExp(
    `(?<![^${delimiter}])(?!"[^"${delimiter}]*"(?![^${delimiter}]))[^"${delimiter}]*"`,
  );
  const isOdd = (line: string): boolean => line.includes('"') && (!isQuoted || oddMark.test(line));

  /** The library is slow, so it gets only the lines with odd quotation marks, as long as each is a whole row. */
  function* parse(lines: string[], text: string): Generator<string[]> {
    const odd = lines.filter(isOdd);
    const records = isPadded ? undefined : parseCsv(odd.join("\n"), settings);
    if (records?.length !== odd.length) return yield* parseCsv(text, settings);
    let next = 0;
    for (const line of lines) yield line === odd[next] ? records[next++] : splitFields(line, delimiter);
  }
  /** A line's fields, or none if it is only part of a row. */
  const parseLine = (line: string): string[] =>
    isPadded || line === "" || isOdd(line)
      ? (parseCsv(line, settings)[0] ?? [])
      : splitFields(line, delimiter);

  const names = header < 0 ? [] : parseLine(lines[header]);
  const widest = Math.max(width, names.length);
  // In a table made from running text, sentences are numbered within their records.
  const group = names[sentence - 1] === "record" ? sentence - 1 : -1;
  const idOf = (record: string[]): string =>
    normalize((group < 0 ? "" : `${record[group]}.`) + (record[sentence] ?? "").trim());
  const startsSentence = (record: string[], before: string[]): boolean =>
    sentence >= 0 &&
    (group >= 0 || record[sentence] !== before[sentence]) &&
    idOf(record) !== "" &&
    idOf(record) !== idOf(before);
  const isHeaderAgain = (record: string[]): boolean =>
    header >= 0 && names.every((name, column) => name === withoutMark(record[column] ?? ""));

  const lastRow = boundaryAfter((line, next) => {
    const record = parseLine(line);
    if (sentence < 0) return isBlank(line) || (record.length > 0 && isEmpty(record));
    if (next === undefined || isEmpty(record) || record.length < width) return false;
    return startsSentence(parseLine(next), record);
  });

  return {
    columnCount: inputs.length,
    target,
    description,
    idOf: (line) => idOf(parseLine(line)) || undefined,
    preambleLines: header + 1,
    taggedHeader: (line) => line + spellFields(addedNames(options), delimiter),
    lastBoundary(bytes, from): number {
      const boundary = lastRow(bytes, from);
      return isQuoted && isInsideQuotes(bytes.subarray(0, boundary)) ? 0 : boundary;
    },
    readRows(text) {
      const lines = splitLines(text);
      const rows: CutRow[] = [];
      let before: string[] = [];
      let next = 1;
      let isOpen = false;
      /** Where the last line that has been read ends. */
      let end = 0;
      for (const record of parse(lines, text)) {
        const line = next;
        for (let count = lines[line - 1]?.includes('"') ? linesIn(record) : 1; count > 0; count--, next++)
          end += (next > 1 ? lineEndLength(text, end) : 0) + (lines[next - 1]?.length ?? 0);
        if (isEmpty(record) || isHeaderAgain(record)) {
          if (sentence < 0 || !isEmpty(record)) isOpen = false;
          if (!isEmpty(record)) before = [];
          continue;
        }
        if (group >= 0 && record[sentence] === "") continue;
        if (
          next > line + 1 &&
          record.slice(group + 1).some((field) => countLineEnds(field) > 0 && field.includes(delimiter))
        )
          throw unclosedQuoteError(line);
        const lacksOnlyTag =
          record.length === width - 1 && tag === width - 1 && inputs.length === 1 && sentence < 0;
        if (
          (record.length < width && !lacksOnlyTag) ||
          (record.length > widest && !isEmpty(record.slice(widest)))
        )
          throw raggedRowError(record.length, width, line);
        if (record[word] === "") throw noWordError(line);
        rows.push({
          fields:
            inputs.length === 1 ? [read(record[inputs[0]])] : inputs.map((column) => read(record[column])),
          tag: record[tag] ? normalizeTag(read(record[tag])) : undefined,
          opensSentence: !isOpen || startsSentence(record, before) || isFirst(record[0]),
          line,
          cutStart: end,
          cutEnd: end,
          before: lacksOnlyTag ? delimiter : "",
        });
        before = record;
        isOpen = true;
      }
      if (!lines.slice(next - 1).every(isBlank)) throw unclosedQuoteError(next);
      return inPlace(text, rows, (name) => spellFields(valuesOf(name, options), delimiter));
    },
  };
}

function unclosedQuoteError(line: number): InputError {
  return new InputError(
    'a quotation mark opens a field here and does not close it; write the word " as """"',
    { line },
  );
}

export const csv: Format = {
  open,
  holds: { tags: true, columns: true, spaces: true, targets: true },
  writeHeader: (columnCount, targets) => `sentence${spellFields(columnNames(columnCount, targets))}\n`,
  writer: (output, options) =>
    output.eachToken(
      [
        () => output.sentenceNumber(),
        output.words((fields) => spellFields(fields)),
        output.tags((tag = "") => `${spellFields(valuesOf(tag, options))}\n`),
      ],
      { close: "" },
    ),
};
