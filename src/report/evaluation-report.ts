import type { Occurrence } from "../evaluation/contexts.ts";
import type { Evaluation } from "../evaluation/score.ts";
import type { Rates, TagScore } from "../evaluation/tag-scores.ts";
import type { Table } from "../table.ts";
import { barsOf } from "./charts.ts";
import { type MatrixCell, matrixOf } from "./matrix.ts";
import { counted, percent, type Report, round, type Section } from "./report.ts";

const RATE_COLUMNS = ["Precision %", "Recall %", "F1 %", "TP/(TP+FP+FN) %"];
/** The largest tagsets whose matrix, and whose list of tags, a terminal shows unasked. */
const TERMINAL_MATRIX_TAGS = 17;
const TERMINAL_LIST_TAGS = 60;

function rateCells({ precision, recall, f1, jaccard }: Rates): Table["rows"][number] {
  return [precision, recall, f1, jaccard].map(percent);
}

function scoreTable(heading: string, scores: TagScore[]): Omit<Table, "title"> {
  return {
    columns: [heading, "Gold", "TP", "FP", "FN", ...RATE_COLUMNS],
    rows: scores.map((score) => [
      score.tag,
      score.support,
      score.truePositives,
      score.falsePositives,
      score.falseNegatives,
      ...rateCells(score),
    ]),
  };
}

export function inContext({ before, word, after }: Occurrence): string {
  return `${before} [${word}] ${after}`.trim();
}

function accuracySection(result: Evaluation): Section {
  const rows: [string, number | null, number | null][] = [
    ["All tokens", result.tokens, result.accuracy],
    ["Known words", result.knownTokens, result.knownAccuracy],
    ["Unknown words", result.unknownTokens, result.unknownAccuracy],
    ["Ambiguous words", result.ambiguousTokens, result.ambiguousAccuracy],
    ["Coarse tags", result.coarseAccuracy === null ? null : result.tokens, result.coarseAccuracy],
    ["Whole sentences", result.sentences, result.sentenceAccuracy],
  ];
  return {
    id: "accuracy",
    title: "Accuracy",
    columns: ["Scored on", "Count", "Accuracy %"],
    rows: rows.flatMap(([name, count, accuracy]) =>
      count === null ? [] : [[name, count, percent(accuracy)]],
    ),
  };
}

function entitySections({ entities }: Evaluation): Section[] {
  if (!entities) return [];
  const all = { ...entities, tag: "All entities", support: entities.truePositives + entities.falseNegatives };
  return [{ id: "entities", title: "Entities", ...scoreTable("Type", [all, ...entities.types]) }];
}

function targetSections(result: Evaluation): Section[] {
  const { columns, further, features, tokens, allAccuracy } = result;
  const byFeature: Section[] = features
    ? [{ id: "features", title: "Scores by feature", ...scoreTable("Feature", features) }]
    : [];
  if (further.length === 0) return byFeature;
  const targets = [{ ...result, name: Object.keys(columns)[0] }, ...further];
  return [
    {
      id: "columns",
      title: "Accuracy by column",
      columns: ["Column", "Count", "Accuracy %", "On known words %", "On unknown words %"],
      rows: [
        ...targets.map((target) => [
          target.name,
          target.tokens,
          ...[target.accuracy, target.knownAccuracy, target.unknownAccuracy].map(percent),
        ]),
        ["All together", tokens, percent(allAccuracy), "", ""],
      ],
    },
    ...byFeature,
    {
      id: "column-confusions",
      title: "Confusions in the other columns",
      columns: ["Column", "Gold", "Predicted", "Count"],
      rows: further
        .flatMap(({ name, confusions }) => confusions.map((confusion) => ({ name, ...confusion })))
        .sort((first, second) => second.count - first.count)
        .map(({ name, gold, predicted, count }) => [name, gold, predicted, count]),
      ranked: true,
      detail: true,
    },
  ];
}

function errorSections({ tags, confusions, errors, tokens, correct }: Evaluation): Section[] {
  const wrong = tokens - correct;
  if (wrong === 0) return [];
  const perTag: Table = {
    title: "Errors per tag",
    columns: ["Gold tag", "Errors", "Of its tokens %", "Of all errors %"],
    rows: tags
      .filter(({ falseNegatives }) => falseNegatives > 0)
      .sort((first, second) => second.falseNegatives - first.falseNegatives)
      .map(({ tag, falseNegatives: own, support }) => [
        tag,
        own,
        percent(own / support),
        percent(own / wrong),
      ]),
  };
  const counts = confusions.map(({ gold, predicted, count }): MatrixCell => [gold, predicted, count]);
  const shares = confusions.map(
    (cell): MatrixCell => [cell.gold, cell.predicted, round(100 * cell.share, 1)],
  );
  const diagonal = tags.map(({ tag, truePositives }): MatrixCell => [tag, tag, truePositives]);
  const names = tags.map(({ tag }) => tag);
  const shortened = errors.length < wrong ? ` (first ${errors.length} of ${counted(wrong, "row")})` : "";
  return [
    { id: "errors-per-tag", ...perTag, ranked: true, chart: barsOf(perTag, [1], "Errors") },
    {
      id: "confusion-matrix",
      title: "Confusion matrix",
      ...matrixOf(names, counts, [...diagonal, ...counts]),
      detail: tags.length > TERMINAL_MATRIX_TAGS,
    },
    {
      id: "confusion-shares",
      title: "Confusion matrix, as % of all errors",
      ...matrixOf(names, counts, shares),
    },
    {
      id: "confusions",
      title: "Confusions",
      columns: ["Gold", "Predicted", "Count", "Of all errors %"],
      rows: confusions.map(({ gold, predicted, count, share }) => [gold, predicted, count, percent(share)]),
      ranked: true,
    },
    {
      id: "errors",
      title: `Errors${shortened}`,
      columns: ["Sentence", "Token", "Word", "Gold", "Predicted", "Known", "Context"],
      rows: errors.map((error) => [
        error.sentence,
        error.token,
        error.word,
        error.gold,
        error.predicted,
        error.known === null ? "" : error.known ? "yes" : "no",
        inContext(error),
      ]),
      ranked: true,
    },
  ];
}

export function evaluationReport(result: Evaluation, title: string): Report {
  const { tokens, correct, unlabelled, tags } = result;
  const lines = [`${counted(tokens - correct, "error")} in ${counted(tokens, "token")}.`];
  if (unlabelled > 0) lines.push(`Not scored: ${counted(unlabelled, "token")} without a gold tag.`);
  if (result.further.length > 0)
    lines.push(
      `That and the tables of tags and errors are for ${Object.keys(result.columns)[0]}. Give --column another name to see its own.`,
    );
  const sections: Section[] = [
    ...targetSections(result),
    accuracySection(result),
    ...entitySections(result),
    {
      id: "averages",
      title: "Averages over tags",
      columns: ["Average", ...RATE_COLUMNS],
      rows: [
        ["Macro", ...rateCells(result.macro)],
        ["Weighted", ...rateCells(result.weighted)],
      ],
    },
    {
      id: "tags",
      title: "Scores by tag",
      ...scoreTable("Tag", tags),
      ranked: tags.length > TERMINAL_LIST_TAGS,
    },
    ...errorSections(result),
  ];
  return { title, lines, sections };
}
