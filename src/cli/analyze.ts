import { Command, Option } from "commander";
import { normalizeCorpus } from "../corpus/normalized.ts";
import { InputError, UsageError } from "../errors.ts";
import { type Analysis, Analyzer } from "../morphology/analyzer.ts";
import { formatLanguage, loadLanguage } from "../morphology/language.ts";
import { normalizePack } from "../morphology/normalize-pack.ts";
import type { LanguagePack } from "../morphology/pack.ts";
import { readText } from "../node/read-text.ts";
import { renderTables } from "../report/terminal.ts";
import { candidatesOf } from "../taggers/rules/candidates.ts";
import { modelFromCorpus, modelFromPack, packOf } from "../taggers/rules/induce.ts";
import type { RulesModel } from "../taggers/rules/model.ts";
import { normalize } from "../text/normalize.ts";
import { addCorpusOptions, type CorpusFlags, readCorpusArguments } from "./corpus-input.ts";
import { jsonOption, loadModel, modelFile, packFile } from "./options.ts";
import { checkOutputs, print, writeOutput } from "./output.ts";

type Flags = CorpusFlags & {
  lang?: string;
  model?: string;
  induce?: string[];
  output?: string;
  json?: boolean;
};

interface Result {
  word: string;
  /** What the rules tagger gives the word out of context. */
  tag: string;
  analyses: Analysis[];
}

/** The pack that the flags name or induce. */
async function choosePack(flags: Flags): Promise<LanguagePack> {
  if (flags.model !== undefined) {
    const { model, language } = (await loadModel(flags.model)).contents;
    if (model.kind === "rules") return packOf(model as RulesModel, language);
    if (language) return language;
    throw new InputError("holds no language pack; give a rules model, or use --lang", { file: flags.model });
  }
  const pack = flags.lang === undefined ? undefined : await loadLanguage(flags.lang);
  if (flags.induce) {
    const corpus = normalizeCorpus(await readCorpusArguments(flags.induce, flags));
    if (corpus.labelNames.length === 0) throw new InputError("the corpus has no tags to induce a pack from");
    return packOf(modelFromCorpus(corpus, pack && normalizePack(pack, normalize)), pack);
  }
  if (!pack) throw new UsageError("name a language with --lang, a model with -m, or a corpus with --induce");
  return pack;
}

function rowsOf({ word, tag, analyses }: Result): string[][] {
  if (analyses.length === 0) return [[word, tag, "no analysis", "", "", ""]];
  return analyses.map(({ tag, kind, morphemes, features }) => [
    word,
    tag,
    kind,
    morphemes.map(({ text, entry }) => entry?.form ?? text).join(" + "),
    morphemes.flatMap(({ entry }) => entry?.gloss ?? []).join(" + "),
    Object.entries(features)
      .map((feature) => feature.join("="))
      .join(" "),
  ]);
}

function describe(words: string[], pack: LanguagePack, json?: boolean): string {
  if (!pack.morphology && pack.patterns.length === 0)
    throw new InputError(
      `the pack "${pack.code}" has no dictionaries; add some, or draw them from a corpus with --induce`,
    );
  const model = modelFromPack(normalizePack(pack, normalize));
  const candidates = candidatesOf(model);
  const analyzer = new Analyzer(model.morphology);
  const results = words.map(
    (word): Result => ({
      word,
      tag: model.labels[candidates(normalize(word))[0]],
      analyses: analyzer.analyze(normalize(word)),
    }),
  );
  const columns = ["word", "tag", "kind", "morphemes", "gloss", "features"];
  const table = { title: `Analyses in ${pack.name}`, columns, rows: results.flatMap(rowsOf) };
  return json ? JSON.stringify({ words: results }) : renderTables([table]);
}

async function run(given: string[], flags: Flags): Promise<void> {
  const readsWords = given.length === 0 && flags.output === undefined;
  const inputs = [modelFile(flags.model), packFile(flags.lang), ...(flags.induce ?? [])];
  checkOutputs([flags.output], readsWords ? [...inputs, "-"] : inputs);
  const pack = await choosePack(flags);
  if (flags.output !== undefined) {
    await writeOutput(flags.output, await formatLanguage(pack));
    if (flags.output !== "-") console.error(`Saved ${flags.output}`);
    if (given.length === 0) return;
  }
  if (given.length === 0 && process.stdin.isTTY)
    throw new UsageError("give words to analyse, or -o to write the pack");
  const text = given.length > 0 ? given.join(" ") : await readText("-", flags.encoding);
  print(describe(text.match(/\S+/g) ?? [], pack, flags.json), flags.output);
}

export const command: Command = new Command("analyze")
  .description("show every morphological analysis of words, or write a language pack for editing")
  .argument("[word...]", "words to analyse (default: those on standard input)")
  .option("--lang <code-or-file>", "a language pack, such as trp")
  .addOption(
    new Option("-m, --model <model>", "use the pack that a model holds").conflicts(["lang", "induce"]),
  )
  .option("--induce <corpus...>", "induce dictionaries and rules from tagged text, on top of any --lang")
  .option("-o, --output <file>", "write the pack as YAML")
  .addOption(jsonOption())
  .addHelpText(
    "after",
    "\nExamples:\n  tagloom analyze bukumuini chakha --lang trp\n  tagloom analyze --induce corpus.tsv -o pack.yaml",
  )
  .action(run);
addCorpusOptions(command);
