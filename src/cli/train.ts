import { Command, Option } from "commander";
import { toCorpus } from "../corpus/builder.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { UsageError } from "../errors.ts";
import { evaluate } from "../evaluation/evaluate.ts";
import { chooseRegularization } from "../evaluation/regularization.ts";
import { checkScorable } from "../evaluation/score.ts";
import { findOverlap } from "../evaluation/splits.ts";
import { parseLexicon } from "../formats/lexicon.ts";
import { withResources } from "../formats/resources/read.ts";
import { readText } from "../node/read-text.ts";
import { Team } from "../runtime/team.ts";
import { type FitOptions, taggerNameOf } from "../taggers/fitting/fit.ts";
import { fitWhole, type TokenizerOptions, tokenizerSchema } from "../taggers/fitting/fit-whole.ts";
import type { Progress } from "../taggers/fitting/trainer.ts";
import { usesThreads } from "../taggers/fitting/trainers.ts";
import { toFitOptions } from "../taggers/options/library-options.ts";
import { chooseTagger } from "../taggers/options/settings.ts";
import { Tagger } from "../taggers/tagger.ts";
import type { Lexicon } from "../taggers/tagging/constraints.ts";
import { addCorpusOptions, readCorpusArguments, readingLike } from "./corpus-input.ts";
import { jsonOption, threadsOption } from "./options.ts";
import { checkOutputs, print, writeOutput } from "./output.ts";
import { readCorpusFor } from "./pack-tagset.ts";
import { startProgressBar } from "./progress.ts";
import { nameTemplate } from "./template-errors.ts";
import {
  addTrainingOptions,
  readTrainingOptions,
  type TrainingFlags,
  taggerHelp,
  trainingInputs,
} from "./training-options.ts";
import { describeTraining, type TrainingSummary } from "./training-summary.ts";

type Flags = TrainingFlags &
  TokenizerOptions & {
    output: string;
    tagger?: string;
    dev?: string;
    tune?: boolean;
    lexicon?: string;
    threads: number;
    json?: boolean;
  };

/** Reads it before training, so that a mistyped tag costs no time. */
async function readLexicon(file: string, corpus: Corpus, options: FitOptions): Promise<Lexicon> {
  // Each of these may bring tags that the corpus lacks.
  const hasAllTags = !(
    options.language ||
    options.dictionary ||
    options.from ||
    options.patterns ||
    options.defaultTag
  );
  return parseLexicon(await readText(file), { file, labels: hasAllTags ? corpus.labelNames : undefined });
}

function scoreOnDev(tagger: Tagger, corpus: Corpus, dev: Corpus): TrainingSummary["dev"] {
  const { tokens, accuracy, knownAccuracy, unknownAccuracy, columns } = evaluate(tagger, dev, {
    maxErrors: 0,
  });
  return { tokens, accuracy, knownAccuracy, unknownAccuracy, columns, overlap: findOverlap(corpus, dev) };
}

async function trainAndSave(
  paths: string[],
  flags: Flags,
  team: Team,
  report: (progress: Progress) => void,
): Promise<TrainingSummary> {
  const options = await toFitOptions({ ...(await readTrainingOptions(flags)), tagger: flags.tagger });
  const name = taggerNameOf(options);
  if (!chooseTagger(name).trainer.needsNoCorpus && paths.length === 0)
    throw new UsageError(`name a corpus to train ${name} on`);
  const { target, further } = options.from ?? {};
  if (further?.names.length && flags.column === undefined)
    throw new UsageError(
      `--from carries on with ${target} alone, and would lose ${further.names.join(", ")}; give --column ${target}, or train anew`,
    );
  const pack = flags.lang === undefined ? undefined : options.language;
  const reading = { ...flags, language: options.language };
  const corpus = paths.length > 0 ? await readCorpusFor(pack, paths, { ...reading, target }) : toCorpus([]);
  const lexicon = flags.lexicon === undefined ? undefined : await readLexicon(flags.lexicon, corpus, options);
  if (flags.dev !== undefined) {
    options.dev = await readCorpusArguments([flags.dev], reading, readingLike(corpus, flags.column));
    checkScorable(options.dev, "dev corpus");
  }
  Object.assign(options, await withResources(corpus, options, { onProgress: report }, [name]));
  const tuning = flags.tune ? await chooseRegularization(corpus, options, team, report) : undefined;
  const trained = new Tagger(
    await fitWhole(corpus, { ...options, ...tuning?.best, tokenizer: flags.tokenizer }, team, report),
  );
  team.stop();
  const tagger = lexicon ? trained.withLexicon(lexicon) : trained;
  const bytes = tagger.save();
  await writeOutput(flags.output, bytes);
  const summary: TrainingSummary = {
    ...tagger.contents.training,
    tags: tagger.labels.length,
    targets: tagger.contents.further && tagger.targets,
    bytes: bytes.length,
    tuning,
  };
  if (options.dev) summary.dev = scoreOnDev(tagger, corpus, options.dev);
  return summary;
}

async function run(paths: string[], flags: Flags): Promise<void> {
  checkOutputs([flags.output], [...paths, flags.dev, flags.lexicon, ...trainingInputs(flags)]);
  const team = new Team(flags.threads);
  if (usesThreads(taggerNameOf(flags))) void team.start();
  const bar = await startProgressBar();
  const summary = await trainAndSave(paths, flags, team, ({ fraction, stage }) => bar.update(fraction, stage))
    .catch((error) => Promise.reject(nameTemplate(error, flags.template)))
    .finally(() => {
      bar.stop();
      team.stop();
    });
  const seconds = performance.now() / 1000;
  print(
    flags.json ? JSON.stringify({ ...summary, seconds }) : describeTraining(summary, flags.output, seconds),
    flags.output,
  );
}

const [TOKENIZER] = tokenizerSchema.settings;

const EXAMPLES = `
Examples:
  tagloom train corpus.tsv -o my.tagloom
  tagloom train train.conllu --dev dev.conllu --tune -o my.tagloom
  tagloom train train.conllu --column all -o full.tagloom
  tagloom train train.txt --template template --c2 0.5 -o chunks.tagloom
  tagloom train --tagger rules --lang trp -o kokborok.tagloom`;

export const command: Command = new Command("train")
  .description("train a tagger on tagged text")
  .argument("[corpus...]", "files or folders of tagged text")
  .requiredOption("-o, --output <model>", "the model file to write")
  .option(
    "--tagger <name>",
    "a tagger or preset from the list below (default: hybrid, or crf with --template)",
  )
  .option("--dev <file>", "held-out tagged text, to report accuracy on")
  .option("--words-only", "leave out every input column but the word, so that the model can tag raw text")
  .addOption(
    new Option("--tokenizer <kind>", `${TOKENIZER.help}; by default ${TOKENIZER.usual}`).choices(
      TOKENIZER.choices ?? [],
    ),
  )
  .option("--tune", "choose c2 (or an SVM's cost) on --dev, or else on a held-out fifth of the corpus")
  .option("--lexicon <file>", "words, each with the only tags it may take; saved in the model")
  .addOption(threadsOption())
  .addOption(jsonOption())
  .addHelpText("after", () => `${taggerHelp()}\n${EXAMPLES}`)
  .action(run);
addTrainingOptions(addCorpusOptions(command));
