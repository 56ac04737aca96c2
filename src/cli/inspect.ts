import { Command } from "commander";
import { renderTables } from "../report/terminal.ts";
import { describeTagger } from "../taggers/describe.ts";
import { jsonOption, loadModel, parseCount } from "./options.ts";

async function run(name: string, flags: { top: number; json?: boolean }): Promise<void> {
  const tables = describeTagger(await loadModel(name), flags.top);
  console.log(flags.json ? JSON.stringify({ tables }) : renderTables(tables));
}

export const command: Command = new Command("inspect")
  .description("show a model's settings, tags, and strongest features or rules")
  .argument("<model>", "a model file, or an embedded model: en or hi")
  .option("--top <count>", "rows in each ranked table", parseCount, 20)
  .addOption(jsonOption())
  .action(run);
