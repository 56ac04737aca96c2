import { isUtf8 } from "node:buffer";
import { existsSync, statSync } from "node:fs";
import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { type TestOptions, testPrinter } from "../compat/crfpp/test-output.ts";
import { InputError, UsageError } from "../errors.ts";
import { glance, placed } from "../formats/lines.ts";
import { LARGEST_WEIGHT } from "../model/bounds.ts";
import { readFileChunks } from "../node/file-chunks.ts";
import { displayName, STANDARD_INPUT } from "../node/input-files.ts";
import type { ModelContents } from "../taggers/contents.ts";
import type { CrfModel } from "../taggers/crf/model.ts";
import { Tagger } from "../taggers/tagger.ts";
import { openCrfppModel, RAW_BYTES } from "./crfpp-model.ts";
import { loadModel, numberParser, parsePositive, parseWhole } from "./options.ts";
import { checkOutputs, outputOption, writeOutput } from "./output.ts";

type Flags = TestOptions & { model: string; costFactor: number; output?: string };

/** Other models hold Unicode, so their input must be UTF-8. */
function decodeUtf8(bytes: Uint8Array): string {
  if (!isUtf8(bytes))
    throw new InputError("this is not valid UTF-8, which the model reads; save the file as UTF-8");
  return glance(bytes);
}

const parseVerbosity = numberParser("0, 1 or 2", (level) => [0, 1, 2].includes(level));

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

async function run(files: string[], flags: Flags): Promise<void> {
  const paths = files.length > 0 ? files : [STANDARD_INPUT];
  const isFile = existsSync(flags.model) && !statSync(flags.model).isDirectory();
  checkOutputs([flags.output], isFile ? [...paths, flags.model] : paths);
  const raw = isFile ? await openCrfppModel(flags.model) : undefined;
  const contents = raw ?? (await loadModel(flags.model)).contents;
  if (flags.costFactor !== 1) scaleScores(contents, flags.costFactor);
  const print = testPrinter(new Tagger(contents), flags, raw ? RAW_BYTES.decode : decodeUtf8);
  async function* printFiles(): AsyncGenerator<Uint8Array> {
    for (const path of paths) {
      try {
        for await (const part of print(readFileChunks(path)))
          yield raw ? RAW_BYTES.encode(glance(part)) : part;
      } catch (error) {
        throw placed(error, displayName(path));
      }
    }
  }
  try {
    await writeOutput(flags.output, printFiles());
  } finally {
    // An open pipe would keep a command waiting that has failed.
    if (paths.includes(STANDARD_INPUT)) process.stdin.destroy();
  }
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
