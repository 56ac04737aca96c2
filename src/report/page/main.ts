/** The script of a report's page. It adds charts, sorting, filters, links and saving to the tables that are there. */
import type { Section } from "../report.ts";
import { ChartView } from "./chart-view.ts";
import { find } from "./dom.ts";
import { TableView } from "./table-view.ts";

/** What A4 and Letter paper hold between their margins, in CSS pixels. */
const PAPER_WIDTH = 680;

const sections: Section[] = JSON.parse(find(document, "#sections").textContent);
const tables = new Map<string, TableView>();
const charts: ChartView[] = [];
for (const section of sections) {
  const root = find(document, `#${section.id}`);
  tables.set(section.id, new TableView(section, root, (to, where) => tables.get(to)?.showOnly(where)));
  if (section.chart) charts.push(new ChartView(section.chart, section.title, find(root, ".body")));
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  for (const chart of charts) chart.draw();
});
addEventListener("beforeprint", () => {
  document.documentElement.classList.add("printing");
  for (const table of tables.values()) table.prepareForPaper(PAPER_WIDTH);
  for (const chart of charts) chart.fitTo(PAPER_WIDTH);
});
addEventListener("afterprint", () => {
  document.documentElement.classList.remove("printing");
  for (const copy of document.querySelectorAll(".paper")) copy.remove();
  for (const chart of charts) chart.fitTo(undefined);
});
