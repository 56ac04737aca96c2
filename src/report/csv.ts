import { stringify } from "csv-stringify/sync";
import type { Table } from "../table.ts";

/**
 * A table for a spreadsheet. The byte-order mark makes Excel read it as UTF-8, and text that would start a
 * formula gets a leading apostrophe. Numbers, negative ones too, stay numbers.
 */
export function renderCsv({ columns, rows }: Table): string {
  return stringify([columns, ...rows], {
    bom: true,
    escape_formulas: true,
    cast: { number: (value) => ({ value: String(value), escape_formulas: false }) },
  });
}
