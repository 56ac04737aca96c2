import { isatty } from "node:tty";
import { Command, Option } from "commander";
import { FORMAT_NAMES } from "../formats/format.ts";
import { parseLexicon } from "../formats/lexicon.ts";
import { tagStream } from "../formats/streaming/tag-stream.ts";
import { STANDARD_INPUT } from "../node/input-files.ts";
import { readText } from "../node/read-text.ts";
import { type FileOptions, tagFiles } from "../node/tag-files.ts";
import { tagFolder } from "../node/tag-folder.ts";
import { namesFolder } from "../node/write-file.ts";
import type { Tagger } from "../taggers/tagger.ts";
import { addFormatOptions, printNotice } from "./corpus-input.ts";
import { loadModel, modelFile, modelOption, parseCount, threadsOption } from "./options.ts";
import { checkOutputs, outputOption, untilSignal, writeOutput } from "./output.ts";
import { type ProgressBar, startProgressBar } from "./progress.ts";

type Flags = FileOptions & {
  model: string;
  output?: string;
  lexicon?: string;
  bio?: boolean;
  progress?: boolean;
};

/** Milliseconds between reports: on a terminal, and in a log. */
const BAR_INTERVAL = 200;
const LOG_INTERVAL = 5000;

/** Early enough to come before the first full collection, which sets the size that the heap may grow to. */
const LONG_RUN_TOKENS = 100_000;

/** V8 lets each thread's garbage grow to several times its live data, which a long stream has no use for. */
async function collectSooner(): Promise<void> {
  (await import("node:v8")).setFlagsFromString("--heap-growing-percent=50");
}

async function prepareTagger({ model, lexicon, bio, column }: Flags): Promise<Tagger> {
  const loaded = await loadModel(model, column);
  const tagger = bio ? loaded.withLegalTransitions() : loaded;
  if (lexicon === undefined) return tagger;
  return tagger.withLexicon(parseLexicon(await readText(lexicon), { file: lexicon, labels: tagger.labels }));
}

function describeRate(tokens: number): string {
  const count = (value: number): string => Math.round(value).toLocaleString("en");
  return `${count(tokens)} tokens, ${count(tokens / (performance.now() / 1000))} a second`;
}

/** What is typed is answered line by line, so each line is made a paragraph. */
async function* typedParagraphs(): AsyncGenerator<string> {
  for await (const lines of process.stdin.setEncoding("utf8")) yield lines.replaceAll("\n", "\n\n");
}

async function run(files: string[], flags: Flags): Promise<void> {
  const { model, output, lexicon, bio, progress, ...options } = flags;
  const paths = files.length > 0 ? files : [STANDARD_INPUT];
  const keep = [modelFile(model), lexicon].filter((path) => path !== undefined);
  const isToFolder = output !== undefined && namesFolder(output);
  if (!isToFolder) checkOutputs([output], [...paths, ...keep]);
  // Workers start while the model loads. Whatever awaits it hears of a failure.
  const loading = prepareTagger(flags);
  loading.catch(() => {});
  const isTyped = files.length === 0 && isatty(0);
  // A bar would be drawn over output that goes to the same terminal.
  const hasBar = isatty(2) && !isTyped && (output !== undefined || !isatty(1));
  let bar: Promise<ProgressBar> | undefined;
  let tokens = 0;
  let reportedAt = performance.now();
  options.reuseBuffers = true;
  options.onNotice = printNotice;
  options.onProgress = ({ tokens: done, fraction = 0 }): void => {
    if (tokens < LONG_RUN_TOKENS && done >= LONG_RUN_TOKENS) void collectSooner();
    tokens = done;
    if (performance.now() - reportedAt < (hasBar ? BAR_INTERVAL : LOG_INTERVAL)) return;
    reportedAt = performance.now();
    if (hasBar) {
      bar ??= startProgressBar();
      void bar.then(({ update }) => update(fraction, describeRate(done)));
    } else if (progress) console.error(describeRate(done));
  };
  // Recognition waits for more than anyone types, so what is typed has the format that the options call for.
  if (isTyped)
    options.format ??=
      (await loading).contents.model.columnCount > 1 ? "columns" : options.hints ? "inline" : "text";
  try {
    if (isToFolder) {
      await untilSignal(async (signal) =>
        tagFolder(await loading, paths, output, { ...options, keep, signal }),
      );
    } else if (isTyped && options.format === "text")
      await writeOutput(output, tagStream(await loading, typedParagraphs(), options));
    else await writeOutput(output, tagFiles(loading, paths, options));
  } finally {
    // An open pipe would keep a command waiting that has failed, or has lost its reader.
    if (paths.includes(STANDARD_INPUT)) process.stdin.destroy();
    (await bar)?.stop();
  }
  if (progress || bar) console.error(`Tagged ${describeRate(tokens)}`);
}

export const command: Command = new Command("tag")
  .description("tag files or standard input, keeping their layout")
  .argument("[file...]", "files or folders in any format, gzipped or not (default: standard input)")
  .addOption(modelOption())
  .addOption(outputOption(", and FOLDER/ gets a file for each input"))
  .addOption(new Option("--to <format>", "the output's format (default: the input's)").choices(FORMAT_NAMES))
  .option("--with-filename", "name each sentence's file in the output")
  .option("--lexicon <file>", "on each line a word, then the only tags it may take")
  .option("--hints", "keep the tags that the input has; A|B leaves a choice")
  .option("--bio", "give only well-formed BIO or BIOES sequences")
  .option(
    "--phrases <pattern>",
    "write jsonl with the phrases whose tags match, as in 'NP: ADJ* (NOUN|PROPN)+'; may be repeated",
    (pattern, earlier: string[] = []) => [...earlier, pattern],
  )
  .option(
    "--placeholder-heads",
    "in CoNLL-U, give a sentence without heads a flat tree, for tools that demand one",
  )
  .option("--marginals", "add each tag's probability")
  .option("--probability", "add each sentence's probability")
  .option("--nbest <count>", "write this many of each sentence's likeliest taggings", parseCount)
  .option("--progress", "report the rate on standard error, even if that is not a terminal")
  .addOption(threadsOption())
  .addHelpText(
    "after",
    `
Examples:
  echo "Time flies like an arrow." | tagloom tag
  tagloom tag test.conllu -m hindi.model -o tagged.conllu
  tagloom tag reviews.csv --text-column review -o words.csv
  tagloom tag books/ -o tagged/
  tagloom tag corpus/ --format tokens --to jsonl --marginals`,
  )
  .action(run);
addFormatOptions(command);
