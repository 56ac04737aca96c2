/** Charts as Chart.js configurations: plain data, drawn by the page. */
import type { ChartConfiguration } from "chart.js";
import type { Axis, Chart } from "./report.ts";

/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999"];
/** A line of more points than this is drawn without markers. */
const MOST_MARKERS = 40;

function scaleOf({ title, logarithmic }: Axis): object {
  return {
    type: logarithmic ? "logarithmic" : "linear",
    title: { display: true, text: title },
    ticks: { maxRotation: 0, autoSkipPadding: 12 },
  };
}

function styleOf(name: string, index: number): object {
  const colour = COLOURS[index % COLOURS.length];
  return { label: name, backgroundColor: colour, borderColor: colour };
}

/** In CSS pixels. Bars lie flat, so that their labels can be read on a narrow screen. */
export function heightOf(chart: Chart): number {
  return chart.kind === "lines" ? 380 : 90 + chart.labels.length * (10 + 11 * chart.series.length);
}

export function configurationOf(chart: Chart): ChartConfiguration {
  const options = {
    animation: false as const,
    maintainAspectRatio: false,
    plugins: { legend: { display: chart.series.length > 1 } },
  };
  if (chart.kind === "bars") {
    const datasets = chart.series.map(({ name, values }, index) => ({
      ...styleOf(name, index),
      data: values,
    }));
    return {
      type: "bar",
      data: { labels: chart.labels, datasets },
      options: {
        ...options,
        indexAxis: "y",
        scales: { x: scaleOf(chart.axis), y: { ticks: { autoSkip: false } } },
      },
    };
  }
  const datasets = chart.series.map(({ name, points }, index) => ({
    ...styleOf(name, index),
    data: points,
    borderWidth: 2,
    pointRadius: points.length > MOST_MARKERS ? 0 : 3,
  }));
  return {
    type: "line",
    data: { datasets },
    options: { ...options, scales: { x: scaleOf(chart.x), y: scaleOf(chart.y) } },
  };
}
