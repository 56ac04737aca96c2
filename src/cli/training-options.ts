/** The options that choose and configure a tagger, made from the trainers' own settings. */
import { type Command, Option } from "commander";
import { InputError } from "../errors.ts";
import { append } from "../evaluation/counting.ts";
import { openFiles } from "../node/open-files.ts";
import { readText } from "../node/read-text.ts";
import { commonSchema } from "../taggers/fitting/fit.ts";
import type { Setting } from "../taggers/fitting/trainer.ts";
import { TRAINERS } from "../taggers/fitting/trainers.ts";
import type { ModelOptions } from "../taggers/options/library-options.ts";
import type { CorpusFlags } from "./corpus-input.ts";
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

const FAMILY_SETTINGS = [...TRAINERS.values()].flatMap(({ schema }) => schema.settings);
/** One for each name. */
const SETTINGS = [...new Map(FAMILY_SETTINGS.map((setting) => [setting.name, setting])).values()];

/** The keys of the items that give each text. */
function groupBy<Item>(
  items: Iterable<Item>,
  entryOf: (item: Item) => [text: string, key: string],
): [string, string[]][] {
  const groups = new Map<string, string[]>();
  for (const [text, key] of Array.from(items, entryOf)) append(groups, text, key);
  return [...groups];
}

/** What an option does in one family. The default of the family's usual algorithm comes first. */
function helpOf(settings: Setting[], usualAlgorithm?: string): string {
  const [{ help, choices, needs }] = settings;
  const own = settings.find(({ algorithm }) => !algorithm || algorithm === usualAlgorithm);
  const others = groupBy(settings, ({ usual = "off", algorithm = "" }) => [usual, algorithm]).filter(
    ([usual]) => usual !== (own && (own.usual ?? "off")),
  );
  const notes = [
    ...(needs ? [`with ${needs[0]}`] : []),
    ...(own?.usual ? [`default: ${own.usual}`] : []),
    ...others.map(
      ([usual, algorithms]) =>
        `${own ? "with" : "only with"} --algorithm ${algorithms.join(" or ")}: ${usual}`,
    ),
  ];
  return `${help}${choices ? `: ${choices.join(", ")}` : ""}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`;
}

/** A line for each family that takes the option, or for several where they agree. */
function familiesHelp(option: string): string {
  const lines = groupBy(TRAINERS, ([family, { schema }]) => {
    const named = (wanted: string): Setting[] => schema.settings.filter(({ name }) => name === wanted);
    return [named(option).length > 0 ? helpOf(named(option), named("algorithm")[0]?.usual) : "", family];
  });
  return lines.flatMap(([help, families]) => (help ? [`[${families.join(", ")}] ${help}`] : [])).join("\n");
}

export function addTrainingOptions(command: Command): Command {
  const [seed, normalization] = commonSchema.settings;
  const spelling = `${normalization.help} (default: ${normalization.usual})`;
  command
    .option("--lang <code-or-file>", "a language pack: bn, en, gu, hi, kha, trp, or a file")
    .addOption(new Option("--normalization <name>", spelling).choices(normalization.choices ?? []))
    .option("--seed <number>", helpOf([seed]), parseNumber);
  for (const { name, type } of SETTINGS) {
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const option = new Option(`--${flag}${PLACEHOLDERS[type]}`, familiesHelp(name));
    if (type === "number" || type === "integer") option.argParser(parseNumber);
    if (type === "list") option.argParser(parseList);
    command.addOption(option.helpGroup("Options of particular taggers:"));
  }
  return command;
}

/** The files of text that the flags name. A model to carry on from is not one, so it may be replaced. */
export function trainingInputs(flags: TrainingFlags): unknown[] {
  const named = SETTINGS.filter(({ type }) => type === "text" || type === "corpus");
  return [packFile(flags.lang), ...named.map(({ name }) => flags[name])];
}

/** An empty file is a mistake, and would take the place of the option's default. */
async function readOptionFile(option: string, file: string): Promise<string> {
  const text = await readText(file);
  if (text.trim() !== "") return text;
  throw new InputError(`the file is empty; fill it, or leave out --${option}`, { file });
}

/** The flags' values as the library takes them, with the files they name read. */
export async function readTrainingOptions(flags: TrainingFlags): Promise<ModelOptions> {
  const options: Record<string, unknown> = {
    seed: flags.seed,
    lang: flags.lang,
    normalization: flags.normalization,
  };
  for (const { name, type } of SETTINGS) {
    const value = flags[name] as string | undefined;
    if (value === undefined) continue;
    if (type === "corpus") options[name] = openFiles(value, { encoding: flags.encoding });
    else if (name === "vectors") options[name] = openFiles(value);
    else if (type === "text") options[name] = await readOptionFile(name, value);
    else if (type === "model") options[name] = await loadModel(value);
    else options[name] = value;
  }
  return options;
}
