/** How a table's cells read, the same in a terminal, a page and a LaTeX file. */
import type { Table } from "../table.ts";

const MOST_DECIMALS = 4;
/** Control characters, line separators, and the marks that reorder the text after them. */
const DISRUPTIVE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** The text with whatever could move a cursor or reorder a line spelled out, as in `\u001b`. */
export function printable(text: string): string {
  return text.replace(DISRUPTIVE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function decimalsOf(value: number): number {
  let decimals = 0;
  while (decimals < MOST_DECIMALS && Number(value.toFixed(decimals)) !== value) decimals++;
  return decimals;
}

interface FormattedTable {
  columns: string[];
  rows: string[][];
  /** [column] → whether it holds numbers, and so is set flush right. */
  numeric: boolean[];
}

/** Every cell as text. The numbers of a column get the same decimals, as few as show them all. */
export function formatTable({ columns, rows }: Table): FormattedTable {
  const formats = columns.map((_, column) => {
    let decimals = -1;
    for (const { [column]: cell } of rows) {
      if (typeof cell === "number") decimals = Math.max(decimals, decimalsOf(cell));
    }
    if (decimals < 0) return undefined;
    return new Intl.NumberFormat("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  });
  return {
    columns: columns.map(printable),
    rows: rows.map((row) =>
      formats.map((format, column) => {
        const cell = row[column] ?? "";
        return format && typeof cell === "number" ? format.format(cell) : printable(String(cell));
      }),
    ),
    numeric: formats.map(Boolean),
  };
}
