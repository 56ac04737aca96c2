import { Command } from "commander";
import { checkWritable, writeFileAtomically } from "../node/write-file.ts";
import { fit } from "../taggers/fit.ts";
import { Tagger } from "../taggers/tagger.ts";
import { Team } from "../wasm/team.ts";
import { addCorpusOptions, readCorpusArguments } from "./corpus-input.ts";
import { jsonOption, threadsOption } from "./options.ts";
import { startProgressBar } from "./progress.ts";
import {
  addTrainingOptions,
  readTrainingOptions,
  type TrainingFlags,
  taggerHelp,
} from "./training-options.ts";

type Flags = TrainingFlags & { output: string; tagger?: string; threads: number; json?: boolean };

async function run(paths: string[], flags: Flags): Promise<void> {
  checkWritable(flags.output);
  const team = new Team(flags.threads);
  void team.start();
  const bar = await startProgressBar();
  try {
    const options = { ...(await readTrainingOptions(flags)), tagger: flags.tagger };
    const corpus = await readCorpusArguments(paths, flags);
    const contents = fit(corpus, options, team, ({ fraction, stage }) => bar.update(fraction, stage));
    await writeFileAtomically(flags.output, new Tagger(contents).save());
    const summary = { ...contents.training, seconds: performance.now() / 1000 };
    if (flags.json) console.log(JSON.stringify(summary));
    else console.error(`Saved ${flags.output} in ${summary.seconds.toFixed(2)} s`);
  } finally {
    bar.stop();
    team.stop();
  }
}

export const command: Command = new Command("train")
  .description("train a tagger on tagged text")
  .argument("[corpus...]", "files or folders of tagged text")
  .requiredOption("-o, --output <model>", "the model file to write")
  .option(
    "--tagger <name>",
    "a tagger or preset from the list below (default: hybrid, or crf with --template)",
  )
  .addOption(threadsOption())
  .addOption(jsonOption())
  .addHelpText("after", taggerHelp)
  .action(run);
addTrainingOptions(addCorpusOptions(command));
