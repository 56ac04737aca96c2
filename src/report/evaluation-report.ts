import { LEMMA } from "../corpus/targets.ts";
import type { Evaluation } from "../evaluation/score.ts";
import type { Rates, TagScore } from "../evaluation/tag-scores.ts";
import type { Table } from "../table.ts";
import {
  errorSections,
  errorsPerTagSection,
  furtherErrorSections,
  matrixSections,
} from "./error-sections.ts";
import { counted, type Link, percent, type Report, type Section } from "./report.ts";

const RATE_COLUMNS = ["Precision %", "Recall %", "F1 %", "TP/(TP+FP+FN) %"];
/** Where a table of scores has its false positives and its false negatives. */
const [FP, FN] = [3, 4];
/** The largest tagset whose list of tags a terminal shows unasked. */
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

function columnSections(result: Evaluation, first: string): Section[] {
  const { further, tokens, allAccuracy } = result;
  if (further.length === 0) return [];
  return [
    {
      id: "columns",
      title: "Accuracy by column",
      columns: ["Column", "Count", "Accuracy %", "On known words %", "On unknown words %"],
      rows: [
        ...[{ ...result, name: first }, ...further].map((target) => [
          target.name,
          target.tokens,
          ...[target.accuracy, target.knownAccuracy, target.unknownAccuracy].map(percent),
        ]),
        ["All together", tokens, percent(allAccuracy), "", ""],
      ],
    },
  ];
}

function featureSections({ features }: Evaluation, first: string): Section[] {
  if (!features) return [];
  const to = first === "FEATS" ? "errors" : "column-errors";
  const links: Link[] = [
    { column: FN, to, where: { Missed: 0 } },
    { column: FP, to, where: { "Wrongly given": 0 } },
  ];
  return [{ id: "features", title: "Scores by feature", ...scoreTable("Feature", features), links }];
}

function tagSections(result: Evaluation): Section[] {
  return [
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
      ...scoreTable("Tag", result.tags),
      links: [
        { column: FN, to: "errors", where: { Gold: 0 } },
        { column: FP, to: "errors", where: { Predicted: 0 } },
      ],
      ranked: result.tags.length > TERMINAL_LIST_TAGS,
    },
    errorsPerTagSection(result, "tag"),
    ...matrixSections(result),
  ];
}

export function evaluationReport(result: Evaluation, title: string): Report {
  const { tokens, correct, unlabelled, further } = result;
  const [first] = Object.keys(result.columns);
  const lines = [`${counted(tokens - correct, "error")} in ${counted(tokens, "token")}.`];
  if (unlabelled > 0) lines.push(`Not scored: ${counted(unlabelled, "token")} without a gold tag.`);
  if (further.length > 0)
    lines.push(
      `Figures and tables that name no column are for ${first}. Give --column another name to see its own.`,
    );
  const sections: Section[] = [
    ...columnSections(result, first),
    accuracySection(result),
    ...entitySections(result),
    // Most lemmas occur once or twice, so their precision, their averages and their matrix say nothing.
    ...(first === LEMMA ? [errorsPerTagSection(result, "lemma")] : tagSections(result)),
    ...errorSections(result, first),
    ...featureSections(result, first),
    ...furtherErrorSections(result),
  ];
  return { title, lines, sections };
}
