import { formatTable, printable, type ReportTable, withPart } from "./cells.ts";
import { layOut, numbered, PADDING, widthOf } from "./paper.ts";
import { wrap } from "./wrap.ts";

/** What the standard classes' page holds in \footnotesize, at 10 to 12 points: ems across, and lines under a caption. */
const PAGE_WIDTH = 38;
const PAGE_LINES = 41;
const CAPTION_LINES = 5;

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

/** The tabulars that a table is cut into, so that each fits a page. */
function tabularsOf(table: ReportTable): string[] {
  const formatted = formatTable(table);
  const { widths, groups } = layOut(formatted, table.names ?? [0], PAGE_WIDTH);
  return groups.flatMap((group) => {
    const linesOf = (row: string[]): string[] => {
      const cells = group.map((column) => wrap(row[column], widths[column], widthOf));
      return Array.from(
        { length: Math.max(...cells.map(({ length }) => length)) },
        (_, line) => `${cells.map((cell) => escapeLatex(cell[line] ?? "")).join(" & ")} \\\\`,
      );
    };
    const head = linesOf(formatted.columns);
    const room = Math.max(1, PAGE_LINES - CAPTION_LINES - head.length);
    const bodies: string[][] = [[]];
    for (const lines of formatted.rows.map(linesOf)) {
      // Only a row that is taller than a page is cut.
      for (let start = 0; start < lines.length; start += room) {
        const taken = lines.slice(start, start + room);
        if (bodies[bodies.length - 1].length + taken.length > room) bodies.push([]);
        bodies[bodies.length - 1].push(...taken);
      }
    }
    const begin = `\\begin{tabular}{${group.map((column) => (formatted.numeric[column] ? "r" : "l")).join("")}}`;
    return bodies.map((body) =>
      [begin, "\\hline", ...head, "\\hline", ...body, "\\hline", "\\end{tabular}"].join("\n"),
    );
  });
}

/**
 * A table that needs no package. One that fits a page floats. A larger one runs on in the text, as LaTeX can hold
 * only a few floats. Indic text needs XeLaTeX or LuaLaTeX, and a font that has it.
 */
export function renderLatex(table: ReportTable): string {
  const title = withPart(table.title, table.part);
  const caption = `\\caption{${escapeLatex(printable(table.note ? `${title}. ${table.note}` : title))}}`;
  const tabulars = tabularsOf(numbered(table));
  const style = `\\footnotesize\\setlength{\\tabcolsep}{${PADDING}em}`;
  if (tabulars.length === 1)
    return ["\\begin{table}", "\\centering", caption, style, tabulars[0], "\\end{table}\n"].join("\n");
  const pages = tabulars.map((tabular, index) =>
    [
      "\\par\\bigskip\\noindent\\begin{minipage}{\\linewidth}",
      "\\centering",
      index === 0
        ? `\\expandafter\\def\\csname @captype\\endcsname{table}\n${caption}`
        : `\\tablename~\\thetable, part ${index + 1} of ${tabulars.length}\\par\\smallskip`,
      style,
      tabular,
      "\\end{minipage}\\par\n",
    ].join("\n"),
  );
  // The empty rule lets a page that holds only floats end before the first part.
  return `\\par\\hrule height 0pt\n${pages.join("")}`;
}
