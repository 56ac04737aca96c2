/** What the benchmark scripts share: where things are, how to time them, and how to print the results. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

export const CLI = fileURLToPath(new URL("../../dist/node/cli.js", import.meta.url));

/** A path inside the corpora that TAGLOOM_DATA names. */
export function corpusPath(...parts: string[]): string {
  if (!process.env.TAGLOOM_DATA) throw new Error("set TAGLOOM_DATA to the folder that holds corpora/");
  return join(process.env.TAGLOOM_DATA, "corpora", ...parts);
}

/** A folder that is removed when the script ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "tagloom-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function median(values: readonly number[]): number {
  return values.toSorted((first, second) => first - second)[values.length >> 1];
}

/**
 * The work's result and its processor time in seconds, which a busy machine disturbs less than wall time. That time
 * counts every thread, so earlier work's garbage is collected first.
 */
export async function processorTime<Result>(work: () => Result): Promise<[Awaited<Result>, number]> {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  await setTimeout(100);
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  return [result, (user + system) / 1e6];
}

/** Runs a program to its end, and gives its wall time and, unless it is discarded, its output. */
export function runProgram(
  program: string,
  args: string[],
  { input = "", discard = false } = {},
): { seconds: number; stdout: string } {
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    stdio: ["pipe", discard ? "ignore" : "pipe", "pipe"],
  });
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${error ?? stderr}`);
  return { seconds: (performance.now() - start) / 1000, stdout };
}

export function runTagloom(
  args: string[],
  options?: Parameters<typeof runProgram>[2],
): ReturnType<typeof runProgram> {
  return runProgram(process.execPath, [CLI, ...args], options);
}

/** Runs a script in bench/rivals with the Python that TAGLOOM_PYTHON names, and parses the JSON it prints. */
export function runRival<Result>(script: string, ...args: string[]): Result {
  const path = fileURLToPath(new URL(`../rivals/${script}`, import.meta.url));
  return JSON.parse(runProgram(process.env.TAGLOOM_PYTHON ?? "python3", [path, ...args]).stdout);
}

/** A Markdown table whose first column is text and whose others are figures. */
export function markdownTable(
  columns: readonly string[],
  rows: readonly (readonly (string | number)[])[],
): string {
  const rule = columns.map((_, column) => (column === 0 ? "---" : "--:"));
  return [columns, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** Prints a table, and puts it between `<!-- NAME -->` and `<!-- end -->` in a page of docs/. */
export function fillPlace(page: string, name: string, table: string): void {
  const path = new URL(`../../docs/${page}`, import.meta.url);
  const text = readFileSync(path, "utf8");
  const place = new RegExp(`(?<=<!-- ${name} -->\n).*?(?=<!-- end -->)`, "s");
  if (!place.test(text)) throw new Error(`${page} has no place for ${name}`);
  writeFileSync(
    path,
    text.replace(place, () => `${table}\n`),
  );
  console.log(`${table}\n`);
}

export const millions = (rate: number): string => `${(rate / 1e6).toFixed(2)} M`;
export const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;
export const times = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 1 : 0)}x`;
