import { Command, InvalidArgumentError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { readTemplateFile, readTrainingFile } from "../compat/crfpp/learn-input.ts";
import { LearnLog } from "../compat/crfpp/learn-log.ts";
import { toStoredModel, writeCrfppBinary, writeCrfppText } from "../compat/crfpp/write.ts";
import { sentenceCount } from "../corpus/corpus.ts";
import { InputError, locate, ModelError, UsageError } from "../errors.ts";
import { markLength } from "../formats/lines.ts";
import { displayName, readBytes } from "../node/input-files.ts";
import { isStandardOutput } from "../node/write-file.ts";
import { Team } from "../runtime/team.ts";
import { usableThreads } from "../runtime/with-threads.ts";
import type { CrfModel } from "../taggers/crf/model.ts";
import { type FitOptions, fit } from "../taggers/fitting/fit.ts";
import { openCrfppModel, RAW_BYTES } from "./crfpp-model.ts";
import { parseCount, parsePositive, parseWhole } from "./options.ts";
import { checkOutputs, print, writeOutput } from "./output.ts";
import { nameTemplate } from "./template-errors.ts";

const ALGORITHMS = ["CRF", "CRF-L2", "CRF-L1", "MIRA"] as const;

interface Flags {
  freq: number;
  maxiter: number;
  cost: number;
  eta: number;
  algorithm: (typeof ALGORITHMS)[number];
  thread: number;
  shrinkingSize: number;
  convert?: boolean;
  textmodel?: boolean;
}

/**
 * CRF++ stops when its steps gain less than eta. The larger the corpus, the slower it converges, and the further
 * above the minimum that leaves it: from under one eta to about ten. Our tolerance is the distance itself.
 */
function toleranceOf(eta: number, tokens: number): number {
  return eta * Math.min(5, Math.max(0.25, tokens / 40_000));
}

function parseAlgorithm(text: string): Flags["algorithm"] {
  const algorithm = ALGORITHMS.find((name) => name === text.toUpperCase());
  if (!algorithm) throw new InvalidArgumentError(`Choose from ${ALGORITHMS.join(", ")}.`);
  return algorithm;
}

function fitOptionsOf(flags: Flags, tokens: number): FitOptions {
  const { algorithm, cost, eta, freq, maxiter, shrinkingSize } = flags;
  const common = { normalization: "none", allPairs: true, minCount: freq, maxPasses: maxiter } as const;
  if (algorithm === "MIRA") return { ...common, algorithm: "mira", cost, shrinkingSize };
  const penalties = algorithm === "CRF-L1" ? { c1: 1 / cost, c2: 0 } : { c1: 0, c2: 1 / (2 * cost) };
  return { ...common, ...penalties, tolerance: toleranceOf(eta, tokens), countErrors: true };
}

async function readRaw(path: string): Promise<string> {
  const bytes = await readBytes(path);
  return RAW_BYTES.decode(bytes.subarray(markLength(bytes)));
}

async function learn(files: string[], flags: Flags, team: Team): Promise<CrfModel> {
  const [templatePath, trainPath, output] = files;
  const template = readTemplateFile(await readRaw(templatePath), (line) =>
    console.error(locate("passed over, as a template starts with U or B", { file: templatePath, line })),
  );
  const log = new LearnLog((line) => print(line, output));
  const corpus = readTrainingFile(await readRaw(trainPath), displayName(trainPath));
  const options = { ...fitOptionsOf(flags, corpus.tokens.length), template };
  const { model, training } = await fit(corpus, options, team, (progress) => {
    if (progress.weights === undefined) return log.add(progress);
    log.open(manifest.version, sentenceCount(corpus), {
      "Number of features": progress.weights,
      "Number of thread(s)": team.size,
      Freq: flags.freq,
      eta: flags.eta.toFixed(5),
      C: flags.cost.toFixed(5),
      "shrinking size": flags.shrinkingSize,
    });
  });
  log.finish(Number(training?.objective));
  return model as CrfModel;
}

async function convert(textPath: string): Promise<CrfModel> {
  const contents = await openCrfppModel(textPath);
  if (!contents) throw new ModelError(`${textPath}: this is not a CRF++ text model; crf_learn -t writes one`);
  return contents.model;
}

async function learnWithTeam(files: string[], flags: Flags): Promise<CrfModel> {
  const team = new Team(usableThreads(flags.thread || undefined));
  void team.start();
  try {
    return await learn(files, flags, team);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // The message may quote the input, which is still a character for each byte.
    throw nameTemplate(new InputError(Buffer.from(error.reason, "latin1").toString(), error), files[0]);
  } finally {
    team.stop();
  }
}

async function run(files: string[], flags: Flags): Promise<void> {
  if (files.length !== (flags.convert ? 2 : 3))
    throw new UsageError("crf_learn takes TEMPLATE TRAIN MODEL, or with -C, TEXT_MODEL BINARY_MODEL");
  const path = files[files.length - 1];
  const textPath = flags.textmodel && !flags.convert ? `${path}.txt` : undefined;
  if (textPath && isStandardOutput(path)) throw new UsageError("-t writes MODEL.txt, so give MODEL a name");
  checkOutputs(textPath ? [path, textPath] : [path], files.slice(0, -1));
  const model = await (flags.convert ? convert(files[0]) : learnWithTeam(files, flags));
  const stored = toStoredModel(model, RAW_BYTES);
  await writeOutput(path, writeCrfppBinary(stored, RAW_BYTES));
  if (textPath) await writeOutput(textPath, writeCrfppText(stored, RAW_BYTES));
}

export const command: Command = new Command("crf_learn")
  .description("train a CRF with CRF++'s arguments, and write CRF++'s model file")
  .usage("[options] TEMPLATE TRAIN MODEL")
  .argument("<files...>", "the template file, the training data, and the model to write")
  .option("-f, --freq <count>", "keep the features seen at least this often", parseWhole, 1)
  .option("-m, --maxiter <count>", "stop after this many passes over the data", parseCount, 100_000)
  .option("-c, --cost <number>", "C: the higher, the closer the fit to the data", parsePositive, 1)
  .option("-e, --eta <number>", "the lower, the nearer to the minimum training ends", parsePositive, 0.0001)
  .option("-a, --algorithm <name>", ALGORITHMS.join(", "), parseAlgorithm, "CRF")
  .option("-p, --thread <count>", "threads to use; 0 is all cores", parseWhole, 0)
  .option("-H, --shrinking-size <count>", "MIRA rests a sentence that was right this often", parseCount, 20)
  .option("-t, --textmodel", "write MODEL.txt too")
  .option("-C, --convert", "take TEXT_MODEL BINARY_MODEL, and convert the one to the other")
  .version(manifest.version, "-v, --version")
  .action(run);
