import { Command, Option } from "commander";
import { FORMAT_NAMES, type FormatName } from "../formats/format.ts";
import { formatNamed } from "../formats/index.ts";
import { decodeText, withoutMark } from "../formats/lines.ts";
import { CorpusParser } from "../formats/parse.ts";
import { formatCorpus } from "../formats/write.ts";
import { displayName, listFiles, readBytes, STANDARD_INPUT } from "../node/input-files.ts";
import { addCorpusOptions, type CorpusFlags, corpusOptionsOf, printNotice } from "./corpus-input.ts";
import { checkOutputs, outputOption, writeOutput } from "./output.ts";

type Flags = CorpusFlags & { to: FormatName; output?: string; toSeparator?: string };

/** Formats that hold annotation of which a corpus keeps nothing, such as lemmas, trees and chunks. */
const RICH_FORMATS: FormatName[] = ["conllu", "ssf", "trees", "chunked", "vertical"];

async function run(given: string[], flags: Flags): Promise<void> {
  const paths = given.length > 0 ? given : [STANDARD_INPUT];
  checkOutputs([flags.output], paths);
  const { to, encoding } = flags;
  const parser = new CorpusParser({
    ...corpusOptionsOf(flags),
    keepsSpacing: to === "conllu" || to === "xml",
  });
  // Writing such a file anew in its own format would only lose its other annotation.
  let copies: string[] | undefined = RICH_FORMATS.includes(to) ? [] : undefined;
  for (const path of listFiles(paths)) {
    const bytes = await readBytes(path);
    if ((parser.add(bytes, displayName(path)) ?? to) !== to) copies = undefined;
    copies?.push(`${withoutMark(decodeText(bytes, encoding)).trimEnd()}\n\n`.replace(/\r+\n?/g, "\n"));
  }
  const corpus = parser.finish();
  if (!formatNamed(to).holds.tags && corpus.labelNames.length > 0)
    printNotice(`${to} holds only words, so the tags are left out`);
  await writeOutput(flags.output, copies ?? formatCorpus(corpus, to, { separator: flags.toSeparator }));
}

export const command: Command = new Command("convert")
  .description("rewrite a corpus in another format, refusing what that cannot hold")
  .argument("[corpus...]", "files or folders in any format (default: standard input)")
  .addOption(new Option("--to <format>", "the format to write").choices(FORMAT_NAMES).makeOptionMandatory())
  .addOption(outputOption())
  .option("--words-only", "leave out every input column but the word")
  .option("--to-separator <text>", "what to write between word and tag in inline text (default: /)")
  .action(run);
addCorpusOptions(command);
