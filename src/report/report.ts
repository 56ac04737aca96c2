/** A command's results as a list of tables, before they are set for a terminal or a page. */
import type { Overlap } from "../evaluation/splits.ts";
import type { Table } from "../table.ts";
import type { Chart } from "./charts.ts";

/** The tables that each kind of report may have. Their files' names must be known before the work starts. */
export const TABLE_IDS = {
  statistics: ["counts", "tags", "words", "zipf", "frequencies", "suspect-tags", "inconsistencies"],
  evaluation: [
    "accuracy",
    "columns",
    "features",
    "column-confusions",
    "averages",
    "entities",
    "tags",
    "errors-per-tag",
    "confusion-matrix",
    "confusion-shares",
    "confusions",
    "errors",
  ],
  comparison: [
    "accuracy",
    "learning-curves",
    "tags",
    "confusion-changes",
    "change-matrix",
    "significance",
    "costs",
    "folds",
  ],
} as const;

export interface Section extends Table {
  /** Names its files and its place in the page. */
  id: (typeof TABLE_IDS)[keyof typeof TABLE_IDS][number];
  note?: string;
  chart?: Chart;
  /** Whether it is a matrix of tags, whose cells off the diagonal a page shades by their size. */
  heat?: boolean;
  /** Whether the rows are in order of interest, so that a terminal may show only the first. */
  ranked?: boolean;
  /** Whether a terminal shows it only on request. */
  detail?: boolean;
}

export interface Report {
  title: string;
  /** What was measured, and anything that qualifies the figures. */
  lines: string[];
  sections: Section[];
}

export function round(value: number, decimals: number): number {
  // Adding 0 turns -0 into 0.
  return Number(value.toFixed(decimals)) + 0;
}

/** A fraction as a percentage for a table, or an empty cell if there is none. */
export function percent(fraction: number | null): number | "" {
  return fraction === null ? "" : round(100 * fraction, 2);
}

/** "1 token", "1,200 tokens". */
export function counted(count: number, noun: string): string {
  // Not toLocaleString, whose first call would add its loading time to every training run.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;
}

const OVERLAPS_NAMED = 10;

export function describeOverlap({ sentences, tokens, numbers }: Overlap, role: string): string {
  const named = numbers.slice(0, OVERLAPS_NAMED).join(", ") + (sentences > OVERLAPS_NAMED ? ", ..." : "");
  return `The training data also holds ${counted(sentences, `${role} sentence`)} (${counted(tokens, "token")}), which flatters the accuracy: ${named}.`;
}
