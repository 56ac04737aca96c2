/** Finds the column of running text in a table's opening lines. */
import { normalizeTag } from "../../corpus/targets.ts";
import { UsageError } from "../../errors.ts";
import type { SyntaxOptions } from "../format.ts";
import { endsInTag, isOneWord, isPhrase, most, nearlyAll, share } from "../recognition/evidence.ts";
import { EMPTY_ROW, isHeader, MOST_PREAMBLE_LINES, splitAtGaps } from "../table.ts";
import { sampleRows } from "./rows.ts";

const DELIMITERS = ["\t", ",", ";"];
const NAMES_TEXT = /text(?<=(^|[,;\t]) *"?text)"? *([,;\t]|$)/i;
const NAMES_TOKENS = /^(words?|tokens?|forms?)$/i;

export interface TextTable {
  delimiter: string;
  /** The index of the header line, or -1. */
  header: number;
  /** Made up if there is no header. */
  names: string[];
  text: number;
}

/** The rows from a line on, with the delimiter that gives the most of them one width. */
function readFrom(lines: string[], first: number): { delimiter: string; rows: string[][] } {
  const readings = DELIMITERS.map((delimiter) => {
    const rows = sampleRows(lines.slice(first), delimiter);
    const width = rows[0]?.length ?? 0;
    return {
      delimiter,
      rows,
      fit: width > 1 ? 1 + share(rows, (row) => row.length === width) : Number(delimiter === ",") / 2,
    };
  });
  return readings.sort((one, other) => other.fit - one.fit)[0];
}

const spelled = (name: string): string | undefined => normalizeTag(name)?.toLowerCase();

function findNamed(lines: string[], name: string): (TextTable & { rows: string[][] }) | undefined {
  const wanted = spelled(name) ?? "";
  for (const [header, line] of lines.slice(0, MOST_PREAMBLE_LINES).entries()) {
    if (!spelled(line)?.includes(wanted)) continue;
    const {
      delimiter,
      rows: [names = [], ...rows],
    } = readFrom(lines, header);
    const text = names.findIndex((each) => spelled(each) === wanted);
    if (text >= 0) return { delimiter, header, names: names.map((each) => each.trim()), text, rows };
  }
  return undefined;
}

const mayBeName = (cell: string): boolean => !isPhrase(cell) && !/^[\d\s.,:/-]+$|[.!?।]\s*$/.test(cell);

/** The table that `--text-column` says the lines are. */
function findChosen(lines: string[], column: string): TextTable {
  const named = findNamed(lines, column);
  const isNumber = /^\d+$/.test(column);
  if (named && !(isNumber && !named.names.every((name) => name === column || mayBeName(name)))) return named;
  const first = Math.max(
    0,
    lines.findIndex((line) => !EMPTY_ROW.test(line)),
  );
  const {
    delimiter,
    rows: [cells = []],
  } = readFrom(lines, first);
  const hasHeader = cells.every(mayBeName);
  const text = isNumber ? Number(column) - 1 : -1;
  if (cells.length > 0 && !(text >= 0 && text < cells.length)) {
    const choices = `a number from 1 to ${cells.length}${hasHeader ? `, or one of ${cells.join(", ")}` : ""}`;
    throw new UsageError(`there is no column "${column}"; give --text-column ${choices}`);
  }
  const names = cells.map((cell, at) => (hasHeader ? cell.trim() : `column${at + 1}`));
  return { delimiter, header: hasHeader ? first : -1, names, text };
}

/** The table, if the options name its column of text, or if it is to be tagged and a header calls that `text`. */
export function findTextTable(lines: string[], options: SyntaxOptions): TextTable | undefined {
  if (options.textColumn !== undefined) return findChosen(lines, String(options.textColumn));
  if (options.model?.columnCount !== 1) return undefined;
  if (!lines.slice(0, MOST_PREAMBLE_LINES).some((line) => NAMES_TEXT.test(line))) return undefined;
  const table = findNamed(lines, "text");
  if (!table) return undefined;
  const { names, rows, text, header } = table;
  const texts = rows.map((row) => row[text] ?? "");
  const areTokens =
    isHeader(names, options) && nearlyAll(texts.filter(Boolean), (cell) => isOneWord(cell.trim()));
  if (areTokens || names.some((name) => NAMES_TOKENS.test(name))) return undefined;
  if (most(texts.flatMap(splitAtGaps), endsInTag)) return undefined;
  const fit = share(rows, (row) => row.length === names.length);
  // A heading of prose may be the word "Text", or a list that has it.
  if (names.length === 1)
    return options.format || (header === 0 && names[0] === "text" && fit === 1) ? table : undefined;
  return options.format || !lines[header].includes(" ") || fit > 0.5 ? table : undefined;
}

/** The name of a column that holds running text, if lines that are read as prose seem to be a table. */
export function suggestTextColumn(lines: string[]): string | undefined {
  // Prose has a space after its first comma.
  if (!/^[^,;\t]{0,40}(\t|[,;]\S)/.test(lines[0] ?? "")) return undefined;
  const {
    rows: [cells = [], ...rows],
  } = readFrom(lines, 0);
  const text = cells.findIndex((_, at) => most(rows, (row) => isPhrase(row[at] ?? "")));
  if (
    cells.length < 2 ||
    text < 0 ||
    (rows.length < 2 && !cells.every(mayBeName)) ||
    !nearlyAll(rows, (row) => row.length === cells.length)
  )
    return undefined;
  if (!cells.some(mayBeName) && !cells.some((cell) => /^[\d:.]+$/.test(cell))) return undefined;
  return cells.every(mayBeName) ? JSON.stringify(cells[text].trim()) : String(text + 1);
}
