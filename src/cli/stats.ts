import { Command } from "commander";
import { statistics } from "../evaluation/statistics.ts";
import { TABLE_IDS } from "../report/report.ts";
import { statisticsReport } from "../report/statistics-report.ts";
import { addCorpusOptions, type CorpusFlags, readCorpusArguments } from "./corpus-input.ts";
import { addReportOptions, deliver, nameFiles, prepareOutputs, type ReportFlags } from "./report-output.ts";

const COMMONEST_WORDS = 100;

async function run(paths: string[], flags: CorpusFlags & ReportFlags): Promise<void> {
  prepareOutputs(flags, TABLE_IDS.statistics, paths);
  const corpus = await readCorpusArguments(paths, flags);
  const stats = statistics(corpus, { commonest: Math.max(COMMONEST_WORDS, flags.top) });
  await deliver(stats, statisticsReport(stats, `Statistics of ${nameFiles(paths)}`), flags);
}

export const command: Command = new Command("stats")
  .description("describe a corpus, and point out suspect tags")
  .argument("<corpus...>", "files or folders of tagged text")
  .addHelpText("after", "\nExample:\n  tagloom stats corpus.tsv --html stats.html")
  .action(run);
addCorpusOptions(addReportOptions(command));
