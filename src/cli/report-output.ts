/** The options that say where a report goes, and the writing of it. */
import { existsSync, mkdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Command } from "commander";
import { InputError, UsageError } from "../errors.ts";
import { displayName } from "../node/input-files.ts";
import { isReplaced, isStandardOutput, STANDARD_OUTPUT } from "../node/write-file.ts";
import { printable } from "../report/cells.ts";
import { counted, type Report } from "../report/report.ts";
import { notices } from "./corpus-input.ts";
import { jsonOption, parseCount } from "./options.ts";
import { checkOutputs, print, writeOutput } from "./output.ts";

export interface ReportFlags {
  json?: boolean;
  html?: string;
  tables?: string;
  top: number;
  full?: boolean;
}

export function addReportOptions(command: Command): Command {
  return command
    .addOption(jsonOption())
    .option("--html <file>", "also write one page with every table and chart, which works offline")
    .option("--tables <folder>", "also write every table as CSV and LaTeX")
    .option("--top <count>", "rows of a ranked table to print", parseCount, 20)
    .option("--full", "print every table and every row");
}

/** Whether a report will be wanted with all its rows. */
export function wantsEveryRow({ full, html, tables }: ReportFlags): boolean {
  return Boolean(full) || html !== undefined || tables !== undefined;
}

/** Files as a title names them: without their folders, since a report is passed on. */
export function nameFiles(paths: string[]): string {
  const names = paths.slice(0, 3).map((path) => basename(resolve(displayName(path))));
  return names.join(", ") + (paths.length > names.length ? ` and ${paths.length - names.length} more` : "");
}

/** A notice that starts with a file's path, with that file named as in a title. */
function withoutFolders(notice: string): string {
  return notice.replace(/^.+?(?=(:\d+)?: )/, (path) => (existsSync(path) ? basename(path) : path));
}

function tableFiles(folder: string, id: string): string[] {
  return [join(folder, `${id}.csv`), join(folder, `${id}.tex`)];
}

/** Fails before the work starts if a report with these tables could not be saved, or would replace something else. */
export function prepareOutputs(
  { html, tables }: ReportFlags,
  ids: readonly string[],
  inputs: unknown[],
): void {
  const outputs = html === undefined ? [] : [html];
  if (!outputs.some(isStandardOutput)) outputs.push(STANDARD_OUTPUT);
  if (tables === STANDARD_OUTPUT) throw new UsageError("--tables writes several files, so give it a folder");
  if (tables !== undefined) {
    try {
      mkdirSync(tables, { recursive: true });
    } catch {
      throw new InputError("cannot be made a folder; give --tables one that can be written", {
        file: tables,
      });
    }
    outputs.push(...ids.flatMap((id) => tableFiles(tables, id)));
  }
  checkOutputs(outputs, inputs);
  if (html === undefined || !isReplaced(html)) return;
  // In `--html a.tsv b.tsv` the page's name was forgotten.
  if (!/\.html?(\.gz)?$/i.test(html) && statSync(html, { throwIfNoEntry: false })?.size)
    throw new InputError("the report would replace this file; give --html a name that ends in .html", {
      file: html,
    });
}

async function render({ title, lines, sections }: Report, { top, full }: ReportFlags): Promise<string> {
  const { renderTables } = await import("../report/terminal.ts");
  const tables = sections
    .filter(({ detail }) => full || !detail)
    .map((section) => {
      if (full || !section.ranked || section.rows.length <= top) return section;
      const part = `first ${top} of ${counted(section.rows.length, "row")}`;
      return { ...section, part, rows: section.rows.slice(0, top) };
    });
  return `${[title, ...lines].map(printable).join("\n")}\n\n${renderTables(tables)}`;
}

async function save(report: Report, { html, tables }: ReportFlags): Promise<void> {
  if (html !== undefined) {
    const { renderHtml } = await import("../report/html.ts");
    await writeOutput(html, renderHtml(report, [...new Set(notices)].map(withoutFolders)));
  }
  if (tables === undefined) return;
  const { renderCsv } = await import("../report/csv.ts");
  const { renderLatex } = await import("../report/latex.ts");
  for (const section of report.sections) {
    const [csv, latex] = tableFiles(tables, section.id);
    await writeOutput(csv, renderCsv(section));
    await writeOutput(latex, renderLatex(section));
  }
}

/** Writes any files asked for, then prints `data` as JSON or the report as tables. */
export async function deliver(data: object, whole: Report, flags: ReportFlags): Promise<void> {
  const report = { ...whole, sections: whole.sections.filter(({ rows }) => rows.length > 0) };
  await save(report, flags);
  print(flags.json ? JSON.stringify(data) : await render(report, flags), flags.html);
}
