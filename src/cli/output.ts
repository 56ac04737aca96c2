/** Where a command's results go, and the check that they replace nothing that it reads. */
import { existsSync, fstatSync, statSync } from "node:fs";
import { Option } from "commander";
import { InputError } from "../errors.ts";
import type { Chunks } from "../formats/streaming/options.ts";
import { filesUnder, pathOf, STANDARD_INPUT } from "../node/input-files.ts";
import {
  checkWritable,
  discardDrafts,
  isReplaced,
  isStandardOutput,
  STANDARD_OUTPUT,
  targetOf,
  writeStandardOutput,
  writeStreamAtomically,
} from "../node/write-file.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export function outputOption(more = ""): Option {
  return new Option(
    "-o, --output <file>",
    `write here, once all is done; a name ending in .gz is compressed${more}`,
  );
}

/** What a file is under any name or link. A terminal, a socket or /dev/null can be read and written at once. */
function identify(file: string | number): string | undefined {
  if (typeof file === "string" && !existsSync(file)) return targetOf(file);
  const status =
    typeof file === "string" ? statSync(file, { bigint: true }) : fstatSync(file, { bigint: true });
  return status.isCharacterDevice() || status.isSocket() ? undefined : `${status.dev}:${status.ino}`;
}

/**
 * Fails at once if an output cannot be written, is one of the inputs, or is another output too. An undefined
 * output is standard output, as in `writeOutput`. An input is a file, a folder or "-"; pass a model or a
 * language through `modelFile` or `packFile`. Inputs that are absent are left for their readers to report.
 */
export function checkOutputs(outputs: readonly (string | undefined)[], inputs: readonly unknown[]): void {
  const written = new Map<string, string>();
  for (const path of outputs.map((output) => output ?? STANDARD_OUTPUT)) {
    checkWritable(path);
    const file = isStandardOutput(path) ? "standard output" : path;
    const key = identify(isStandardOutput(path) ? 1 : path);
    if (key === undefined) continue;
    if (written.has(key))
      throw new InputError("would be written twice; give each output its own name", { file });
    written.set(key, file);
  }
  const present = inputs
    .filter((input) => typeof input === "string")
    .map(pathOf)
    .filter((input) => input === STANDARD_INPUT || existsSync(input));
  for (const input of present.flatMap(filesUnder)) {
    const file = written.get(identify(input === STANDARD_INPUT ? 0 : input) ?? "");
    if (file !== undefined)
      throw new InputError("is an input, and the output would replace it; give the output another name", {
        file,
      });
  }
}

/** Dies by the signal, once an unfinished file is removed. `exit` would wait for a read from a silent pipe. */
function leave(signal: NodeJS.Signals): void {
  discardDrafts();
  process.kill(process.pid, signal);
}

/** Writes to the file that `-o` named, or else to standard output. */
export async function writeOutput(
  path: string | undefined,
  data: Uint8Array | string | Chunks,
): Promise<void> {
  path ??= STANDARD_OUTPUT;
  if (isReplaced(path)) for (const signal of SIGNALS) process.once(signal, leave);
  try {
    await writeStreamAtomically(path, typeof data === "string" || data instanceof Uint8Array ? [data] : data);
  } finally {
    for (const signal of SIGNALS) process.off(signal, leave);
  }
}

/** Runs work that removes its own unfinished files when it is aborted, and only then dies by a signal. */
export async function untilSignal(work: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
  const controller = new AbortController();
  const abort = (signal: NodeJS.Signals): void => controller.abort(signal);
  for (const signal of SIGNALS) process.once(signal, abort);
  try {
    await work(controller.signal);
  } finally {
    for (const signal of SIGNALS) process.off(signal, abort);
    if (controller.signal.aborted) leave(controller.signal.reason);
  }
}

/** Prints a line for the user: on standard output, unless `output` has taken that. */
export function print(line: string, output?: string): void {
  if (output !== undefined && isStandardOutput(output)) console.error(line);
  else writeStandardOutput(`${line}\n`);
}
