import { Command, Option } from "commander";
import { EXPORT_FORMATS, type ExportFormat, exportModel } from "../compat/export.ts";
import { printNotice } from "./corpus-input.ts";
import { loadModel, modelFile } from "./options.ts";
import { checkOutputs, writeOutput } from "./output.ts";

async function run(name: string, flags: { to: ExportFormat; output: string }): Promise<void> {
  checkOutputs([flags.output], [modelFile(name)]);
  const bytes = exportModel(await loadModel(name), flags.to, { onNotice: printNotice });
  await writeOutput(flags.output, bytes);
}

export const command: Command = new Command("export")
  .description("write a CRF as a model of CRFsuite's or CRF++'s")
  .argument("<model>", "a model file of tagloom's, CRF++'s or CRFsuite's")
  .addOption(
    new Option("--to <format>", "the tool that will read it").choices(EXPORT_FORMATS).makeOptionMandatory(),
  )
  .requiredOption("-o, --output <file>", "the file to write")
  .action(run);
