import { Command, InvalidArgumentError, Option } from "commander";
import { UsageError } from "../errors.ts";
import { compare } from "../evaluation/compare.ts";
import { loadLanguage } from "../morphology/language.ts";
import { comparisonReport } from "../report/comparison-report.ts";
import { TABLE_IDS } from "../report/report.ts";
import { addCorpusOptions, printNotice, readCorpusArguments, readingLike } from "./corpus-input.ts";
import { modelFile, parseCount, parseList, threadsOption } from "./options.ts";
import { readCorpusFor } from "./pack-tagset.ts";
import { startProgressBar } from "./progress.ts";
import {
  addReportOptions,
  deliver,
  nameFiles,
  prepareOutputs,
  type ReportFlags,
  wantsEveryRow,
} from "./report-output.ts";
import { nameTemplate } from "./template-errors.ts";
import {
  addTrainingOptions,
  readTrainingOptions,
  type TrainingFlags,
  taggerHelp,
  trainingInputs,
} from "./training-options.ts";

type Flags = TrainingFlags &
  ReportFlags & {
    taggers: string[];
    folds?: number;
    test?: string;
    from?: string;
    sizes?: number[];
    between?: string[];
    tune?: boolean;
    threads: number;
  };

function parseSizes(text: string): number[] {
  return parseList(text.toLowerCase())
    .filter((size) => size !== "all")
    .map((size) => {
      const [, digits, unit] = /^([1-9]\d*)([km]?)$/.exec(size) ?? [];
      if (!digits) throw new InvalidArgumentError("Give numbers of tokens, such as 500,2000,10k,1m.");
      return Number(digits) * { "": 1, k: 1000, m: 1_000_000 }[unit as "" | "k" | "m"];
    });
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { taggers, folds, sizes, tune, threads, between = taggers.slice(-2) } = flags;
  if (flags.between && (between.length !== 2 || !between.every((name) => taggers.includes(name))))
    throw new UsageError(`--between takes two of the taggers compared: ${taggers.join(", ")}`);
  const inputs = [...paths, flags.test, modelFile(flags.from), ...trainingInputs(flags)];
  prepareOutputs(flags, TABLE_IDS.comparison, inputs);
  const lang = flags.lang === undefined ? undefined : await loadLanguage(flags.lang);
  const options = { ...(await readTrainingOptions(flags)), lang, taggers, folds, sizes, tune, threads };
  const reading = { ...flags, language: lang };
  const corpus = await readCorpusFor(lang, paths, reading);
  const test =
    flags.test === undefined
      ? undefined
      : await readCorpusArguments([flags.test], reading, readingLike(corpus, flags.column));
  const bar = await startProgressBar();
  const comparison = await compare(corpus, {
    ...options,
    test,
    maxErrors: wantsEveryRow(flags) ? undefined : flags.top,
    onProgress: ({ fraction, stage }) => bar.update(fraction, stage),
  })
    .catch((error) => Promise.reject(nameTemplate(error, flags.template)))
    .finally(() => bar.stop());
  const { curve } = comparison.results[0];
  const skipped = sizes?.filter((size) => !curve.some((point) => point.size === size));
  if (skipped?.length) printNotice(`the training data ends before these sizes: ${skipped.join(", ")}`);
  await deliver(
    comparison,
    comparisonReport(comparison, `Taggers trained on ${nameFiles(paths)}`, between),
    flags,
  );
}

const EXAMPLES = `
Examples:
  tagloom compare corpus.tsv --taggers baseline,ngram,hmm,hybrid --html report.html
  tagloom compare train.tsv --test test.tsv --taggers hmm,brill --sizes 1k,5k,20k`;

export const command: Command = new Command("compare")
  .description("train and test several taggers on the same data")
  .argument("<corpus...>", "files or folders of tagged text")
  .addOption(
    new Option("--taggers <names>", "taggers or presets from the list below")
      .argParser(parseList)
      .default(["baseline", "hmm", "hybrid"], "baseline,hmm,hybrid"),
  )
  .addOption(
    new Option("--folds <count>", "folds of cross-validation (default: 10)")
      .argParser(parseCount)
      .conflicts("test"),
  )
  .option("--test <file>", "train on the whole corpus and test on this")
  .option("--sizes <tokens>", "training sizes for learning curves, such as 500,2000,10k", parseSizes)
  .option("--between <a,b>", "the two taggers whose confusions to compare (default: the last two)", parseList)
  .option("--tune", "tune each model's regularisation within its own training data")
  .addOption(threadsOption())
  .addHelpText("after", () => `${taggerHelp()}\n${EXAMPLES}`)
  .action(run);
addTrainingOptions(addCorpusOptions(addReportOptions(command)));
