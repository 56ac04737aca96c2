/** Charts as Chart.js configurations: plain data, drawn by the page. */
import type { ChartConfiguration } from "chart.js";
import type { Table } from "../table.ts";

export interface Chart {
  /** In CSS pixels. */
  height: number;
  configuration: ChartConfiguration;
}

/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999"];
/** More bars than this cannot be read, nor more markers on a line. */
const MOST_MARKS = 40;

export function axis(title: string, type: "linear" | "logarithmic" = "linear"): object {
  return { type, title: { display: true, text: title }, ticks: { maxRotation: 0, autoSkipPadding: 12 } };
}

function styleOf(label: string, index: number): object {
  const colour = COLOURS[index % COLOURS.length];
  return { label, backgroundColor: colour, borderColor: colour };
}

function optionsFor({ length }: object[]): ChartConfiguration["options"] {
  return { animation: false, maintainAspectRatio: false, plugins: { legend: { display: length > 1 } } };
}

/** Bars of a table's columns, labelled by its first. They lie flat, so that a narrow screen shows their labels. */
export function barsOf({ columns, rows }: Table, chosen: number[], title: string): Chart {
  const shown = rows.slice(0, Math.floor(MOST_MARKS / chosen.length));
  const datasets = chosen.map((column, index) => ({
    ...styleOf(columns[column], index),
    data: shown.map((row) => Number(row[column])),
  }));
  const data = { labels: shown.map((row) => String(row[0])), datasets };
  const scales = { x: axis(title), y: { ticks: { autoSkip: false } } };
  return {
    height: 90 + shown.length * (10 + 11 * chosen.length),
    configuration: { type: "bar", data, options: { ...optionsFor(datasets), indexAxis: "y", scales } },
  };
}

export type Series = [name: string, points: { x: number; y: number }[]];

export function linesOf(x: object, y: object, series: Series[]): Chart {
  const datasets = series.map(([name, data], index) => ({
    ...styleOf(name, index),
    data,
    borderWidth: 2,
    pointRadius: data.length > MOST_MARKS ? 0 : 3,
  }));
  const options = { ...optionsFor(datasets), scales: { x, y } };
  return { height: 380, configuration: { type: "line", data: { datasets }, options } };
}
