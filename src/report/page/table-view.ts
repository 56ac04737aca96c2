import { formatTable, printable, type ReportTable, textOf } from "../cells.ts";
import { renderCsv } from "../csv.ts";
import { renderLatex } from "../latex.ts";
import { layOut, numbered } from "../paper.ts";
import { counted, type Section } from "../report.ts";
import { describeShown, ROWS_AT_ONCE, TableHtml } from "../table-html.ts";
import { create, download, find } from "./dom.ts";
import { type Conditions, type Direction, RowSelection } from "./row-selection.ts";

/** A table of no more rows than this is read at a glance, and needs no filter. */
const FEW_ROWS = 8;
/** A printed table's letters are 10 CSS pixels, but in a wider font than `layOut` assumes. */
const PRINTED_EM = 11.3;
/** In ems. A browser wraps text as it must, so a context may be narrow and stay beside its tags. */
const WIDEST_PRINTED_TEXT = 10;

const HINT = "Click a row or an underlined count to see its errors in context.";

type Follow = (to: Section["id"], where: Conditions) => void;

/** The controls of one section's table. Only the rows that the reader has reached are in the document. */
export class TableView {
  readonly #section: Section;
  readonly #html: TableHtml;
  readonly #selection: RowSelection;
  readonly #frame: HTMLElement;
  readonly #body: HTMLTableSectionElement;
  readonly #status: HTMLElement;
  readonly #search = create("input", { type: "search", placeholder: "Filter", dir: "auto" });
  readonly #conditions = create("span", { className: "conditions" });
  readonly #clear = create("button", { textContent: "Clear filter", hidden: true });
  readonly #more = create("button", { textContent: "Show more", className: "more" });
  #rows: number[];

  constructor(section: Section, root: HTMLElement, follow: Follow) {
    this.#section = section;
    this.#html = new TableHtml(section);
    this.#selection = new RowSelection(section);
    this.#rows = this.#selection.rows();
    this.#frame = find(root, ".frame");
    this.#body = find(root, "tbody") as HTMLTableSectionElement;
    this.#status = find(root, "[role=status]");
    this.#addTools();
    this.#addSorting();
    this.#body.onclick = ({ target }) => this.#followFrom(target as Element, follow);
    if (section.links)
      find(root, ".tools").before(create("p", { className: "note hint", textContent: HINT }));
    this.#frame.append(this.#more);
    this.#more.onclick = () => this.#showMore();
    this.#frame.onscroll = () => {
      const { scrollTop, clientHeight, scrollHeight } = this.#frame;
      if (!this.#more.hidden && scrollTop + 2 * clientHeight > scrollHeight) this.#showMore();
    };
    this.#report();
  }

  showOnly(where: Conditions): void {
    this.#selection.where = where;
    this.#search.value = "";
    this.#refresh();
  }

  /** Adds a copy of the rows in view, cut into tables that each fit the paper. */
  prepareForPaper(width: number): void {
    const shown = this.#rows.slice(0, this.#body.rows.length);
    const isWhole = shown.length === this.#section.rows.length;
    const section = isWhole ? numbered(this.#section) : this.#section;
    const text = formatTable({ ...section, rows: shown.map((row) => section.rows[row]) });
    const strips = layOut(text, section.names ?? [0], {
      width: width / PRINTED_EM,
      widestText: WIDEST_PRINTED_TEXT,
    });
    const html = new TableHtml(section);
    const innerHTML = strips.map(({ columns }) => html.table(shown, columns)).join("");
    this.#frame.parentElement?.append(create("div", { className: "paper", innerHTML }));
  }

  #addTools(): void {
    const { id, title, rows } = this.#section;
    this.#search.ariaLabel = `Filter ${title}`;
    this.#search.hidden = rows.length <= FEW_ROWS;
    this.#search.oninput = () => this.#refresh();
    this.#clear.onclick = () => {
      this.showOnly({});
      this.#frame.focus();
    };
    this.#status.before(this.#search, this.#conditions, this.#clear);
    const saving = create("span", { className: "saving" });
    this.#status.after(saving);
    saving.append(
      create("button", {
        textContent: "Save CSV",
        onclick: () => download(`${id}.csv`, "text/csv", renderCsv(this.#chosen())),
      }),
      create("button", {
        textContent: "Save LaTeX",
        onclick: () => download(`${id}.tex`, "application/x-tex", renderLatex(this.#chosen())),
      }),
    );
  }

  /** A heading sorts one way, then the other, then gives the first order back. Numbers start with the largest. */
  #addSorting(): void {
    const headings = [...this.#frame.querySelectorAll("thead th")];
    for (const [column, heading] of headings.entries()) {
      const turns: Direction[] = ["ascending", "descending"];
      if (this.#html.formats[column].numeric) turns.reverse();
      const button = create("button", { title: "Sort" });
      button.append(...heading.childNodes);
      heading.append(button);
      button.onclick = () => {
        const direction = turns.at(turns.indexOf(heading.ariaSort as Direction) + 1);
        for (const each of headings) each.ariaSort = null;
        heading.ariaSort = direction ?? null;
        this.#selection.sort(column, direction);
        this.#refresh();
      };
    }
  }

  /** Filters a link's table, and leaves the going there to the browser. */
  #followFrom(target: Element, follow: Follow): void {
    const cell = target.closest<HTMLTableCellElement>("td, th");
    const line = target.closest("tr");
    if (!cell || !line) return;
    const row = Number(line.dataset.row);
    if (!target.closest("a")) {
      // Elsewhere, a click takes the cell's link or else the row's first, unless the reader is selecting text.
      const columns = [cell.cellIndex, ...(this.#section.links ?? []).map(({ column }) => column)];
      const column = columns.find((each) => this.#html.linkAt(row, each));
      if (column !== undefined && getSelection()?.type !== "Range") find(line.cells[column], "a").click();
      return;
    }
    const link = this.#html.linkAt(row, cell.cellIndex);
    if (!link) return;
    const where = Object.entries(link.where).map(([heading, source]) => [
      heading,
      typeof source === "number" ? textOf(this.#section.rows[row][source]) : source,
    ]);
    follow(link.to, Object.fromEntries(where));
  }

  /** The table as the reader has filtered and sorted it. */
  #chosen(): ReportTable {
    const { rows, part } = this.#section;
    const terms = [`${this.#rows.length} of ${counted(rows.length, "row")}`, ...this.#selection.describe()];
    const parts = [part, this.#rows.length < rows.length && terms.join(", ")];
    return {
      ...this.#section,
      rows: this.#rows.map((row) => rows[row]),
      part: parts.filter(Boolean).join("; "),
    };
  }

  #refresh(): void {
    this.#selection.search = this.#search.value;
    this.#rows = this.#selection.rows();
    const terms = this.#selection.describe();
    this.#conditions.replaceChildren(...terms.map((term) => create("bdi", { textContent: printable(term) })));
    this.#clear.hidden = terms.length === 0;
    this.#body.replaceChildren();
    this.#frame.scrollTop = 0;
    this.#showMore();
  }

  #showMore(): void {
    const shown = this.#body.rows.length;
    this.#body.insertAdjacentHTML(
      "beforeend",
      this.#html.rows(this.#rows.slice(shown, shown + ROWS_AT_ONCE)),
    );
    this.#report();
  }

  #report(): void {
    const shown = this.#body.rows.length;
    this.#status.textContent = describeShown(shown, this.#rows.length, this.#section.rows.length);
    this.#more.hidden = shown === this.#rows.length;
  }
}
