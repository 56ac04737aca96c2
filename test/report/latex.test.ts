import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scorePredictions } from "../../src/evaluation/evaluate.ts";
import { evaluationReport } from "../../src/report/evaluation-report.ts";
import { renderLatex } from "../../src/report/latex.ts";
import { wrap } from "../../src/report/wrap.ts";
import { scratchFolder } from "../support/cli.ts";

const file = scratchFolder();
const hasLatex = spawnSync("pdflatex", ["--version"]).status === 0;

test("a long and wide table is cut into parts that hold every cell once, beside its row's name", () => {
  const columns = ["Name", ...Array.from({ length: 30 }, (_, column) => `c${column}`)];
  const rows = Array.from({ length: 100 }, (_, row) => [
    `r${row}`,
    ...columns.slice(1).map((name) => `r${row}${name}`),
  ]);
  const parts = renderLatex({ title: "T", columns, rows }).split("\\begin{tabular}").slice(1);
  const cells = parts.flatMap((part) => {
    const [head, ...body] = part.match(/^.* & .*(?= \\\\$)/gm).map((line) => line.split(" & "));
    expect([head.length < 12, body.length < 45]).toEqual([true, true]);
    for (const [name, ...own] of body) expect(own).toEqual(head.slice(1).map((heading) => name + heading));
    return body.flatMap((row) => row.slice(1));
  });
  expect(cells.sort()).toEqual(rows.flatMap((row) => row.slice(1)).sort());
});

test("wrapping keeps every letter, and no line is too wide", () => {
  const texts = fc.string({ unit: fc.constantFrom("a", "W", " ", "|", "ž"), maxLength: 60 });
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 12 }), (text, limit) => {
      const lines = wrap(text, limit, ({ length }) => length);
      expect(lines.join("").replaceAll(" ", "")).toBe(text.replaceAll(" ", ""));
      expect(lines.filter(({ length }) => length > limit)).toEqual([]);
    }),
    { seed: 1 },
  );
});

test.skipIf(!hasLatex)("the tables of 304 long tags compile with no package, and stay on the paper", () => {
  const tag = (index) =>
    index % 304 < 9 ? `Case=Nom|Mood=Imp|Number=Plur|WWW=${index % 304}` : `NNMW${index % 304}----A$^--`;
  const word = (index) =>
    ["„žluťoučký", "\\input{x}", "[*", '"50%"', "«a_b»", "m".repeat(index === 5 ? 900 : 9)][index % 6];
  const sentence = (shift) =>
    Array.from({ length: 400 }, (_, index) => [word(index), tag(index + shift * (index % 3))]);
  const { sections } = evaluationReport(scorePredictions([sentence(0)], [sentence(1)]), "");
  const tables = sections.map(renderLatex).join("");
  file("all.tex", `\\documentclass[11pt]{article}\\begin{document}\n${tables}\\end{document}\n`);
  const { status } = spawnSync("pdflatex", ["-interaction=batchmode", "-draftmode", "all.tex"], {
    cwd: file(),
  });
  const complaints = readFileSync(file("all.log"), "latin1").match(/^(!|Overfull|LaTeX Warning).*/gm);
  expect([status, complaints]).toEqual([0, null]);
});
