/** A report as one page that holds everything it needs. */
import chartLibrary from "../generated/chart-library.ts";
import { formatTable, printable } from "./cells.ts";
import { renderCsv } from "./csv.ts";
import { renderLatex } from "./latex.ts";
import { counted, type Report, type Section } from "./report.ts";

/** The page and its LaTeX hold this many rows of a table. Its CSV holds them all. */
const MOST_ROWS = 500;
/** A longer table scrolls within its own frame. */
const UNFRAMED_ROWS = 40;

const STYLE = `
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2126; max-width: 72rem; margin: 0 auto; padding: 1rem; }
h1 { font-size: 1.5rem; } h2 { font-size: 1.15rem; margin: 2.5rem 0 0.25rem; }
h1, h2, p, a { overflow-wrap: anywhere; } p { margin: 0.25rem 0; } a { color: #005a8f; }
nav { display: flex; flex-wrap: wrap; gap: 0.25rem 1.25rem; margin-top: 1rem; font-size: 0.9rem; }
.note { color: #535d66; font-size: 0.9rem; }
.body { display: flex; flex-wrap: wrap; gap: 1rem 2rem; align-items: flex-start; margin-top: 0.5rem; }
.chart { position: relative; flex: 1 1 26rem; min-width: 0; }
.table { overflow: auto; max-width: 100%; border: 1px solid #d5dbe0; }
.long { max-height: min(85vh, 42rem); }
table { border-spacing: 0; font-size: 0.875rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.2rem 0.6rem; text-align: left; white-space: pre; border-bottom: 1px solid #e9edf0; unicode-bidi: plaintext; }
thead th { position: sticky; top: 0; z-index: 1; background: #f1f4f6; vertical-align: bottom; }
.number { text-align: right; }
.heat table { font-size: 0.75rem; }
.heat th, .heat td { padding: 0.1rem 0.3rem; border-right: 1px solid #e9edf0; }
.heat td { text-align: center; } .heat thead th { text-align: center; }
.heat thead th + th span { writing-mode: vertical-rl; rotate: 180deg; }
.heat tbody th { position: sticky; left: 0; background: #f1f4f6; }
.heat thead th:first-child { left: 0; z-index: 2; }
@media print { .long { max-height: none; } nav { display: none; } }
`;

const DRAW = `
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
for (const canvas of document.querySelectorAll("canvas")) new Chart(canvas, JSON.parse(canvas.dataset.chart));
`;

/** Forbids every request, whatever the page might come to hold. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

function prose(text: string): string {
  return escapeHtml(printable(text));
}

/** The style of a matrix's cell, by its row and column. The square root keeps small counts visible beside large ones. */
function shadesOf({ rows }: Section): (row: number, column: number) => string {
  const offDiagonal = rows.flatMap((cells, row) => cells.slice(1).toSpliced(row, 1));
  const largest = Math.max(...offDiagonal.map((cell) => Math.abs(Number(cell))));
  return (row, column) => {
    const value = rows[row][column];
    if (column === row + 1) return ' style="background:#e9edf0"';
    if (typeof value !== "number") return "";
    const strength = (0.8 * Math.sqrt(Math.abs(value) / largest)).toFixed(2);
    return ` style="background:rgb(${value > 0 ? "240 100 30" : "40 150 230"}/${strength})"`;
  };
}

function renderTable(section: Section): string {
  const { columns, rows, numeric } = formatTable(section);
  const shades = section.heat ? shadesOf(section) : undefined;
  const alignments = numeric.map((isNumber) => (isNumber && !shades ? ' class="number"' : ""));
  const head = columns.map(
    (text, column) => `<th${alignments[column]}><span>${escapeHtml(text)}</span></th>`,
  );
  const body = rows.map((row, index) => {
    const cells = row.map((text, column) => {
      const element = shades && column === 0 ? "th" : "td";
      return `<${element}${shades?.(index, column) ?? alignments[column]}>${escapeHtml(text)}</${element}>`;
    });
    return `<tr>${cells.join("")}</tr>\n`;
  });
  return `<div class="table${shades ? " heat" : ""}${rows.length > UNFRAMED_ROWS ? " long" : ""}" tabindex="0"><table>
<thead><tr>${head.join("")}</tr></thead>
<tbody>${body.join("")}</tbody></table></div>`;
}

function renderChart({ chart, title }: Section): string {
  if (!chart) return "";
  const configuration = escapeHtml(JSON.stringify(chart.configuration));
  return `<div class="chart" style="height:${chart.height}px"><canvas role="img" aria-label="${prose(title)}" data-chart="${configuration}"></canvas></div>`;
}

function download(name: string, file: string, type: string, text: string): string {
  const bytes = Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte));
  return `<a download="${file}" href="data:${type};charset=utf-8;base64,${btoa(bytes.join(""))}">${name}</a>`;
}

function renderSection(section: Section): string {
  const { id, title, note, rows } = section;
  const shown = { ...section, rows: rows.slice(0, MOST_ROWS) };
  const notes = note ? [note] : [];
  if (rows.length > UNFRAMED_ROWS) notes.push(`It has ${counted(rows.length, "row")}.`);
  if (rows.length > MOST_ROWS) notes.push(`The first ${MOST_ROWS} are here, and all are in the CSV.`);
  const csv = download("CSV", `${id}.csv`, "text/csv", renderCsv(section));
  const latex = download("LaTeX", `${id}.tex`, "application/x-tex", renderLatex(shown));
  return `<section id="${id}"><h2>${prose(title)}</h2>
<p class="note">${prose(notes.join(" "))} Save as ${csv} or ${latex}.</p>
<div class="body">${renderTable(shown)}${renderChart(section)}</div></section>`;
}

export function renderHtml({ title, lines, sections }: Report): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<link rel="icon" href="data:,">
<title>${prose(title)}</title>
<style>${STYLE}</style>
</head>
<body>
<h1>${prose(title)}</h1>
${lines.map((line) => `<p>${prose(line)}</p>`).join("\n")}
<nav>${sections.map((section) => `<a href="#${section.id}">${prose(section.title)}</a>`).join("")}</nav>
${sections.map(renderSection).join("\n")}
<script>${chartLibrary}</script>
<script>${DRAW}</script>
</body>
</html>
`;
}
