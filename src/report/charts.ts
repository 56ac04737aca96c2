/** Charts as plain data, which the page draws. */
import { type Cell, printable, textOf } from "./cells.ts";

export interface Series<Point> {
  name: string;
  /** Its place in the palette. A tagger has the same in every chart. */
  colour: number;
  points: Point[];
}

export interface Axis {
  title: string;
  logarithmic?: boolean;
}

export interface Bars {
  kind: "bars";
  x: Axis;
  /** [group of bars] → the lines of its label. */
  labels: string[][];
  series: Series<number>[];
  /** How many groups there would be, were none left out. */
  total: number;
}

export interface Lines {
  kind: "lines";
  x: Axis;
  y: Axis;
  series: Series<{ x: number; y: number }>[];
}

export type Chart = Bars | Lines;

/** No chart has room for more groups than this. The page shows as many of them as fit. */
const MOST_GROUPS = 40;

/** Bars in groups, the most important first. */
export function barsOf(title: string, labels: string[][], series: Series<number>[]): Bars {
  return {
    kind: "bars",
    x: { title },
    labels: labels.slice(0, MOST_GROUPS).map((lines) => lines.map(printable)),
    series: series.map((each) => ({ ...each, points: each.points.slice(0, MOST_GROUPS) })),
    total: labels.length,
  };
}

/** Bars for rows that start with a name and a count. */
export function countBars(title: string, rows: Cell[][]): Bars {
  const labels = rows.map(([name]) => [textOf(name)]);
  return barsOf(title, labels, [{ name: title, colour: 0, points: rows.map(([, count]) => Number(count)) }]);
}
