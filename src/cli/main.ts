#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { TagloomError, UsageError } from "../errors.ts";
import { writeStandardOutput } from "../node/write-file.ts";

const COMMANDS = new Map<string, () => Promise<{ command: Command }>>([
  ["tag", () => import("./tag.ts")],
  ["train", () => import("./train.ts")],
  ["eval", () => import("./eval.ts")],
  ["compare", () => import("./compare.ts")],
  ["stats", () => import("./stats.ts")],
  ["review", () => import("./review.ts")],
  ["convert", () => import("./convert.ts")],
  ["analyze", () => import("./analyze.ts")],
  ["inspect", () => import("./inspect.ts")],
  ["export", () => import("./export.ts")],
  ["bench", () => import("./bench.ts")],
  ["crf_learn", () => import("./crf-learn.ts")],
  ["crf_test", () => import("./crf-test.ts")],
]);

const BAD_INPUT = 1;
const BAD_USAGE = 2;

function exitStatusOf(error: unknown): number {
  // Commander has already printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_USAGE;
  const isSystemError = error instanceof Error && "syscall" in error;
  if (!(error instanceof TagloomError) && !isSystemError) throw error;
  process.stderr.write(`tagloom: ${error.message}\n`);
  return error instanceof UsageError ? BAD_USAGE : BAD_INPUT;
}

// A reader such as `head` that has seen enough is no failure, and no reason to leave a model unsaved.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") process.exit(exitStatusOf(error));
});

const program = new Command("tagloom")
  .description("Train and run sequence taggers. Results go to standard output, notices to standard error.")
  .version(manifest.version)
  .enablePositionalOptions()
  .configureOutput({ writeOut: writeStandardOutput })
  .exitOverride();

try {
  // Loading only the command that is asked for keeps start-up short.
  const named = COMMANDS.get(process.argv[2]);
  for (const load of named ? [named] : COMMANDS.values())
    program.addCommand((await load()).command.configureOutput(program.configureOutput()).exitOverride());
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitStatusOf(error);
}
