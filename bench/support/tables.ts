/** Markdown tables, and their places in the docs: the lines between `<!-- NAME -->` and `<!-- end -->`. */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

export type Cell = string | number | undefined;

const DOCS = new URL("../../docs/", import.meta.url);

export const percent = (share: number | null | undefined, decimals = 2): string =>
  share == null ? "" : (100 * share).toFixed(decimals);

export const times = (ratio: number): string => `${ratio.toFixed(ratio < 1 ? 2 : ratio < 10 ? 1 : 0)}x`;

/** Three digits, which is more than a timing can be trusted for. */
export const rough = (value: number | undefined): string =>
  value?.toLocaleString("en", { maximumSignificantDigits: 3 }) ?? "";

function markdownTable(columns: readonly string[], rows: readonly (readonly Cell[])[]): string {
  const show = (cell: Cell): string => cell?.toLocaleString("en") ?? "";
  const rule = columns.map((_, column) =>
    rows.some((row) => /^`?\p{L}/u.test(show(row[column]))) ? "---" : "--:",
  );
  return [columns, rule, ...rows].map((cells) => `| ${cells.map(show).join(" | ")} |\n`).join("");
}

export function printTable(columns: readonly string[], rows: readonly (readonly Cell[])[]): void {
  console.log(markdownTable(columns, rows));
}

function findPlace(name: string): { page: URL; before: string; table: string; after: string } {
  for (const file of readdirSync(DOCS).filter((each) => each.endsWith(".md"))) {
    const page = new URL(file, DOCS);
    const parts = new RegExp(`^(.*<!-- ${name} -->\n)(.*?)(<!-- end -->.*)`, "s").exec(
      readFileSync(page, "utf8"),
    );
    if (parts) return { page, before: parts[1], table: parts[2], after: parts[3] };
  }
  throw new Error(`no page has a place for ${name}`);
}

/** Prints a table, and writes it into the page that has its place. */
export function fillPlace(
  name: string,
  columns: readonly string[],
  rows: readonly (readonly Cell[])[],
): void {
  printTable(columns, rows);
  const { page, before, after } = findPlace(name);
  writeFileSync(page, before + markdownTable(columns, rows) + after);
}

/** The rows that stand in a place, each keyed by the table's headings. */
export function readPlace(name: string): Record<string, string>[] {
  const lines = findPlace(name).table.trim().split("\n");
  const [columns, , ...rows] = lines.map((line) => line.slice(2, -2).split(" | "));
  return rows.map((cells) => Object.fromEntries(columns.map((column, at) => [column, cells[at]])));
}
