import type { Command } from "commander";
import { runProgram } from "./program.ts";

const COMMANDS = new Map<string, () => Promise<{ command: Command }>>([
  ["tag", () => import("./tag.ts")],
  ["train", () => import("./train.ts")],
  ["eval", () => import("./eval.ts")],
  ["compare", () => import("./compare.ts")],
  ["stats", () => import("./stats.ts")],
  ["review", () => import("./review.ts")],
  ["playground", () => import("./playground.ts")],
  ["convert", () => import("./convert.ts")],
  ["analyze", () => import("./analyze.ts")],
  ["inspect", () => import("./inspect.ts")],
  ["export", () => import("./export.ts")],
  ["bench", () => import("./bench.ts")],
  ["crf_learn", () => import("./crf-learn.ts")],
  ["crf_test", () => import("./crf-test.ts")],
]);

// Loading only the command that is asked for keeps start-up short.
const named = COMMANDS.get(process.argv[2]);
await runProgram(
  await Promise.all((named ? [named] : [...COMMANDS.values()]).map(async (load) => (await load()).command)),
);
