import type { Table } from "../table.ts";
import { formatTable, printable } from "./cells.ts";

const COMMANDS = new Map([
  ["\\", "\\textbackslash{}"],
  ["~", "\\textasciitilde{}"],
  ["^", "\\textasciicircum{}"],
  ["<", "\\textless{}"],
  [">", "\\textgreater{}"],
  ["|", "\\textbar{}"],
  ["`", "\\textasciigrave{}"],
  ["×", "$\\times$"],
  ["→", "$\\to$"],
]);

function escapeLatex(text: string): string {
  return (
    text
      .replace(/[\\~^<>|`×→&%$#_{}]/g, (mark) => COMMANDS.get(mark) ?? `\\${mark}`)
      // Doubled, these would join into a dash or a quotation mark.
      .replace(/([-',])(?=\1)/g, "$1{}")
      // At the start of a row, these would be read as arguments of the command before.
      .replace(/^(?=\s*[[*])/, "{}")
  );
}

/** A table that needs no package. Indic text needs XeLaTeX or LuaLaTeX, and a font that has it. */
export function renderLatex(table: Table): string {
  const { columns, rows, numeric } = formatTable(table);
  const line = (cells: string[]): string => `${cells.map(escapeLatex).join(" & ")} \\\\`;
  return [
    "\\begin{table}",
    "\\centering",
    `\\caption{${escapeLatex(printable(table.title))}}`,
    `\\begin{tabular}{${numeric.map((isNumber) => (isNumber ? "r" : "l")).join("")}}`,
    "\\hline",
    line(columns),
    "\\hline",
    ...rows.map(line),
    "\\hline",
    "\\end{tabular}",
    "\\end{table}\n",
  ].join("\n");
}
