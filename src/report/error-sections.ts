/** The tables of errors in context, and those of confusions, which lead to them. */

import { sumOf } from "../evaluation/counting.ts";
import type { Evaluation, TaggingError } from "../evaluation/score.ts";
import { unmatchedFeatures } from "../evaluation/target-scores.ts";
import type { Cell } from "./cells.ts";
import { countBars } from "./charts.ts";
import { contextsOf } from "./contexts.ts";
import { type MatrixCell, matrixOf } from "./matrix.ts";
import { counted, type Section, shareOf } from "./report.ts";

/** The largest tagset whose matrix a terminal shows unasked. */
const TERMINAL_MATRIX_TAGS = 17;

/** An error with the tagger that made it, or the column that it is in. */
type GroupedError = TaggingError & { group: string };

/** Lists `errors`, which may be the first of a larger `total`. Their groups get a column if it has a heading. */
export function errorTable(
  errors: GroupedError[],
  total: number,
  groupHeading?: string,
): Omit<Section, "id" | "title"> {
  const contexts = contextsOf(errors);
  const ofFeatures = ({ group }: GroupedError): boolean => group === "FEATS";
  const hasFeatures = errors.some(ofFeatures);
  const columns: [heading: string | false | undefined, cell: (error: GroupedError, index: number) => Cell][] =
    [
      ["Sentence", ({ sentence }) => sentence],
      ["Token", ({ token }) => token],
      ["Word", ({ word }) => word],
      [groupHeading, ({ group }) => group],
      ["Gold", ({ gold }) => gold],
      ["Predicted", ({ predicted }) => predicted],
      ["Known", ({ known }) => (known === null ? "" : known ? "yes" : "no")],
      ["Context", (_, index) => contexts[index]],
      [
        hasFeatures && "Missed",
        (error) => (ofFeatures(error) ? unmatchedFeatures(error.gold, error.predicted) : ""),
      ],
      [
        hasFeatures && "Wrongly given",
        (error) => (ofFeatures(error) ? unmatchedFeatures(error.predicted, error.gold) : ""),
      ],
    ];
  const shown = columns.filter(([heading]) => heading);
  return {
    columns: shown.map(([heading]) => String(heading)),
    rows: errors.map((error, index) => shown.map(([, cell]) => cell(error, index))),
    names: [2],
    part: errors.length < total ? `first ${errors.length} of ${counted(total, "row")}` : undefined,
    ranked: true,
  };
}

export function matrixSections({ tags, confusions }: Evaluation): Section[] {
  if (confusions.length === 0) return [];
  const counts = confusions.map(({ gold, predicted, count }): MatrixCell<number> => [gold, predicted, count]);
  const shares = confusions.map(
    ({ gold, predicted, share }): MatrixCell => [gold, predicted, shareOf(share)],
  );
  const diagonal = tags.map(({ tag, truePositives }): MatrixCell => [tag, tag, truePositives]);
  const names = tags.map(({ tag }) => tag);
  return [
    {
      id: "confusion-matrix",
      title: "Confusion matrix",
      ...matrixOf(names, "errors", counts, [...diagonal, ...counts]),
      detail: tags.length > TERMINAL_MATRIX_TAGS,
    },
    {
      id: "confusion-shares",
      title: "Confusion matrix, as % of all errors",
      ...matrixOf(names, "errors", counts, shares),
    },
  ];
}

/** `noun` is what the first target's values are called. */
export function errorsPerTagSection({ tags, tokens, correct }: Evaluation, noun: string): Section {
  const rows = tags
    .filter(({ falseNegatives }) => falseNegatives > 0)
    .sort((first, second) => second.falseNegatives - first.falseNegatives)
    .map(({ tag, falseNegatives: own, support }) => [
      tag,
      own,
      shareOf(own / support),
      shareOf(own / (tokens - correct)),
    ]);
  return {
    id: "errors-per-tag",
    title: `Errors per ${noun}`,
    columns: [`Gold ${noun}`, "Errors", "Of its tokens %", "Of all errors %"],
    rows,
    links: [{ column: 1, to: "errors", where: { Gold: 0 } }],
    ranked: true,
    chart: countBars("Errors", rows),
  };
}

export function errorSections(
  { confusions, errors, tokens, correct }: Evaluation,
  target: string,
): Section[] {
  const grouped = errors.map((error) => ({ ...error, group: target }));
  return [
    {
      id: "confusions",
      title: "Confusions",
      columns: ["Gold", "Predicted", "Count", "Of all errors %"],
      rows: confusions.map(({ gold, predicted, count, share }) => [gold, predicted, count, shareOf(share)]),
      names: [0, 1],
      links: [{ column: 2, to: "errors", where: { Gold: 0, Predicted: 1 } }],
      ranked: true,
    },
    { id: "errors", title: "Errors", ...errorTable(grouped, tokens - correct) },
  ];
}

export function furtherErrorSections({ further }: Evaluation): Section[] {
  const confusions = further
    .flatMap(({ name, confusions }) => confusions.map((confusion) => ({ name, ...confusion })))
    .sort((first, second) => second.count - first.count);
  const errors = further.flatMap(({ name, errors }) => errors.map((error) => ({ ...error, group: name })));
  return [
    {
      id: "column-confusions",
      title: "Confusions in the other columns",
      columns: ["Column", "Gold", "Predicted", "Count"],
      rows: confusions.map(({ name, gold, predicted, count }) => [name, gold, predicted, count]),
      names: [1, 2],
      links: [{ column: 3, to: "column-errors", where: { Column: 0, Gold: 1, Predicted: 2 } }],
      ranked: true,
      detail: true,
    },
    {
      id: "column-errors",
      title: "Errors in the other columns",
      ...errorTable(
        errors,
        sumOf(confusions, ({ count }) => count),
        "Column",
      ),
      detail: true,
    },
  ];
}
