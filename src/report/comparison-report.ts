import { LEMMA } from "../corpus/targets.ts";
import { type Comparison, confusionChanges, type TaggerResult } from "../evaluation/comparison.ts";
import { LEAST_P_VALUE } from "../evaluation/significance.ts";
import { type Bound, textOf } from "./cells.ts";
import { barsOf } from "./charts.ts";
import { errorTable } from "./error-sections.ts";
import { type MatrixCell, matrixOf } from "./matrix.ts";
import { counted, describeOverlap, percent, type Report, round, type Section, shareOf } from "./report.ts";

const LEVEL = 0.05;

function pCell(pValue: number): number | Bound {
  return pValue <= LEAST_P_VALUE ? { below: LEAST_P_VALUE } : pValue;
}

function listNames(results: TaggerResult[]): string {
  return new Intl.ListFormat("en-GB").format(results.map(({ tagger }) => tagger));
}

/** The taggers with the highest score, and a sentence that names them. */
function leadersBy(
  results: TaggerResult[],
  measure: (result: TaggerResult) => number,
): [TaggerResult[], string] {
  const highest = Math.max(...results.map(measure));
  const leaders = results.filter((result) => measure(result) === highest);
  const verb = leaders.length > 1 ? "tie as" : "is";
  return [leaders, `${listNames(leaders)} ${verb} the most accurate, at ${percent(highest)}%.`];
}

/** Which tagger won, and whether by more than chance. */
function verdictOf({ results, pairs }: Comparison): string[] {
  if (results.length < 2) return [];
  const [leaders, verdict] = leadersBy(results, ({ accuracy }) => accuracy);
  const lines = [verdict];
  if (leaders.length === 1) {
    const [best] = leaders;
    const pAgainst = ({ tagger }: TaggerResult): number =>
      pairs.find(({ first, second }) =>
        [first, second].every((name) => name === tagger || name === best.tagger),
      )?.pValue ?? 1;
    const [next, ...rest] = results
      .filter((result) => result !== best)
      .sort((a, b) => b.accuracy - a.accuracy);
    const p = pCell(pAgainst(next));
    const lead = `Its lead of ${textOf(shareOf(best.accuracy - next.accuracy))} points over ${next.tagger}`;
    const finding = pAgainst(next) < LEVEL ? "is significant" : "is not significant";
    lines[0] += ` ${lead} ${finding} (p ${typeof p === "number" ? `= ${p}` : `< ${p.below}`}).`;
    const close = rest.filter((result) => pAgainst(result) >= LEVEL);
    if (close.length > 0) lines[0] += ` Its lead over ${listNames(close)} is not significant.`;
  }
  for (const { name } of results[0].evaluation.further)
    lines.push(`In ${name}, ${leadersBy(results, ({ evaluation }) => evaluation.columns[name])[1]}`);
  return lines;
}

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

type Measure = [heading: string, measure: (result: TaggerResult) => number | null, bar?: string];

function accuracySection({ folds, results }: Comparison): Section {
  const { columns, further } = results[0].evaluation;
  const measures: Measure[] = [
    ["Accuracy %", ({ accuracy }) => accuracy, further.length > 0 ? Object.keys(columns)[0] : "All tokens"],
    ["Standard deviation", ({ deviation }) => deviation],
    ["On known words %", ({ evaluation }) => evaluation.knownAccuracy],
    ["On unknown words %", ({ evaluation }) => evaluation.unknownAccuracy, "Unknown words"],
    ["On coarse tags %", ({ evaluation }) => evaluation.coarseAccuracy],
    ["Entity F1 %", ({ evaluation }) => evaluation.entities?.f1 ?? null],
    ["Macro F1 %", ({ evaluation }) => evaluation.macro.f1],
    ...further.map(
      ({ name }): Measure => [`On ${name} %`, ({ evaluation }) => evaluation.columns[name], name],
    ),
  ];
  const shown = measures.filter(([, measure]) => results.some((result) => measure(result) !== null));
  const charted = shown.filter(([, , bar]) => bar);
  return {
    id: "tagger-accuracy",
    title: folds ? "Mean accuracy over the folds" : "Accuracy",
    columns: ["Tagger", ...shown.map(([heading]) => heading)],
    rows: results.map((result) => [result.tagger, ...shown.map(([, measure]) => percent(measure(result)))]),
    chart: barsOf(
      "Accuracy %",
      charted.map(([, , bar = ""]) => [bar]),
      results.map((result, colour) => ({
        name: result.tagger,
        colour,
        points: charted.map(([, measure]) => Number(percent(measure(result)))),
      })),
    ),
  };
}

function curveSection({ results }: Comparison): Section {
  const series = results.map(({ tagger, curve }, colour) => ({
    name: tagger,
    colour,
    points: curve.map(({ tokens, accuracy }) => ({ x: tokens, y: round(100 * accuracy, 2) })),
  }));
  return {
    id: "learning-curves",
    title: "Learning curves: accuracy % by training size",
    columns: ["Training tokens", ...results.map(({ tagger }) => tagger)],
    rows: series[0].points.map(({ x }, point) => [x, ...series.map(({ points }) => points[point].y)]),
    chart: {
      kind: "lines",
      x: { title: "Training tokens", logarithmic: true },
      y: { title: "Accuracy %" },
      series,
    },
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
    id: "tagger-tags",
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

function changeSections({ results }: Comparison, first: TaggerResult, second: TaggerResult): Section[] {
  const changes = confusionChanges(first.evaluation, second.evaluation);
  if (changes.length === 0) return [];
  const both = [first, second];
  const chart = barsOf(
    "Errors",
    changes.map(({ gold, predicted }) => [gold, `→ ${predicted}`]),
    both.map((result) => ({
      name: result.tagger,
      colour: results.indexOf(result),
      points: changes.map(({ before, after }) => (result === first ? before : after)),
    })),
  );
  const cells = changes.map(
    ({ gold, predicted, before, after }): MatrixCell<number> => [gold, predicted, after - before],
  );
  const tags = new Set(both.flatMap(({ evaluation }) => evaluation.tags.map(({ tag }) => tag)));
  const matrix = matrixOf([...tags], "tagger-errors", cells);
  const wrong = both.map(({ evaluation }) => evaluation.tokens - evaluation.correct);
  const errors = both
    .flatMap(({ tagger, evaluation }) => evaluation.errors.map((error) => ({ ...error, group: tagger })))
    .sort((a, b) => a.sentence - b.sentence || a.token - b.token);
  return [
    {
      id: "confusion-changes",
      title: `Confusions, from ${first.tagger} to ${second.tagger}`,
      columns: [
        "Gold",
        "Predicted",
        first.tagger,
        second.tagger,
        "Reduction %",
        `Of ${first.tagger} errors %`,
      ],
      rows: changes.map(({ gold, predicted, before, after, reduction }) => [
        gold,
        predicted,
        before,
        after,
        reduction === null ? "new" : percent(reduction),
        shareOf(before && before / wrong[0]),
      ]),
      names: [0, 1],
      links: [
        { column: 0, to: "tagger-errors", where: { Gold: 0, Predicted: 1 } },
        { column: 2, to: "tagger-errors", where: { Gold: 0, Predicted: 1, Tagger: first.tagger } },
        { column: 3, to: "tagger-errors", where: { Gold: 0, Predicted: 1, Tagger: second.tagger } },
      ],
      ranked: true,
      chart,
    },
    {
      id: "change-matrix",
      title: `Change in errors, from ${first.tagger} to ${second.tagger}`,
      ...matrix,
      note: `${matrix.note} A negative number means fewer errors.`,
    },
    {
      id: "tagger-errors",
      title: `Errors of ${listNames(both)}`,
      ...errorTable(errors, wrong[0] + wrong[1], "Tagger"),
      detail: true,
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
      names: [0, 1],
      rows: pairs.map((pair) => [
        pair.first,
        pair.second,
        percent(pair.gain),
        pCell(pair.pValue),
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
    ...(first && second ? changeSections(comparison, first, second) : []),
  ];
  const isOfLemmas = Object.keys(results[0].evaluation.columns)[0] === LEMMA;
  return {
    title,
    lines: [...verdictOf(comparison), ...summaryOf(comparison)],
    // Most lemmas occur once or twice, so their precision and their matrix say nothing.
    sections: sections.filter(({ id }) => !isOfLemmas || (id !== "tagger-tags" && id !== "change-matrix")),
  };
}
