/** Options that several commands share. */
import { InvalidArgumentError, Option } from "commander";
import { isSameName } from "../corpus/targets.ts";
import { ModelError } from "../errors.ts";
import shippedPacks from "../generated/languages.ts";
import embeddedModels from "../generated/models.ts";
import { load } from "../load.ts";
import { readError } from "../node/input-files.ts";
import { usableThreads } from "../runtime/with-threads.ts";
import type { Tagger } from "../taggers/tagger.ts";

type NumberParser = (text: string) => number;

/** Reads an option's value as a number of 0 or more that is also what `wanted` says. */
export function numberParser(wanted: string, isWanted: (value: number) => boolean): NumberParser {
  return (text) => {
    const value = Number(text);
    if (text.trim() !== "" && Number.isFinite(value) && value >= 0 && isWanted(value)) return value;
    throw new InvalidArgumentError(`Give ${wanted}.`);
  };
}

export const parseNumber = numberParser("a number, 0 or more", () => true);
export const parsePositive = numberParser("a number above 0", (value) => value > 0);
export const parseWhole = numberParser("a whole number, 0 or more", Number.isInteger);
export const parseCount = numberParser("a whole number, 1 or more", (value) => value > 0 && value % 1 === 0);

export function parseList(text: string): string[] {
  return text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

export function threadsOption(): Option {
  return new Option("--threads <count>", "threads to use")
    .argParser((text) => usableThreads(parseCount(text)))
    .default(usableThreads(), "all cores");
}

export function modelOption(): Option {
  return new Option("-m, --model <model>", "a model file, or an embedded model: en or hi").default("en");
}

export function jsonOption(): Option {
  return new Option("--json", "print the result as one JSON object");
}

/** The file behind a model's name. An embedded model has none, whatever else may be called `en`. */
export function modelFile(name?: string): string | undefined {
  return name === undefined || embeddedModels.has(name) ? undefined : name;
}

/** Likewise for `--lang`. */
export function packFile(name?: string): string | undefined {
  return name === undefined || shippedPacks.has(name.toLowerCase()) ? undefined : name;
}

/** Throws a failure to open the model that the user named, with that name in it. */
export function failModel(cause: unknown, name: string): never {
  const isAbsent = ["ENOENT", "ENOTDIR"].includes((cause as NodeJS.ErrnoException).code ?? "");
  if (isAbsent) throw new ModelError(`${name}: no such model; give a model file, or en or hi`, { cause });
  if (cause instanceof ModelError) throw new ModelError(`${name}: ${cause.message}`, { cause });
  throw readError(cause, name);
}

/** `column` is the option's value, which may ask an embedded model for more than UPOS. */
export function loadModel(name: string, column: number | string = "UPOS"): Promise<Tagger> {
  return load(name, { columns: isSameName("UPOS", column) ? undefined : "all" }).catch((error) =>
    failModel(error, name),
  );
}
