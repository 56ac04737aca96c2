import { isUtf8 } from "node:buffer";
import { createReadStream, existsSync, statSync } from "node:fs";
import { Command, InvalidArgumentError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { type TestOptions, TestPrinter } from "../compat/crfpp/test-output.ts";
import type { Codec } from "../compat/model-bytes.ts";
import { InputError, UsageError } from "../errors.ts";
import type { Syntax } from "../formats/format.ts";
import { encodeText, placed, strictDecoder } from "../formats/lines.ts";
import { Backlog, BLOCK_BYTES } from "../formats/streaming/backlog.ts";
import { LIMITS } from "../limits.ts";
import { LARGEST_WEIGHT } from "../model/form.ts";
import { displayName, readError, STANDARD_INPUT } from "../node/input-files.ts";
import type { ModelContents } from "../taggers/contents.ts";
import type { CrfModel } from "../taggers/crf/model.ts";
import { Tagger } from "../taggers/tagger.ts";
import { openCrfppModel, RAW_BYTES } from "./crfpp-model.ts";
import { loadModel, parsePositive, parseWhole } from "./options.ts";
import { checkOutputs, outputOption, writeOutput } from "./output.ts";

type Flags = TestOptions & { model: string; costFactor: number; output?: string };

/** Other models hold Unicode, so their input must be UTF-8. */
const UTF_8_INPUT: Codec = {
  decode(bytes) {
    if (!isUtf8(bytes))
      throw new InputError("this is not valid UTF-8, which the model reads; save the file as UTF-8");
    return strictDecoder().decode(bytes);
  },
  encode: encodeText,
};

function parseVerbosity(text: string): number {
  if (!/^[012]$/.test(text)) throw new InvalidArgumentError("Give 0, 1 or 2.");
  return Number(text);
}

function scaleScores({ model }: ModelContents, factor: number): void {
  if (model.kind !== "crf")
    throw new UsageError(`-c scales a CRF's scores, and this is a ${model.kind} model`);
  const { values } = (model as CrfModel).weights;
  for (let weight = 0; weight < values.length; weight++) {
    values[weight] *= factor;
    if (!(Math.abs(values[weight]) <= LARGEST_WEIGHT))
      throw new UsageError(`-c ${factor} makes the scores overflow; give a smaller factor`);
  }
}

/** Whole sentences, as soon as they have come, so that a program can talk to us through pipes. */
async function* readBlocks(path: string, { lastBoundary }: Syntax): AsyncGenerator<Uint8Array> {
  const stream =
    path === STANDARD_INPUT ? process.stdin : createReadStream(path, { highWaterMark: BLOCK_BYTES });
  const backlog = new Backlog(stream, undefined);
  try {
    while (!backlog.isEnded) {
      const searched = Math.max(0, backlog.bytes.length - 2);
      await backlog.read();
      const end = backlog.isEnded ? backlog.bytes.length : lastBoundary(backlog.bytes, searched);
      if (end > 0) yield backlog.bytes.subarray(0, end);
      backlog.drop(end);
      if (backlog.bytes.length > LIMITS.lineBytes) {
        throw new InputError(
          `the sentence that starts here is longer than ${LIMITS.lineBytes / 2 ** 20} MB; put a blank line after each sentence`,
          { line: 1 },
        );
      }
    }
  } finally {
    stream.destroy();
  }
}

async function* printFiles(paths: string[], printer: TestPrinter, codec: Codec): AsyncGenerator<Uint8Array> {
  for (const path of paths) {
    let linesBefore = 0;
    try {
      for await (const block of readBlocks(path, printer.syntax)) {
        for (const text of printer.print(block)) yield codec.encode(text);
        linesBefore += printer.lineCount;
      }
    } catch (error) {
      throw placed(readError(error, path), displayName(path), linesBefore);
    }
  }
}

async function run(files: string[], flags: Flags): Promise<void> {
  const paths = files.length > 0 ? files : [STANDARD_INPUT];
  const isFile = existsSync(flags.model) && !statSync(flags.model).isDirectory();
  checkOutputs([flags.output], isFile ? [...paths, flags.model] : paths);
  const raw = isFile ? await openCrfppModel(flags.model) : undefined;
  const contents = raw ?? (await loadModel(flags.model)).contents;
  const codec = raw ? RAW_BYTES : UTF_8_INPUT;
  if (flags.costFactor !== 1) scaleScores(contents, flags.costFactor);
  const printer = new TestPrinter(new Tagger(contents), flags, codec.decode);
  await writeOutput(flags.output, printFiles(paths, printer, codec));
}

export const command: Command = new Command("crf_test")
  .description("tag columns with CRF++'s arguments and output")
  .argument("[file...]", "a token a line, and a blank line after each sentence (default: standard input)")
  .requiredOption("-m, --model <model>", "a model of CRF++'s or tagloom's")
  .option(
    "-v, --verbose <level>",
    "1: the probability of each sentence and tag; 2: of every tag",
    parseVerbosity,
    0,
  )
  .option("-n, --nbest <count>", "print this many of each sentence's likeliest taggings", parseWhole, 0)
  .option("-c, --cost-factor <number>", "multiply every score by this", parsePositive, 1)
  .addOption(outputOption())
  .version(manifest.version, "--version")
  .action(run);
