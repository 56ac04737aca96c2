import { describe, expect, test } from "vitest";
import { scorePredictions } from "../../src/evaluation/evaluate.ts";
import { statistics } from "../../src/evaluation/statistics.ts";
import { parseCorpus } from "../../src/formats/parse.ts";
import { formatTable } from "../../src/report/cells.ts";
import { comparisonReport } from "../../src/report/comparison-report.ts";
import { contextsOf } from "../../src/report/contexts.ts";
import { renderCsv } from "../../src/report/csv.ts";
import { evaluationReport } from "../../src/report/evaluation-report.ts";
import { renderLatex } from "../../src/report/latex.ts";
import { TABLE_IDS } from "../../src/report/report.ts";
import { statisticsReport } from "../../src/report/statistics-report.ts";
import { renderTables } from "../../src/report/terminal.ts";

const corpusOf = (tags) => tags.map((tag, index) => [[`w${index}`, tag]]);
const scoreTags = (gold, predicted) => scorePredictions(corpusOf(gold), corpusOf(predicted));
const sectionOf = ({ sections }, id) => sections.find((section) => section.id === id);

test("no two commands have a table of the same name", () => {
  const ids = Object.values(TABLE_IDS).flat();
  expect(ids).toEqual([...new Set(ids)]);
});

test("a partial table says so in every form", () => {
  const tags = Array.from({ length: 150 }, (_, index) => `T${index}`);
  const matrix = sectionOf(evaluationReport(scoreTags(tags, tags.toReversed()), ""), "confusion-matrix");
  const words = sectionOf(statisticsReport(statistics(corpusOf(tags)), ""), "words");
  for (const render of [renderCsv, renderLatex, (table) => renderTables([table])]) {
    expect(render(matrix)).toContain("(the 40 most confused of 150 tags)");
    expect(render(words)).toContain("(100 of 150 types)");
  }
});

test("the smallest share is neither empty nor 0", () => {
  const gold = [...Array(25_000).fill("A"), "B"];
  const report = evaluationReport(scoreTags(gold, [...Array(25_000).fill("B"), "A"]), "");
  const shares = sectionOf(report, "confusion-shares");
  expect(formatTable(shares).rows[1]).toEqual(["B", "<0.01", ""]);
  expect(renderCsv(shares)).toContain("B,0.004,");
  expect(formatTable(sectionOf(report, "confusions")).rows[1]).toEqual(["B", "A", "1", "<0.01"]);
});

test("lemmas get their errors, and no table with a row or column for each lemma", () => {
  const lemmas = (lemmaOf) => {
    const rows = Array.from(
      { length: 3000 },
      (_, index) => `1\tw\t${lemmaOf(index)}\tX\t_\t_\t_\t_\t_\t_\n\n`,
    );
    return parseCorpus(rows.join(""), { column: "LEMMA" });
  };
  const result = scorePredictions(
    lemmas((index) => `a_${index}`),
    lemmas((index) => `a_${index || "x"}`),
  );
  const { sections } = evaluationReport(result, "");
  expect(
    sections.filter(({ rows }) => rows.length > 0).map(({ title, rows }) => [title, rows.length]),
  ).toEqual([
    ["Accuracy", 2],
    ["Errors per lemma", 1],
    ["Confusions", 1],
    ["Errors", 1],
  ]);
});

test("a context that mixes directions follows most of its words, or most of the table's", () => {
  const directions = (...texts) =>
    contextsOf(texts.map((after) => ({ before: "", word: "1", after }))).map(({ rightToLeft }) =>
      Boolean(rightToLeft),
    );
  expect(directions("BBC World News نے", "یہ خبر آج ہی سب کو دی", "BBC News")).toEqual([true, true, false]);
  expect(directions("שלום means peace", "it is a long English one", "BBC نے خبر")).toEqual([
    false,
    false,
    true,
  ]);
});

describe("a comparison", () => {
  const gold = ["A", "A", "B", "B"];
  const PREDICTED = { poor: ["B", "B", "A", "B"], fair: ["A", "B", "A", "B"], good: ["A", "A", "NEW", "B"] };

  function reportOf(predicted, pValues) {
    const results = Object.entries(predicted).map(([tagger, tags]) => {
      const evaluation = { ...scoreTags(gold, tags), unknownAccuracy: 0.5 };
      const { accuracy } = evaluation;
      const curve = [10, 20].map((tokens) => ({ tokens, accuracy }));
      const costs = { trainingSeconds: 1, tokensPerSecond: 1, modelBytes: 1 };
      return { tagger, accuracy, deviation: null, foldAccuracies: [], curve, evaluation, ...costs };
    });
    const names = Object.keys(predicted);
    const pairs = names
      .flatMap((second, later) => names.slice(0, later).map((first) => ({ first, second, gain: 0 })))
      .map((pair, index) => ({ ...pair, pValue: pValues[index] }));
    const comparison = { folds: null, seed: 1, overlap: { sentences: 0 }, repeats: 0, results, pairs };
    return comparisonReport(comparison, "", names.slice(-2));
  }
  const report = reportOf(PREDICTED, [0.0002, 0.3, 0.0001]);

  test("says who won, and whether by more than chance", () => {
    expect(report.lines[0]).toBe(
      "good is the most accurate, at 75%. Its lead of 25 points over fair is significant (p < 0.0001). Its lead over poor is not significant.",
    );
    expect(reportOf({ good: PREDICTED.good, poor: PREDICTED.poor }, [0.2]).lines[0]).toContain(
      "good is the most accurate, at 75%. Its lead of 50 points over poor is not significant (p = 0.2).",
    );
    expect(reportOf({ one: gold, two: gold }, [1]).lines[0]).toBe(
      "one and two tie as the most accurate, at 100%.",
    );
  });

  test("shows the floor of p as a bound", () => {
    const section = sectionOf(report, "significance");
    expect(formatTable(section).rows.map((row) => row[3])).toEqual(["0.0002", "0.3000", "<0.0001"]);
    expect(renderCsv(section)).toContain(",<0.0001,");
  });

  test("gives each tagger one colour of its own in all charts", () => {
    const series = report.sections.flatMap(({ chart }) => chart?.series ?? []);
    expect(series).toHaveLength(8);
    expect(new Set(series.map(({ name, colour }) => `${name} ${colour}`))).toEqual(
      new Set(["poor 0", "fair 1", "good 2"]),
    );
  });

  test("keeps a tag that only the second tagger predicts", () => {
    const { columns, rows } = sectionOf(report, "change-matrix");
    expect([columns, rows[1]]).toEqual([
      ["Gold", "A", "B", "NEW"],
      ["B", -1, "", 1],
    ]);
  });

  test("heads the accuracy on unknown words as that", () => {
    const { title, columns } = sectionOf(report, "tagger-accuracy");
    expect([title, ...columns.slice(1, 3)]).toEqual(["Accuracy", "Accuracy %", "On unknown words %"]);
  });
});
