/**
 * Measures every table of the docs, the most important first, and draws the chart. It goes on after a failure.
 * Usage: npx tsx bench/all.ts [NAME...]
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { printTable } from "./support/tables.ts";

/** Each name with its script and arguments. These need the machine to themselves. */
const TIMED = {
  crfsuite: "crfsuite.ts",
  prose: "prose.ts threads probabilities wink",
  taggers: "matrix/taggers.ts",
  crfpp: "crfpp.ts tagging",
  udpipe: "treebanks.ts udpipe",
  chart: "chart.ts",
  features: "matrix/features.ts",
  scale: "scale.ts documents folders pipe training",
  playground: "playground.ts",
};
/** These measure no time, so two run at once. */
const UNTIMED = {
  accuracy: "accuracy.ts",
  treebanks: "treebanks.ts accuracy segmentation rule-tokens",
  papers: "papers.ts",
  "word-knowledge": "word-knowledge.ts",
};
/** These run only when named. */
const OPTIONAL = {
  "crfpp-training": "crfpp.ts training",
  release: "prose.ts release",
  export: "crfpp.ts export",
  models: "scale.ts models",
  kernels: "kernels.ts",
};
const SCRIPTS: Record<string, string> = { ...TIMED, ...UNTIMED, ...OPTIONAL };

const rows: string[][] = [];

async function runInTurn(queue: string[]): Promise<void> {
  for (let name = queue.shift(); name; name = queue.shift()) {
    console.log(`## ${name}\n`);
    const [script, ...args] = SCRIPTS[name].split(" ");
    const path = fileURLToPath(new URL(script, import.meta.url));
    const start = performance.now();
    const child = spawn(process.execPath, [...process.execArgv, path, ...args], { stdio: "inherit" });
    const [status] = await once(child, "exit");
    if (status !== 0) process.exitCode = 1;
    rows.push([name, ((performance.now() - start) / 60_000).toFixed(1), status === 0 ? "done" : "FAILED"]);
  }
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys({ ...TIMED, ...UNTIMED });
if (names.some((name) => !SCRIPTS[name])) throw new Error(`choose from ${Object.keys(SCRIPTS).join(", ")}`);
await runInTurn(names.filter((name) => !(name in UNTIMED)));
const untimed = names.filter((name) => name in UNTIMED);
await Promise.all([runInTurn(untimed), runInTurn(untimed)]);
rows.push(["All", (performance.now() / 60_000).toFixed(1), ""]);
printTable(["Name", "Minutes", "Result"], rows);
