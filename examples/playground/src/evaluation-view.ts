import type { Evaluation } from "tagloom";
import { count, element, figures, percent, table } from "./dom.ts";

const MOST_ROWS = 10;

export function drawEvaluation(evaluation: Evaluation): HTMLElement[] {
  const { tags, confusions } = evaluation;
  const tables = [
    table(
      "Commonest tags",
      ["Tag", "Tokens", "Precision", "Recall", "F1"],
      tags
        .slice(0, MOST_ROWS)
        .map(({ tag, support, precision, recall, f1 }) => [
          tag,
          count(support),
          ...[precision, recall, f1].map(percent),
        ]),
    ),
  ];
  if (confusions.length > 0) {
    const rows = confusions
      .slice(0, MOST_ROWS)
      .map((cell) => [`${cell.gold} → ${cell.predicted}`, count(cell.count)]);
    tables.push(table("Commonest mistakes", ["Right tag → given tag", "Times"], rows));
  }
  return [
    figures([
      [`accuracy on ${count(evaluation.tokens)} test tokens`, percent(evaluation.accuracy)],
      ["on known words", percent(evaluation.knownAccuracy)],
      ["on unknown words", percent(evaluation.unknownAccuracy)],
      ["of sentences wholly right", percent(evaluation.sentenceAccuracy)],
    ]),
    element("div", "tables", ...tables),
  ];
}
