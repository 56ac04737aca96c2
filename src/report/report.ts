/** A command's results as a list of tables, before they are set for a terminal or a page. */
import type { Overlap } from "../evaluation/splits.ts";
import type { Bound, ReportTable } from "./cells.ts";
import type { Chart } from "./charts.ts";

/**
 * The tables that each kind of report may have. Their files' names must be known before the work starts, and no two
 * are alike, so that the commands can share a folder.
 */
export const TABLE_IDS = {
  statistics: [
    "counts",
    "tag-frequencies",
    "words",
    "zipf",
    "frequencies",
    "suspect-tags",
    "inconsistencies",
  ],
  evaluation: [
    "accuracy",
    "columns",
    "features",
    "column-confusions",
    "column-errors",
    "averages",
    "entities",
    "tags",
    "errors-per-tag",
    "confusion-matrix",
    "confusion-shares",
    "confusions",
    "errors",
    "raw-text",
  ],
  comparison: [
    "tagger-accuracy",
    "learning-curves",
    "tagger-tags",
    "tagger-errors",
    "confusion-changes",
    "change-matrix",
    "significance",
    "costs",
    "folds",
  ],
} as const;

/** Makes the cells of a column lead to some rows of another section. */
export interface Link {
  column: number;
  to: Section["id"];
  /** [heading there] → the text that it must have, or the column here that holds that text. */
  where: Record<string, string | number>;
}

export interface Section extends ReportTable {
  /** Names its files and its place in the page. */
  id: (typeof TABLE_IDS)[keyof typeof TABLE_IDS][number];
  chart?: Chart;
  /** The first is also the whole row's. */
  links?: Link[];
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

/** A part of a whole as a percentage, which is 0 only if the part is empty. */
export function shareOf(fraction: number): number | Bound {
  const rounded = round(100 * fraction, 2);
  return rounded === 0 && fraction > 0
    ? { below: 0.01, value: Number((100 * fraction).toPrecision(2)) }
    : rounded;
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
