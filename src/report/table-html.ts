/** A section's table as HTML. The command writes its first rows with this, and the page all the others. */
import { type Cell, type ColumnFormat, formatsOf, isContext, numberIn, printable } from "./cells.ts";
import { counted, type Link, type Section } from "./report.ts";

/** A page shows this many rows of a table at first, and as many more each time that the reader asks. */
export const ROWS_AT_ONCE = 200;

/** Any text, as HTML that shows it. */
export function asHtml(text: string): string {
  return printable(text).replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** A list of features may break after each. */
function breakable(text: string): string {
  return asHtml(text).replaceAll("|", "|<wbr>");
}

export function describeShown(shown: number, matching: number, total: number): string {
  const rows = counted(total, "row");
  const all = matching < total ? `${matching.toLocaleString("en")} of ${rows}` : rows;
  return shown < matching ? `${all}. The first ${shown.toLocaleString("en")} are shown.` : `${all}.`;
}

export class TableHtml {
  readonly formats: ColumnFormat[];
  readonly #section: Section;
  readonly #names: number[];
  /** In a matrix, the largest size off the diagonal. */
  readonly #largest: number;

  constructor(section: Section) {
    this.formats = formatsOf(section);
    this.#section = section;
    this.#names = section.names ?? [0];
    const offDiagonal = section.heat ? section.rows.flatMap((cells, row) => cells.toSpliced(row + 1, 1)) : [];
    this.#largest = Math.max(...offDiagonal.map((cell) => Math.abs(numberIn(cell) ?? 0)));
  }

  /** Where a cell leads, if it has any errors to lead to. */
  linkAt(row: number, column: number): Link | undefined {
    const { rows, links, heat } = this.#section;
    const cell = rows[row][column];
    if (cell === "" || cell === 0 || (heat && column === row + 1)) return undefined;
    return links?.find((link) => link.column === column);
  }

  /** A table of some rows and columns, given by their places in the section. */
  table(rows: number[], columns: number[] = [...this.formats.keys()]): string {
    const head = columns.map(
      (column) =>
        `<th scope="col"${this.#classOf(column)}><span>${breakable(this.#section.columns[column])}</span></th>`,
    );
    const kind = this.#section.heat ? "heat" : this.#names.length > 1 ? "pairs" : "list";
    return `<table class="${kind}">\n<thead><tr>${head.join("")}</tr></thead>\n<tbody>${this.rows(rows, columns)}</tbody></table>`;
  }

  rows(rows: number[], columns: number[] = [...this.formats.keys()]): string {
    const cellsOf = (row: number): string => columns.map((column) => this.#cell(row, column)).join("");
    return rows.map((row) => `<tr data-row="${row}">${cellsOf(row)}</tr>\n`).join("");
  }

  #classOf(column: number): string {
    if (this.#names.includes(column)) return ' class="name"';
    return this.formats[column].numeric ? ' class="number"' : "";
  }

  #cell(row: number, column: number): string {
    const cell = this.#section.rows[row][column];
    const link = this.linkAt(row, column);
    let html = isContext(cell)
      ? `${asHtml(cell.before)} <mark>[${asHtml(cell.word)}]</mark> ${asHtml(cell.after)}`.trim()
      : breakable(this.formats[column].show(cell));
    if (link) html = `<a href="#${link.to}">${html}</a>`;
    if (isContext(cell))
      return `<td class="context" dir="${cell.rightToLeft ? "rtl" : "ltr"}"><span>${html}</span></td>`;
    if (this.#names.includes(column)) return `<th scope="row" class="name"><span>${html}</span></th>`;
    if (this.#section.heat) return `<td${this.#shadeOf(cell, column === row + 1)}>${html}</td>`;
    return this.formats[column].numeric ? `<td class="number">${html}</td>` : `<td><span>${html}</span></td>`;
  }

  /** The square root keeps small counts visible beside large ones. */
  #shadeOf(cell: Cell, isDiagonal: boolean): string {
    if (isDiagonal) return ' class="diagonal"';
    const value = numberIn(cell);
    if (value === undefined) return "";
    const strength = (0.62 * Math.sqrt(Math.abs(value) / this.#largest)).toFixed(2);
    return ` style="background:rgb(${value > 0 ? "240 100 30" : "40 150 230"}/${strength})"`;
  }
}
