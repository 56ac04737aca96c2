import { Command } from "commander";
import { evaluate } from "../evaluation/evaluate.ts";
import { evaluationReport } from "../report/evaluation-report.ts";
import { renderTables } from "../report/terminal.ts";
import { addCorpusOptions, type CorpusFlags, readCorpusArguments } from "./corpus-input.ts";
import { jsonOption, loadModel, modelOption } from "./options.ts";

async function run(paths: string[], flags: CorpusFlags & { model: string; json?: boolean }): Promise<void> {
  const result = evaluate(await loadModel(flags.model), await readCorpusArguments(paths, flags));
  const { sections } = evaluationReport(result, flags.model);
  console.log(flags.json ? JSON.stringify(result) : renderTables(sections.slice(0, 1)));
}

export const command: Command = new Command("eval")
  .description("score a model against gold tags")
  .argument("<corpus...>", "files or folders of tagged text")
  .addOption(modelOption())
  .addOption(jsonOption())
  .action(run);
addCorpusOptions(command);
