/** How a table's cells read, the same in a terminal, a page and a LaTeX file. */
import type { Table } from "../table.ts";

/** A word among its neighbours. */
export interface Context {
  before: string;
  word: string;
  after: string;
  rightToLeft?: true;
}

/** A number too small to show. A spreadsheet gets its `value`, if that is known. */
export interface Bound {
  below: number;
  value?: number;
}

export type Cell = string | number | string[] | Context | Bound;

export interface ReportTable extends Omit<Table, "rows"> {
  rows: Cell[][];
  note?: string;
  /** Which part of the whole it holds, if not all: "the 40 most confused of 304 tags". */
  part?: string;
  /** The one or two columns that name a row, and so stay in view. By default, the first. */
  names?: number[];
  /** Whether it is a matrix of tags, whose cells off the diagonal a page shades by their size. */
  heat?: boolean;
}

const MOST_DECIMALS = 4;
/** Control characters, line separators, and the marks that reorder the text after them. */
const DISRUPTIVE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** The text with whatever could move a cursor or reorder a line spelled out, as in `\u001b`. */
export function printable(text: string): string {
  return text.replace(DISRUPTIVE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function isContext(cell: Cell): cell is Context {
  return typeof cell === "object" && "word" in cell;
}

export function isBound(cell: Cell): cell is Bound {
  return typeof cell === "object" && "below" in cell;
}

/** What a cell counts for, if it holds a number. */
export function numberIn(cell: Cell): number | undefined {
  if (isBound(cell)) return cell.value ?? cell.below;
  return typeof cell === "number" ? cell : undefined;
}

export function textOf(cell: Cell): string {
  if (isContext(cell)) return `${cell.before} [${cell.word}] ${cell.after}`.trim();
  if (isBound(cell)) return `<${cell.below}`;
  return Array.isArray(cell) ? cell.join(", ") : String(cell);
}

export function withPart(heading: string, part: string | undefined): string {
  return part ? `${heading} (${part})` : heading;
}

function decimalsOf(value: number): number {
  let decimals = 0;
  if (Number.isInteger(value)) return decimals;
  while (decimals < MOST_DECIMALS && Number(value.toFixed(decimals)) !== value) decimals++;
  return decimals;
}

export interface ColumnFormat {
  /** Whether it holds numbers, and so is set flush right. */
  numeric: boolean;
  show(cell: Cell): string;
}

/** The numbers of a column, or of a whole matrix, get the same decimals: as few as show them all. */
export function formatsOf({ columns, rows, heat }: ReportTable): ColumnFormat[] {
  const needed = columns.map((_, column) =>
    rows.reduce((most, { [column]: cell }) => {
      if (typeof cell === "number") return Math.max(most, decimalsOf(cell));
      return isBound(cell) ? Math.max(most, 0) : most;
    }, -1),
  );
  return needed.map((own, column) => {
    const decimals = heat && column > 0 ? Math.max(...needed) : own;
    const numbers =
      decimals < 0
        ? undefined
        : new Intl.NumberFormat("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
    return {
      numeric: numbers !== undefined,
      show: (cell) => (numbers && typeof cell === "number" ? numbers.format(cell) : printable(textOf(cell))),
    };
  });
}

export interface FormattedTable {
  columns: string[];
  rows: string[][];
  numeric: boolean[];
}

/** Every cell as text. */
export function formatTable(table: ReportTable): FormattedTable {
  const formats = formatsOf(table);
  return {
    columns: table.columns.map(printable),
    rows: table.rows.map((row) => formats.map(({ show }, column) => show(row[column] ?? ""))),
    numeric: formats.map(({ numeric }) => numeric),
  };
}
