/** The options that choose and configure a tagger, made from the trainers' own settings. */
import { type Command, Option } from "commander";
import { readText } from "../node/read-text.ts";
import type { ModelOptions } from "../taggers/library-options.ts";
import { allSettings } from "../taggers/settings.ts";
import type { Setting } from "../taggers/trainer.ts";
import { TRAINERS } from "../taggers/trainers.ts";
import { type CorpusFlags, readCorpusArguments } from "./corpus-input.ts";
import { loadModel, packFile, parseList, parseNumber } from "./options.ts";

export type TrainingFlags = CorpusFlags & { seed?: number; lang?: string } & Record<string, unknown>;

const PLACEHOLDERS: Record<Setting["type"], string> = {
  number: " <number>",
  integer: " <count>",
  boolean: "",
  string: " <name>",
  list: " <names>",
  text: " <file>",
  corpus: " <file>",
  model: " <model>",
};

/** The taggers and their presets, for the end of `--help`. */
export function taggerHelp(): string {
  const rows = [...TRAINERS].map(([name, { summary, presets = {} }]) => {
    const names = Object.keys(presets).map((preset) => `${name}:${preset}`);
    return `  ${name.padEnd(10)}${summary}${names.length > 0 ? `\n${" ".repeat(12)}presets: ${names.join(", ")}` : ""}`;
  });
  return `\nTaggers:\n${rows.join("\n")}`;
}

export function addTrainingOptions(command: Command): Command {
  command
    .option("--lang <code-or-file>", "a language pack: bn, en, gu, hi, kha, trp, or a file")
    .option(
      "--normalization <name>",
      "standard, or none to compare words exactly as written (default: standard)",
    )
    .option("--seed <number>", "seed for shuffling (default: 1)", parseNumber);
  for (const [name, { setting, taggers }] of allSettings()) {
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const choices = setting.choices ? `: ${setting.choices.join(", ")}` : "";
    const option = new Option(
      `--${flag}${PLACEHOLDERS[setting.type]}`,
      `[${taggers.join(", ")}] ${setting.help}${choices}`,
    );
    if (setting.type === "number" || setting.type === "integer") option.argParser(parseNumber);
    if (setting.type === "list") option.argParser(parseList);
    command.addOption(option.helpGroup("Options of particular taggers:"));
  }
  return command;
}

/** The files of text that the flags name. A model to carry on from is not one, so it may be replaced. */
export function trainingInputs(flags: TrainingFlags): unknown[] {
  const named = [...allSettings()].filter(([, { setting }]) => ["text", "corpus"].includes(setting.type));
  return [packFile(flags.lang), ...named.map(([name]) => flags[name])];
}

/** The flags' values as the library takes them, with the files they name read. */
export async function readTrainingOptions(flags: TrainingFlags): Promise<ModelOptions> {
  const options: Record<string, unknown> = {
    seed: flags.seed,
    lang: flags.lang,
    normalization: flags.normalization,
  };
  for (const [name, { setting }] of allSettings()) {
    const value = flags[name] as string | undefined;
    if (value === undefined) continue;
    if (setting.type === "text") options[name] = await readText(value);
    else if (setting.type === "corpus")
      options[name] = await readCorpusArguments([value], { encoding: flags.encoding });
    else if (setting.type === "model") options[name] = await loadModel(value);
    else options[name] = value;
  }
  return options;
}
