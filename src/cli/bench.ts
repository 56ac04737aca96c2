import { Command } from "commander";
import { measureSpeed } from "../evaluation/speed.ts";
import { renderTables } from "../report/terminal.ts";
import { addFormatOptions, type CorpusFlags, readCorpusArguments } from "./corpus-input.ts";
import { jsonOption, loadModel, modelFile, modelOption } from "./options.ts";
import { checkOutputs, print } from "./output.ts";

async function run(
  file: string | undefined,
  flags: CorpusFlags & { model: string; json?: boolean },
): Promise<void> {
  checkOutputs([undefined], [file, modelFile(flags.model)]);
  const tagger = await loadModel(flags.model);
  const speed = measureSpeed(
    tagger,
    file === undefined ? undefined : await readCorpusArguments([file], flags),
  );
  if (flags.json) return print(JSON.stringify({ tokensPerSecond: speed.decode, ...speed }));
  const count = (value: number): string => Math.round(value).toLocaleString("en");
  const table = {
    title: `${tagger.kind} with ${tagger.labels.length} tags, on ${count(speed.tokens)} tokens and one thread`,
    columns: ["Path", "Tokens/s"],
    rows: [
      ["First pass, every word new", count(speed.first)],
      ["Decoder, on interned tokens", count(speed.decode)],
      ["tagAll, on strings", count(speed.tagAll)],
      ["tag, a sentence at a time", count(speed.tag)],
    ],
  };
  print(renderTables([table]));
}

export const command: Command = new Command("bench")
  .description("measure a model's tagging speed on this machine")
  .argument("[file]", "text in any format (default: sentences made up from the model's words)")
  .addOption(modelOption())
  .addOption(jsonOption())
  .action(run);
addFormatOptions(command);
