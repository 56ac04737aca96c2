import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { Command } from "commander";
import { ModelError } from "../errors.ts";
import { FORMAT_NAMES } from "../formats/format.ts";
import shippedPacks from "../generated/languages.ts";
import embeddedModels from "../generated/models.ts";
import { loadLanguage } from "../morphology/language.ts";
import { isOfLemmas } from "../taggers/contents.ts";
import { TRAINERS } from "../taggers/fitting/trainers.ts";
import { takesAttributes } from "../taggers/tagging/engine.ts";
import { printNotice } from "./corpus-input.ts";
import { loadModel, modelFile } from "./options.ts";
import { checkOutputs, writeOutput } from "./output.ts";
import { TAGGED_FORMATS } from "./tagged-formats.ts";

/** A model's name, and its file in base 64. */
type PageModel = { name: string; data: string };

/** The built page has an empty element for its catalogue, whose shape is in playground/state/catalogue.ts. */
const PAGE = new URL("../playground.html", import.meta.url);
const CATALOGUE = /(?<=id="catalogue">)\{\}/;

const languageName = (code: string): string =>
  new Intl.DisplayNames("en", { type: "language" }).of(code) ?? code;

/** The page corrects one column, so it leaves out the files that hold the embedded models' further targets. */
const pageModels = new Map([...embeddedModels].filter(([name]) => shippedPacks.has(name)));

/** The page carries the embedded models anyway, so it needs only the name of one of those. */
async function givenModel(name: string): Promise<string | PageModel> {
  if (pageModels.has(name)) return languageName(name);
  const tagger = await loadModel(name);
  if (tagger.contents.model.columnCount > 1 || takesAttributes(tagger.contents))
    throw new ModelError(
      `${name}: reads more than words; the playground needs a model that reads only words`,
    );
  if (isOfLemmas(tagger.contents))
    throw new ModelError(`${name}: gives only lemmas; the playground needs a model of tags`);
  return { name: basename(name), data: Buffer.from(tagger.save()).toString("base64") };
}

async function run({ output, model }: { output: string; model?: string }): Promise<void> {
  checkOutputs([output], [modelFile(model)]);
  const given = model === undefined ? undefined : await givenModel(model);
  const packs = await Promise.all([...shippedPacks.keys()].map(loadLanguage));
  const models: PageModel[] = [];
  for (const [code, read] of pageModels)
    models.push({ name: languageName(code), data: (await read()).default });
  const catalogue = {
    families: [...TRAINERS.keys()],
    formats: FORMAT_NAMES,
    taggedFormats: TAGGED_FORMATS,
    languages: packs.map(({ code, name }) => ({ code, name })),
    models,
    given,
  };
  // With no "<" in it, nothing in the catalogue can end its element.
  const json = JSON.stringify(catalogue).replaceAll("<", "\\u003c");
  const page = await readFile(PAGE, "utf8");
  await writeOutput(
    output,
    page.replace(CATALOGUE, () => json),
  );
  printNotice("wrote the playground; open the file in a browser");
}

const EXAMPLE = `
Example:
  tagloom playground -m my.tagloom -o playground.html`;

export const command: Command = new Command("playground")
  .description("write one web page, which works offline, to correct tags, retrain and export")
  .requiredOption("-o, --output <file>", "the HTML file to write")
  .option("-m, --model <model>", "the model that suggests tags at first: a file, en or hi")
  .addHelpText("after", EXAMPLE)
  .action(run);
