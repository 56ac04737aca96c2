import { type Comparison, confusionChanges, type TaggerResult } from "../evaluation/comparison.ts";
import type { Table } from "../table.ts";
import { axis, barsOf, linesOf, type Series } from "./charts.ts";
import { type MatrixCell, matrixOf } from "./matrix.ts";
import { counted, describeOverlap, percent, type Report, round, type Section } from "./report.ts";

const LEVEL = 0.05;

function summaryOf({ folds, seed, overlap, repeats, results }: Comparison): string[] {
  const tokens = counted(results[0].evaluation.tokens, "token");
  const lines = [`${folds ? `${folds}-fold cross-validation` : "Tested"} on ${tokens}, with seed ${seed}.`];
  lines.push(
    overlap.sentences ? describeOverlap(overlap, "test") : "No test sentence occurs in the training data.",
  );
  const [first, ...further] = Object.keys(results[0].evaluation.columns);
  if (further.length > 0) lines.push(`A figure that names no column is for ${first}.`);
  if (repeats > 0)
    lines.push(`${counted(repeats, "repeated sentence")} stayed in the fold of the first copy.`);
  return lines;
}

function accuracySection({ folds, results }: Comparison): Section {
  const optional: [string, (result: TaggerResult) => number | null][] = [
    ["Standard deviation", ({ deviation }) => deviation],
    ["Known %", ({ evaluation }) => evaluation.knownAccuracy],
    ["Unknown %", ({ evaluation }) => evaluation.unknownAccuracy],
    ["Coarse %", ({ evaluation }) => evaluation.coarseAccuracy],
    ["Entity F1 %", ({ evaluation }) => evaluation.entities?.f1 ?? null],
    ["Macro F1 %", ({ evaluation }) => evaluation.macro.f1],
    ...results[0].evaluation.further.map(({ name }): [string, (result: TaggerResult) => number] => [
      `${name} %`,
      ({ evaluation }) => evaluation.columns[name],
    ]),
  ];
  const shown = optional.filter(([, measure]) => results.some((result) => measure(result) !== null));
  const table: Table = {
    title: folds ? "Mean accuracy over the folds" : "Accuracy",
    columns: ["Tagger", "Accuracy %", ...shown.map(([heading]) => heading)],
    rows: results.map((result) => [
      result.tagger,
      percent(result.accuracy),
      ...shown.map(([, measure]) => percent(measure(result))),
    ]),
  };
  const charted = table.columns.includes("Unknown %") ? [1, table.columns.indexOf("Unknown %")] : [1];
  return { id: "accuracy", ...table, chart: barsOf(table, charted, "%") };
}

function curveSection({ results }: Comparison): Section {
  const series = results.map(
    ({ tagger, curve }): Series => [
      tagger,
      curve.map(({ tokens, accuracy }) => ({ x: tokens, y: round(100 * accuracy, 2) })),
    ],
  );
  return {
    id: "learning-curves",
    title: "Learning curves: accuracy % by training size",
    columns: ["Training tokens", ...results.map(({ tagger }) => tagger)],
    rows: series[0][1].map(({ x }, point) => [x, ...series.map(([, points]) => points[point].y)]),
    chart: linesOf(axis("Training tokens", "logarithmic"), axis("Accuracy %"), series),
  };
}

function tagSection({ results }: Comparison): Section {
  const scores = results.map(({ evaluation }) => new Map(evaluation.tags.map((score) => [score.tag, score])));
  const rates = [
    ["P", "precision"],
    ["R", "recall"],
    ["F1", "f1"],
  ] as const;
  return {
    id: "tags",
    title: "Precision, recall and F1 by tag, in %",
    columns: ["Tag", "Gold", ...results.flatMap(({ tagger }) => rates.map(([name]) => `${tagger} ${name}`))],
    rows: results[0].evaluation.tags
      .filter(({ support }) => support > 0)
      .map(({ tag, support }) => [
        tag,
        support,
        ...scores.flatMap((byTag) => rates.map(([, rate]) => percent(byTag.get(tag)?.[rate] ?? 0))),
      ]),
    detail: true,
  };
}

function changeSections(first: TaggerResult, second: TaggerResult): Section[] {
  const changes = confusionChanges(first.evaluation, second.evaluation);
  if (changes.length === 0) return [];
  const table: Table = {
    title: `Confusions, from ${first.tagger} to ${second.tagger}`,
    columns: ["Gold → predicted", first.tagger, second.tagger, "Reduction %", `Of ${first.tagger} errors %`],
    rows: changes.map(({ gold, predicted, before, after, reduction }) => [
      `${gold} → ${predicted}`,
      before,
      after,
      reduction === null ? "new" : percent(reduction),
      percent(before && before / (first.evaluation.tokens - first.evaluation.correct)),
    ]),
  };
  const cells = changes.map(
    ({ gold, predicted, before, after }): MatrixCell => [gold, predicted, after - before],
  );
  const tags = first.evaluation.tags.map(({ tag }) => tag);
  const matrix = matrixOf(tags, cells);
  const note = `${matrix.note} A negative number means fewer errors.`;
  return [
    { id: "confusion-changes", ...table, ranked: true, chart: barsOf(table, [1, 2], "Errors") },
    {
      id: "change-matrix",
      title: `Change in errors, from ${first.tagger} to ${second.tagger}`,
      ...matrix,
      note,
    },
  ];
}

/** `between` names the two taggers whose confusions are set side by side, if there are two. */
export function comparisonReport(comparison: Comparison, title: string, between: string[]): Report {
  const { results, pairs, folds } = comparison;
  const [first, second] = between.map((name) => results.find(({ tagger }) => tagger === name));
  const sections: Section[] = [
    accuracySection(comparison),
    {
      id: "significance",
      title: "Differences",
      note: "A paired randomisation test over sentences, for each pair on its own.",
      columns: ["From", "To", "Gain in points", "p", `Significant at ${LEVEL}`],
      rows: pairs.map((pair) => [
        pair.first,
        pair.second,
        percent(pair.gain),
        pair.pValue,
        pair.pValue < LEVEL ? "yes" : "no",
      ]),
    },
    {
      id: "costs",
      title: "Time and size",
      note: "For one model on one thread. Tagging includes the first look at each word, so long texts run faster.",
      columns: ["Tagger", "Training seconds", "Tokens a second", "Model KB"],
      rows: results.map(({ tagger, trainingSeconds, tokensPerSecond, modelBytes }) => [
        tagger,
        round(trainingSeconds, 3),
        Number(tokensPerSecond.toPrecision(3)),
        round(modelBytes / 1000, 1),
      ]),
    },
    ...(results[0].curve.length > 1 ? [curveSection(comparison)] : []),
    {
      id: "folds",
      title: "Accuracy % by fold",
      columns: ["Fold", ...results.map(({ tagger }) => tagger)],
      rows: Array.from({ length: folds ?? 0 }, (_, fold) => [
        fold + 1,
        ...results.map(({ foldAccuracies }) => percent(foldAccuracies[fold])),
      ]),
      detail: true,
    },
    tagSection(comparison),
    ...(first && second ? changeSections(first, second) : []),
  ];
  return { title, lines: summaryOf(comparison), sections };
}
