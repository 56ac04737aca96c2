import {
  BarController,
  BarElement,
  Chart as Canvas,
  CategoryScale,
  type ChartConfiguration,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  LogarithmicScale,
  type Plugin,
  PointElement,
  Title,
  Tooltip,
} from "chart.js";
import { withPart } from "../cells.ts";
import type { Axis, Bars, Chart, Lines, Series } from "../charts.ts";
import { wrap } from "../wrap.ts";
import { create } from "./dom.ts";

Canvas.register(BarController, BarElement, LineController, LineElement, PointElement);
Canvas.register(CategoryScale, LinearScale, LogarithmicScale, Legend, Title, Tooltip);

/** Okabe and Ito's colours, which colour-blind readers can tell apart, then some of Tol's. All show on light and dark. */
const COLOURS = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#999999",
  "#aa4499",
  "#999933",
  "#8866dd",
  "#cc3355",
  "#996644",
];
/** More markers on a line than this cannot be read. */
const MOST_MARKERS = 40;
const MOST_LABEL_LINES = 6;
/** These are in CSS pixels. The frame is what a chart needs for its title, legend and axis. */
const FONT_SIZE = 12;
const LINE_HEIGHT = 15;
const BAR_HEIGHT = 13;
const GAP = 5;
const FRAME_HEIGHT = 130;
const LINES_HEIGHT = 400;
/** A chart must fit one printed page. */
const MOST_HEIGHT = 860;

type Measure = (text: string) => number;

interface Drawing {
  height: number;
  part?: string;
  configuration: ChartConfiguration;
}

function scaleOf({ title, logarithmic }: Axis): object {
  const type = logarithmic ? "logarithmic" : "linear";
  return { type, title: { display: true, text: title }, ticks: { maxRotation: 0, autoSkipPadding: 12 } };
}

function datasetOf<Point>({ name, colour, points }: Series<Point>): { data: Point[] } {
  const shade = COLOURS[colour % COLOURS.length];
  const style = { label: name, backgroundColor: shade, borderColor: shade };
  return { ...style, data: points };
}

/** Bars lie flat. Chart.js gives their labels at most half the width and cuts off the rest, so they are wrapped to less. */
function drawingOfBars({ x, labels, series, total }: Bars, width: number, measure: Measure): Drawing {
  const shown: string[][] = [];
  let step = BAR_HEIGHT * series.length + GAP;
  for (const label of labels) {
    const all = label.flatMap((line) => wrap(line, width / 2 - 2 * FONT_SIZE, measure));
    const lines = all.length > MOST_LABEL_LINES ? [...all.slice(0, MOST_LABEL_LINES - 1), "…"] : all;
    const needed = Math.max(step, LINE_HEIGHT * lines.length + GAP);
    if (FRAME_HEIGHT + (shown.length + 1) * needed > MOST_HEIGHT) break;
    shown.push(lines);
    step = needed;
  }
  const datasets = series.map((each) => datasetOf({ ...each, points: each.points.slice(0, shown.length) }));
  return {
    height: FRAME_HEIGHT + shown.length * step,
    part: shown.length < total ? `the first ${shown.length} of ${total.toLocaleString("en")}` : undefined,
    configuration: {
      type: "bar",
      data: { labels: shown, datasets },
      options: {
        indexAxis: "y",
        datasets: { bar: { maxBarThickness: 2 * BAR_HEIGHT } },
        scales: { x: scaleOf(x), y: { ticks: { autoSkip: false }, grid: { display: false } } },
      },
    },
  };
}

function drawingOfLines({ x, y, series }: Lines): Drawing {
  const datasets = series.map((each) => ({
    ...datasetOf(each),
    borderWidth: 2,
    pointRadius: each.points.length > MOST_MARKERS ? 0 : 3,
  }));
  const options = { scales: { x: scaleOf(x), y: scaleOf(y) } };
  return { height: LINES_HEIGHT, configuration: { type: "line", data: { datasets }, options } };
}

/** A saved image needs a ground of its own. */
function groundOf(colour: string): Plugin {
  return {
    id: "ground",
    beforeDraw({ ctx, width, height }) {
      ctx.fillStyle = colour;
      ctx.fillRect(0, 0, width, height);
    },
  };
}

/** A chart that is drawn afresh for each width and colour scheme. Its title is in the image, and so is saved with it. */
export class ChartView {
  readonly #chart: Chart;
  readonly #title: string;
  readonly #box = create("div", { className: "chart" });
  readonly #canvas = create("canvas", { role: "img" });
  #drawn?: Canvas;
  #paperWidth?: number;

  constructor(chart: Chart, title: string, parent: HTMLElement) {
    this.#chart = chart;
    this.#title = title;
    this.#box.append(this.#canvas);
    parent.append(this.#box);
    this.draw();
    // Drawing changes the box's height, which an observer may not do itself.
    new ResizeObserver(() =>
      requestAnimationFrame(() => {
        if (this.#width() !== this.#drawn?.width) this.draw();
      }),
    ).observe(this.#box);
  }

  /** Draws it for paper of this width or, without one, for the screen. */
  fitTo(paperWidth: number | undefined): void {
    this.#paperWidth = paperWidth;
    this.draw();
  }

  draw(): void {
    this.#drawn?.destroy();
    const { color, backgroundColor, fontFamily } = getComputedStyle(document.body);
    Object.assign(Canvas.defaults, { color, borderColor: "#8884", animation: false, responsive: false });
    Object.assign(Canvas.defaults.font, { family: fontFamily, size: FONT_SIZE });
    const context = this.#canvas.getContext("2d") as CanvasRenderingContext2D;
    context.font = `${FONT_SIZE}px ${fontFamily}`;
    const measure: Measure = (text) => context.measureText(text).width;
    const [chart, width] = [this.#chart, this.#width()];
    const { height, part, configuration } =
      chart.kind === "bars" ? drawingOfBars(chart, width, measure) : drawingOfLines(chart);
    const title = withPart(this.#title, part);
    const plugins = {
      title: { display: true, text: wrap(title, width, measure), font: { weight: "normal" as const } },
      legend: { display: chart.series.length > 1, labels: { boxWidth: FONT_SIZE } },
    };
    Object.assign(this.#canvas, { width, height, ariaLabel: title });
    this.#drawn = new Canvas(context, {
      ...configuration,
      options: { ...configuration.options, plugins, devicePixelRatio: Math.max(2, devicePixelRatio) },
      plugins: [groundOf(backgroundColor)],
    });
  }

  #width(): number {
    return this.#paperWidth ?? this.#box.clientWidth;
  }
}
