import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { renderCsv } from "../../src/report/csv.ts";
import { renderLatex } from "../../src/report/latex.ts";
import { renderTables } from "../../src/report/terminal.ts";

test("a terminal table is aligned by what is seen, and holds no control character", () => {
  const rows = [
    ["हुए", 1234],
    ["名詞", 0.5],
    ["\x1b[2J", -2.25],
  ];
  expect(renderTables([{ title: "a\nb", columns: ["Word", "Score"], rows }]).split("\n")).toEqual([
    "a\\u000ab",
    "Word          Score",
    "─────────  ────────",
    "हुए         1,234.00",
    "名詞           0.50",
    "\\u001b[2J     -2.25",
  ]);
});

test("CSV keeps formulas as text and numbers as numbers", () => {
  const rows = [
    ["=1+1", -1.5],
    ["@x", 1234],
    ["-", 0],
    ['a,"b"\n', ""],
  ];
  expect(parse(renderCsv({ title: "", columns: ["+A", "n"], rows }), { bom: true })).toEqual([
    ["'+A", "n"],
    ["'=1+1", "-1.5"],
    ["'@x", "1234"],
    ["'-", "0"],
    ['a,"b"\n', ""],
  ]);
});

test("LaTeX keeps its special characters as text", () => {
  const rows = [
    ["\\input{x}", 1],
    ["[a]_$&#%", 2],
    ["*--''<b>~^", 3],
  ];
  const lines = renderLatex({ title: "5%", columns: ["N_NN", "n"], rows }).split("\n");
  expect(lines).toEqual(
    expect.arrayContaining([
      String.raw`\caption{5\%}`,
      String.raw`\begin{tabular}{lr}`,
      String.raw`N\_NN & n \\`,
      String.raw`\textbackslash{}input\{x\} & 1 \\`,
      String.raw`{}[a]\_\$\&\#\% & 2 \\`,
      String.raw`{}*-{}-'{}'\textless{}b\textgreater{}\textasciitilde{}\textasciicircum{} & 3 \\`,
    ]),
  );
});
