import { stringifyCsv } from "#csv";
import { type Cell, isBound, type ReportTable, textOf, withPart } from "./cells.ts";

function fieldOf(cell: Cell): string | number {
  if (typeof cell === "number") return cell;
  return (isBound(cell) && cell.value) || textOf(cell);
}

/**
 * A table for a spreadsheet. The byte-order mark makes Excel read it as UTF-8, and text that would start a
 * formula gets a leading apostrophe. Numbers, negative ones too, stay numbers. A file has no title, so its first
 * heading says if it holds only a part.
 */
export function renderCsv({ columns, rows, part }: ReportTable): string {
  return stringifyCsv([columns.with(0, withPart(columns[0], part)), ...rows.map((row) => row.map(fieldOf))], {
    bom: true,
    escape_formulas: true,
  });
}
