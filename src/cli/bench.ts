import { Command } from "commander";
import { measureSpeed } from "../evaluation/speed.ts";
import { counted } from "../report/report.ts";
import { renderTables } from "../report/terminal.ts";
import { addFormatOptions, type CorpusFlags, readCorpusArguments } from "./corpus-input.ts";
import { jsonOption, loadModel, modelFile, modelOption } from "./options.ts";
import { checkOutputs, print } from "./output.ts";

type Flags = CorpusFlags & { model: string; json?: boolean };

async function run(file: string | undefined, flags: Flags): Promise<void> {
  checkOutputs([undefined], [file, modelFile(flags.model)]);
  const tagger = await loadModel(flags.model, flags.column);
  const corpus = file === undefined ? undefined : await readCorpusArguments([file], flags);
  const speed = measureSpeed(tagger, corpus);
  if (flags.json) return print(JSON.stringify({ tokensPerSecond: speed.decode, ...speed }));
  const title = `${tagger.kind} with ${tagger.labels.length} tags, on ${counted(speed.tokens, "token")} and one thread`;
  const rows = [
    ["First pass, every word new", Math.round(speed.first)],
    ["Decoder, on interned tokens", Math.round(speed.decode)],
    ["tagAll, on strings", Math.round(speed.tagAll)],
    ["tag, a sentence at a time", Math.round(speed.tag)],
  ];
  if (speed.annotate) rows.push([`annotate, with ${tagger.targets.join(", ")}`, Math.round(speed.annotate)]);
  print(renderTables([{ title, columns: ["Path", "Tokens/s"], rows }]));
}

export const command: Command = new Command("bench")
  .description("measure a model's tagging speed on this machine")
  .argument("[file]", "text in any format (default: sentences made up from the model's words)")
  .addOption(modelOption())
  .addOption(jsonOption())
  .action(run);
addFormatOptions(command);
