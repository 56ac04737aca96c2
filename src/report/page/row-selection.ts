/** Which rows of a table the reader has chosen, and in what order. */
import { byText } from "../../evaluation/counting.ts";
import { isContext, numberIn, type ReportTable, textOf } from "../cells.ts";

/** [heading] → the text that a row must have there, or have among its list. */
export type Conditions = Record<string, string>;

export type Direction = "ascending" | "descending";

function fold(text: string): string {
  return text.toLowerCase().normalize();
}

export class RowSelection {
  where: Conditions = {};
  /** Words that a row must all hold, in any cell and either case. */
  search = "";
  readonly #table: ReportTable;
  #order: number[];
  /** [row] → all its text, folded. It is made for the first search. */
  #texts?: string[];

  constructor(table: ReportTable) {
    this.#table = table;
    this.#order = [...table.rows.keys()];
  }

  /** Rows that tie keep the table's own order. In a column of numbers, cells without one come last. */
  sort(column: number, direction: Direction | undefined): void {
    const cells = this.#table.rows.map((row) => row[column]);
    this.#order = [...cells.keys()];
    if (!direction) return;
    const sign = direction === "ascending" ? 1 : -1;
    if (cells.some((cell) => numberIn(cell) !== undefined)) {
      const keys = cells.map((cell) => sign * (numberIn(cell) ?? sign * Number.MAX_VALUE));
      this.#order.sort((first, second) => keys[first] - keys[second]);
    } else {
      // As in a concordance, contexts go by their word and what follows it.
      const keys = cells.map((cell) => fold(isContext(cell) ? `${cell.word} ${cell.after}` : textOf(cell)));
      this.#order.sort((first, second) => sign * byText(keys[first], keys[second]));
    }
  }

  /** The places of the chosen rows. */
  rows(): number[] {
    const { columns, rows } = this.#table;
    let chosen = this.#order;
    for (const [heading, text] of Object.entries(this.where)) {
      const column = columns.indexOf(heading);
      chosen = chosen.filter((row) => {
        const cell = rows[row][column];
        return Array.isArray(cell) ? cell.includes(text) : cell === text;
      });
    }
    for (const word of fold(this.search).match(/\S+/g) ?? []) {
      this.#texts ??= rows.map((row) => fold(row.map(textOf).join(" ")));
      const texts = this.#texts;
      chosen = chosen.filter((row) => texts[row].includes(word));
    }
    return chosen;
  }

  /** What a row must be, in words. */
  describe(): string[] {
    const terms = Object.entries(this.where).map(([heading, text]) => `${heading}: ${text}`);
    return this.search.trim() ? [...terms, `Filter: ${this.search.trim()}`] : terms;
  }
}
