import type { TextEvaluation } from "../evaluation/raw-text.ts";
import { percent, type Report } from "./report.ts";

export function rawTextReport({ counts }: TextEvaluation, title: string): Report {
  const rows = counts.map(({ name, gold, found, right, precision, recall, f1 }) => [
    name,
    gold,
    found,
    right,
    ...[precision, recall, f1].map(percent),
  ]);
  const columns = ["Of", "Gold", "Found", "Right", "Precision %", "Recall %", "F1 %"];
  return {
    title,
    lines: ["Words are aligned, and columns compared, as in the CoNLL 2018 shared task."],
    sections: [{ id: "raw-text", title: "From raw text", columns, rows }],
  };
}
