/** A report as one page that holds everything it needs. Without its script it still shows each table's first rows. */
import { script, scriptHash, style } from "../generated/report-page.ts";
import { withPart } from "./cells.ts";
import type { Report, Section } from "./report.ts";
import { asHtml, describeShown, ROWS_AT_ONCE, TableHtml } from "./table-html.ts";

/** Forbids every request and every other script, whatever the page might come to hold. */
const POLICY = `default-src 'none'; style-src 'unsafe-inline'; script-src ${scriptHash}; img-src data:`;

function renderSection(section: Section): string {
  const { id, title, part, note, rows } = section;
  const first = [...rows.slice(0, ROWS_AT_ONCE).keys()];
  return `<section id="${id}"><h2>${asHtml(withPart(title, part))}</h2>
${note ? `<p class="note">${asHtml(note)}</p>` : ""}
<div class="tools"><span role="status">${describeShown(first.length, rows.length, rows.length)}</span></div>
<div class="body"><div class="frame" tabindex="0" role="group" aria-label="${asHtml(title)}">${new TableHtml(section).table(first)}</div></div>
</section>`;
}

function renderNotices(notices: string[]): string {
  if (notices.length === 0) return "";
  const items = notices.map((notice) => `<li>${asHtml(notice)}</li>`);
  return `<ul class="notices" tabindex="0" aria-label="Notices">${items.join("")}</ul>`;
}

/** `notices` are what the command said as it worked. */
export function renderHtml({ title, lines, sections }: Report, notices: string[]): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<link rel="icon" href="data:,">
<title>${asHtml(title)}</title>
<style>${style}</style>
</head>
<body>
<header>
<h1>${asHtml(title)}</h1>
${lines.map((line) => `<p>${asHtml(line)}</p>`).join("\n")}
${renderNotices(notices)}
<nav>${sections.map((section) => `<a href="#${section.id}">${asHtml(section.title)}</a>`).join("")}</nav>
</header>
<main>
${sections.map(renderSection).join("\n")}
</main>
<script type="application/json" id="sections">${JSON.stringify(sections).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</body>
</html>
`;
}
