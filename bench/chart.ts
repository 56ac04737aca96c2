/**
 * Draws docs/images/speed.svg from the ratios in the docs' tables. A table that is still empty gets no bars.
 * Usage: npx tsx bench/chart.ts
 */
import { writeFileSync } from "node:fs";
import { readPlace } from "./support/tables.ts";

/** A bar's labels, and its figure's place, row and column. The row is the first that has all of those cells. */
type Bar = [rival: string, task: string, place: string, cells: string[], column?: string];

const PANELS: Record<string, Bar[]> = {
  Training: [
    ["CRF++", "CRF for chunks", "crfpp-training", ["Training, s"]],
    ["CRFsuite", "CRF for parts of speech", "crfsuite", ["Parts of speech", "Training, s"]],
    ["CRFsuite", "CRF for chunks", "crfsuite", ["Chunks", "Training, s"]],
    ["UDPipe 1", "tags, features and lemmas", "udpipe", ["Training, s"]],
    ["NLTK", "Brill's rules", "ratios-large", ["`brill`"], "Training"],
  ],
  Tagging: [
    ["CRF++", "CRF for chunks", "crfpp-tagging", ["Tagging 20 copies of it, s"]],
    ["CRFsuite", "CRF for parts of speech", "crfsuite", ["Parts of speech", "Tagging, M tokens/s"]],
    ["CRFsuite", "CRF for chunks", "crfsuite", ["Chunks", "Tagging, M tokens/s"]],
    ["UDPipe 1", "tags, features and lemmas", "udpipe", ["Tagging, thousand words/s"]],
    ["NLTK", "Brill's rules", "ratios-large", ["`brill`"], "First pass"],
    ["NLTK", "trigram HMM", "ratios-large", ["`hmm`"], "First pass"],
    ["wink-nlp", "raw English text", "wink", ["1,000,000"]],
  ],
};
const [WIDTH, MARGIN, TASK_LEFT, BAR_LEFT, LONGEST_BAR, ROW] = [720, 20, 100, 290, 370, 24];

function ratioOf([, , place, cells, column = "Times as fast"]: Bar): string {
  const row = readPlace(place).find((each) => cells.every((cell) => Object.values(each).includes(cell)));
  if (!row?.[column]) throw new Error(`the table ${place} has no figure for ${cells.join(", ")}`);
  return row[column];
}

function isMeasured([, , place]: Bar): boolean {
  return readPlace(place).length > 0;
}

const ratios = Object.values(PANELS).flatMap((bars) =>
  bars.filter(isMeasured).map((bar) => Number.parseFloat(ratioOf(bar))),
);
const scale = LONGEST_BAR / Math.max(...ratios);
const text = (x: number, y: number, style: string, words: string): string =>
  `<text x="${x}" y="${y}" class="${style}">${words}</text>`;

let y = 34;
const shapes = [text(MARGIN, y, "title", "How many times as fast as other tools")];
for (const [panel, bars] of Object.entries(PANELS)) {
  y += 1.5 * ROW;
  shapes.push(text(MARGIN, y, "strong", panel));
  for (const bar of bars.filter(isMeasured)) {
    const length = Math.round(scale * Number.parseFloat(ratioOf(bar)));
    y += ROW;
    shapes.push(
      text(MARGIN, y, "plain", bar[0]),
      text(TASK_LEFT, y, "faint", bar[1]),
      `<rect x="${BAR_LEFT}" y="${y - 13}" width="${length}" height="16" rx="2" class="${panel}"/>`,
      text(BAR_LEFT + length + 6, y, "strong", ratioOf(bar)),
    );
  }
}
y += 1.5 * ROW;
shapes.push(
  text(
    MARGIN,
    y,
    "faint",
    "On two cores, which most rivals cannot use. The benchmarks page gives each method.",
  ),
);

// The chart has a background of its own, since a page's theme need not be the one that the system prefers.
const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" viewBox="0 0 ${WIDTH} ${y + MARGIN}" role="img">
<title>How many times as fast tagloom trains and tags as other tools</title>
<style>
  text { font: 14px system-ui, sans-serif; fill: #1f2328 }
  .title { font-size: 18px } .title, .strong { font-weight: 600 } .faint { fill: #59636e }
  .page { fill: #fff } .Training { fill: #2f7ed8 } .Tagging { fill: #d9822b }
  @media (prefers-color-scheme: dark) { text { fill: #e6edf3 } .faint { fill: #9ea7b3 } .page { fill: #0d1117 } }
</style>
<rect width="100%" height="100%" rx="8" class="page"/>
${shapes.join("\n")}
</svg>
`;
writeFileSync(new URL("../docs/images/speed.svg", import.meta.url), svg);
