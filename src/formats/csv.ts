/** A token a row, as spreadsheets save it. A column of sentence ids, or else blank rows, marks the sentences. */

import { parseCsv } from "#csv";
import { normalizeTag, valuesOf } from "../corpus/targets.ts";
import { InputError } from "../errors.ts";
import { normalize } from "../text/normalize.ts";
import { most } from "./evidence.ts";
import type { Format, ParsedRow, ParsedSyntax, Sample, SyntaxOptions } from "./format.ts";
import { boundaryAfter, countLineEnds, isBlank, splitLines, withoutMark } from "./lines.ts";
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

const QUOTE = 34;

const unprotect = (field: string): string =>
  field[0] === "'" && FORMULA.test(field) ? field.slice(1) : field;

/** Spaces around a field are padding, unless they are all that it holds. */
const withoutPadding = (field: string): string =>
  (field.includes(" ") && field.replace(/^ +|(?<! ) +$/g, "")) || field;

function isInsideQuotes(bytes: Uint8Array): boolean {
  let isInside = false;
  for (let at = bytes.indexOf(QUOTE); at >= 0; at = bytes.indexOf(QUOTE, at + 1)) {
    // Only at the start of a field does a quotation mark open one; 5" is a word.
    if (isInside || at === 0 || ',;\t\r\n"'.includes(String.fromCharCode(bytes[at - 1])))
      isInside = !isInside;
  }
  return isInside;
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

  /** The library is slow, so it gets only the lines with quotation marks, as long as each is a whole row. */
  function parse(lines: string[], text: string): string[][] {
    const quoted = lines.filter((line) => line.includes('"'));
    const records = isPadded ? undefined : parseCsv(quoted.join("\n"), settings);
    if (records?.length !== quoted.length) return parseCsv(text, settings);
    let next = 0;
    return lines.map((line) => (line.includes('"') ? records[next++] : line.split(delimiter)));
  }
  /** A line's fields, or none if it is only part of a row. */
  const parseLine = (line: string): string[] => parseCsv(line, settings)[0] ?? [];

  const names = header < 0 ? [] : parseLine(lines[header]);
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
    idOf: (line) => idOf(line.includes('"') ? parseLine(line) : line.split(delimiter)) || undefined,
    preambleLines: header + 1,
    taggedHeader: (line) => line + spellFields(addedNames(options), delimiter),
    lastBoundary(bytes, from): number {
      const boundary = lastRow(bytes, from);
      return isQuoted && isInsideQuotes(bytes.subarray(0, boundary)) ? 0 : boundary;
    },
    readRows(text) {
      const lines = splitLines(text);
      const rows: (ParsedRow & { lastLine: number; padding: string })[] = [];
      let before: string[] = [];
      let next = 1;
      let isOpen = false;
      for (const record of parse(lines, text)) {
        const line = next;
        next += linesIn(record);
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
        if ((record.length < width && !lacksOnlyTag) || !isEmpty(record.slice(Math.max(width, names.length))))
          throw raggedRowError(record.length, width, line);
        if (record[word] === "") throw noWordError(line);
        const read = (column: number): string => unprotect(withoutPadding(record[column]));
        rows.push({
          fields: inputs.map(read),
          tag: record[tag] ? normalizeTag(read(tag)) : undefined,
          opensSentence: !isOpen || startsSentence(record, before) || isFirst(record[0]),
          line,
          lastLine: next - 1,
          padding: lacksOnlyTag ? delimiter : "",
        });
        before = record;
        isOpen = true;
      }
      if (!lines.slice(next - 1).every(isBlank)) throw unclosedQuoteError(next);
      function write(tags: Int32Array, names: readonly string[]): string {
        const parts = text.split(/(\r{0,2}\n|\r)/);
        const fields: string[] = [];
        for (const [token, { lastLine, padding }] of rows.entries()) {
          fields[tags[token]] ??= spellFields(valuesOf(names[tags[token]], options), delimiter);
          parts[2 * (lastLine - 1)] += padding + fields[tags[token]];
        }
        return parts.join("");
      }
      return { rows, write };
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
