import { formatTable, printable, type ReportTable, withPart } from "./cells.ts";
import { layOut, numbered, PADDING, type Paper, widthOf } from "./paper.ts";
import { wrap } from "./wrap.ts";

/** What a page of the standard classes holds in STYLE, at 10 to 12 points: ems across, and lines under a caption. */
const PAPER: Paper = { width: 38, widestText: 22 };
const PAGE_LINES = 41;
const STYLE = `\\smallskip\\footnotesize\\setlength{\\tabcolsep}{${PADDING}em}\\renewcommand{\\arraystretch}{0.95}`;
/** The space between two tabulars on a page, in lines. */
const GAP_LINES = 2;

const COMMANDS = new Map([
  ["\\", "\\textbackslash{}"],
  ["~", "\\textasciitilde{}"],
  ["^", "\\textasciicircum{}"],
  ["<", "\\textless{}"],
  [">", "\\textgreater{}"],
  ["|", "\\textbar{}"],
  ["`", "\\textasciigrave{}"],
  ['"', "\\texttt{\\char34}"],
  // LaTeX's default encoding lacks these quotation marks.
  ["„", "\\UseTextSymbol{T1}{\\quotedblbase}"],
  ["‚", "\\UseTextSymbol{T1}{\\quotesinglbase}"],
  ["«", "\\UseTextSymbol{T1}{\\guillemotleft}"],
  ["»", "\\UseTextSymbol{T1}{\\guillemotright}"],
  ["×", "$\\times$"],
  ["→", "$\\to$"],
]);

function escapeLatex(text: string): string {
  return (
    text
      .replace(/[\\~^<>|`"„‚«»×→&%$#_{}]/g, (mark) => COMMANDS.get(mark) ?? `\\${mark}`)
      // Doubled, these would join into a dash or a quotation mark.
      .replace(/([-',])(?=\1)/g, "$1{}")
      // At the start of a row, these would be read as arguments of the command before.
      .replace(/^(?=\s*[[*])/, "{}")
  );
}

interface Tabular {
  text: string;
  lines: number;
}

/** The tabulars that a table is cut into, so that each fits a page. */
function tabularsOf(table: ReportTable): Tabular[] {
  const formatted = formatTable(table);
  return layOut(formatted, table.names ?? [0], PAPER).flatMap(({ columns, widths }) => {
    const linesOf = (row: string[]): string[] => {
      const cells = columns.map((column, place) => wrap(row[column], widths[place], widthOf));
      return Array.from(
        { length: Math.max(...cells.map(({ length }) => length)) },
        (_, line) => `${cells.map((cell) => escapeLatex(cell[line] ?? "")).join(" & ")} \\\\`,
      );
    };
    const head = linesOf(formatted.columns);
    const room = Math.max(1, PAGE_LINES - head.length);
    const bodies: string[][] = [[]];
    for (const lines of formatted.rows.map(linesOf)) {
      // Only a row that is taller than a page is cut.
      for (let start = 0; start < lines.length; start += room) {
        const taken = lines.slice(start, start + room);
        if (bodies[bodies.length - 1].length + taken.length > room) bodies.push([]);
        bodies[bodies.length - 1].push(...taken);
      }
    }
    const begin = `\\begin{tabular}{${columns.map((column) => (formatted.numeric[column] ? "r" : "l")).join("")}}`;
    return bodies.map((body) => ({
      text: [begin, "\\hline", ...head, "\\hline", ...body, "\\hline", "\\end{tabular}"].join("\n"),
      lines: head.length + body.length,
    }));
  });
}

/** [page] → its tabulars. */
function pagesOf(tabulars: Tabular[]): string[][] {
  const pages: string[][] = [];
  let room = 0;
  for (const { text, lines } of tabulars) {
    if (lines > room) {
      pages.push([]);
      room = PAGE_LINES;
    }
    pages[pages.length - 1].push(text);
    room -= lines + GAP_LINES;
  }
  return pages;
}

/** A table that needs no package. Indic text needs XeLaTeX or LuaLaTeX, and a font that has it. */
export function renderLatex(table: ReportTable): string {
  const title = withPart(table.title, table.part);
  const caption = `\\caption{${escapeLatex(printable(table.note ? `${title}. ${table.note}` : title))}}`;
  const pages = pagesOf(tabularsOf(numbered(table)));
  const floats = pages.map((tabulars, page) =>
    [
      "\\begin{table}",
      "\\centering",
      page === 0 ? caption : `\\tablename~\\thetable, page ${page + 1} of ${pages.length}\\par`,
      STYLE,
      tabulars.join("\n\\par\\bigskip\n"),
      "\\end{table}\n",
    ].join("\n"),
  );
  // LaTeX can hold back only a few floats, and this sets those that are waiting.
  return floats.join("\\clearpage\n");
}
