import { type Command, Option } from "commander";
import type { Corpus } from "../corpus/corpus.ts";
import { isSameName, namesIn, targetsIn } from "../corpus/targets.ts";
import { FORMAT_NAMES, type FormatOptions } from "../formats/format.ts";
import type { CorpusOptions } from "../formats/parse.ts";
import { readCorpus } from "../node/read-corpus.ts";
import type { Tagger } from "../taggers/tagger.ts";
import { targetsFor } from "../taggers/tagging/columns.ts";
import { parseList } from "./options.ts";

/** The values of the options that `addCorpusOptions` adds. */
export type CorpusFlags = Pick<
  CorpusOptions,
  keyof FormatOptions | "encoding" | "strict" | "needsTags" | "wordsOnly"
> & {
  template?: unknown;
};

/** Adds the options that say how a file is laid out. */
export function addFormatOptions(command: Command): Command {
  const format = new Option("--format <format>", "the input's format, if its content should not decide");
  const split = new Option("--split <which>", "which separator starts the tag in word_N_NN");
  return command
    .addOption(format.choices(FORMAT_NAMES))
    .option(
      "--column <column>",
      "the column of tags, by name or from 1; or several names, as in UPOS,LEMMA; or all (default: the model's own, the last, or UPOS)",
    )
    .option("--text-column <column>", "the field of running text in CSV, TSV or JSON Lines (default: text)")
    .option("--elements <names>", "in XML, read only the text within these elements", parseList)
    .option("--skip-elements <names>", "in XML, leave the text within these elements alone", parseList)
    .option("--separator <text>", "what stands between word and tag in inline text")
    .addOption(split.choices(["first", "last"]))
    .option("--encoding <name>", "the input's encoding, such as utf-16le or windows-1252 (default: utf-8)");
}

/** Adds the options that say how to read a corpus. */
export function addCorpusOptions(command: Command): Command {
  return addFormatOptions(command).option(
    "--strict",
    "refuse a token without a tag, a span that overlaps or cuts a token, and in training a tag outside the tagset of --lang",
  );
}

/** What the command has told the user so far, for a report to repeat. */
export const notices: string[] = [];

export function printNotice(message: string): void {
  notices.push(message);
  console.error(`tagloom: ${message}`);
}

/** The reader's options that these flags ask for, with notices on standard error. */
export function corpusOptionsOf(flags: CorpusFlags): CorpusOptions {
  const { format, column, target, language, separator, split, plainColumns, textColumn, elements } = flags;
  const { skipElements, needsTags, encoding, strict, wordsOnly } = flags;
  return {
    format,
    column,
    target,
    language,
    separator,
    split,
    plainColumns,
    textColumn,
    elements,
    skipElements,
    needsTags,
    encoding,
    strict,
    wordsOnly,
    keepNumbers: flags.keepNumbers ?? flags.template !== undefined,
    onRead: printNotice,
    onNotice: printNotice,
  };
}

/** Reads files as one corpus, with notices on standard error. */
export function readCorpusArguments(
  paths: string[],
  flags: CorpusFlags,
  extra?: CorpusOptions,
): Promise<Corpus> {
  return readCorpus(paths, { ...corpusOptionsOf(flags), ...extra });
}

/** How to read a corpus for a model: with the targets of its own that `column` names, or else with that column. */
export function readingFor({ contents }: Tagger, column: CorpusFlags["column"]): CorpusOptions {
  const { target, model, language, further } = contents;
  const reading = { target, language, columnCount: model.columnCount, laterTargets: further?.names };
  const targets = targetsFor(contents, column);
  if (!targets) return reading;
  // The model's own are read where the corpus has them, and those that the user names must be there.
  const areNamed = column !== undefined && !isSameName("all", column);
  return areNamed
    ? { ...reading, column: targets.join() }
    : { ...reading, column: undefined, targets: further && targets };
}

/** How to read held-out text like a corpus. */
export function readingLike(corpus: Corpus, column: CorpusFlags["column"]): CorpusOptions {
  const isSeveral = isSameName("all", column) || namesIn(String(column)).length > 1;
  return {
    target: corpus.target,
    ...(isSeveral && { column: undefined, targets: targetsIn(corpus).map(({ name }) => name) }),
  };
}
