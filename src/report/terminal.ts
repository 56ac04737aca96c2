import stringWidth from "string-width";
import { formatTable, printable, type ReportTable, withPart } from "./cells.ts";

/** A wider cell pushes the rest of its own row along, so that one long word does not stretch every row. */
const WIDEST_COLUMN = 60;
const GAP = "  ";

function renderTable(table: ReportTable): string {
  const { columns, rows, numeric } = formatTable(table);
  const widths = columns.map((heading, column) =>
    Math.min(
      WIDEST_COLUMN,
      rows.reduce((widest, row) => Math.max(widest, stringWidth(row[column])), stringWidth(heading)),
    ),
  );
  const line = (cells: string[]): string =>
    cells
      .map((cell, column) => {
        const padding = " ".repeat(Math.max(0, widths[column] - stringWidth(cell)));
        return numeric[column] ? padding + cell : cell + padding;
      })
      .join(GAP)
      .trimEnd();
  // The rule is not measured: the first character beyond ASCII makes `stringWidth` load its Unicode tables.
  const rule = widths
    .map((width) => "─".repeat(width))
    .join(GAP)
    .trimEnd();
  return [printable(withPart(table.title, table.part)), line(columns), rule, ...rows.map(line)].join("\n");
}

/** Tables as aligned text, with a blank line between them and no newline at the end. */
export function renderTables(tables: ReportTable[]): string {
  return tables.map(renderTable).join("\n\n");
}
