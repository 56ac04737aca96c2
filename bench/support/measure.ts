/** Running programs and timing them. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/node/cli.js", import.meta.url));
const RUNS = Number(process.env.RUNS ?? 3);

const folder = mkdtempSync(join(tmpdir(), "tagloom-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

/** The path of a file that is removed when the script ends. It is written now if `contents` are given. */
export function scratch(name: string, contents?: string | Uint8Array): string {
  const path = join(folder, name);
  if (contents !== undefined) writeFileSync(path, contents);
  return path;
}

/** Runs the parts that the script's arguments name, or else all. */
export async function runParts(parts: Record<string, () => unknown>): Promise<void> {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) {
    if (!parts[name]) throw new Error(`choose from ${Object.keys(parts).join(", ")}`);
    await parts[name]();
  }
}

export function median(values: readonly number[]): number {
  return values.toSorted((first, second) => first - second)[values.length >> 1];
}

/** The median of each figure over RUNS runs. A first run that takes more than `longSeconds` is the only one. */
export async function medians<Figures extends Record<string, number>>(
  run: () => Figures | Promise<Figures>,
  longSeconds = Infinity,
): Promise<Figures> {
  const start = performance.now();
  const runs = [await run()];
  const count = performance.now() - start > 1000 * longSeconds ? 1 : RUNS;
  while (runs.length < count) runs.push(await run());
  const entries = Object.keys(runs[0]).map((key) => [key, median(runs.map((figures) => figures[key]))]);
  return Object.fromEntries(entries);
}

export function secondsOf(work: () => unknown): number {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

export interface Run {
  seconds: number;
  stdout: string;
}

/** Runs a program to its end, and gives its wall time and, unless it is discarded, its output. */
export function runProgram([program, ...args]: string[], { input = "", discard = false } = {}): Run {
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

export const tagloom = (...args: string[]): string[] => [process.execPath, CLI, ...args];

/** The seconds that a whole command takes, with its output discarded. */
export const timeCommand = (command: string[]): number => runProgram(command, { discard: true }).seconds;

/** Also gives the program's peak memory, from GNU time. */
export function runWithPeak(command: string[], { discard = false } = {}): Run & { megabytes: number } {
  const run = runProgram(["time", "-f", "%M", "-o", scratch("peak"), ...command], { discard });
  return { ...run, megabytes: Number(readFileSync(scratch("peak"), "utf8")) / 1024 };
}

/** Runs a script of bench/rivals, and parses the JSON that it prints. */
export function runRival<Result = Record<string, number>>(
  script: string,
  args: string[],
  python = process.env.TAGLOOM_PYTHON ?? "python3",
): Result {
  const path = fileURLToPath(new URL(`../rivals/${script}`, import.meta.url));
  return JSON.parse(runProgram([python, "-B", path, ...args]).stdout);
}
