import { Command, Option } from "commander";
import { unpackAttributes } from "../corpus/attributes.ts";
import { UsageError } from "../errors.ts";
import { mapTypes } from "../evaluation/contexts.ts";
import { sumOf } from "../evaluation/counting.ts";
import { parseCorpus } from "../formats/parse.ts";
import { loadLanguage } from "../morphology/language.ts";
import { readText } from "../node/read-text.ts";
import { renderTables } from "../report/terminal.ts";
import type { Table } from "../table.ts";
import { type Explanation, explain } from "../taggers/crf/explain.ts";
import { previewTemplates } from "../taggers/crf/preview.ts";
import { describeTagger } from "../taggers/describe.ts";
import type { Tagger, Token } from "../taggers/tagger.ts";
import { takesAttributes } from "../taggers/tagging/engine.ts";
import { addCorpusOptions, type CorpusFlags, readCorpusArguments } from "./corpus-input.ts";
import { jsonOption, loadModel, modelFile, packFile, parseCount } from "./options.ts";
import { checkOutputs, print } from "./output.ts";
import { nameTemplate } from "./template-errors.ts";

type Flags = CorpusFlags & {
  top?: number;
  explain?: string;
  template?: string;
  sentence: number;
  lang?: string;
  json?: boolean;
};

/** What is printed: the tables or, with --json, the data. */
interface Findings {
  data: object;
  tables: Table[];
}

/** The text of --explain as sentences: raw text, `word/column` tokens, or lines of a CRFsuite data file. */
function sentencesIn(text: string, tagger: Tagger): Token[][] {
  const { columnCount } = tagger.contents.model;
  if (takesAttributes(tagger.contents)) {
    const corpus = parseCorpus(text, { format: "crfsuite" });
    return mapTypes(corpus, (type) => unpackAttributes(corpus.types.columns[0][type]));
  }
  if (columnCount === 1)
    return tagger.tagText(text).map((tokens) => tokens.map((token) => token.word ?? token.text));
  const rows = (text.match(/\S+/g) ?? []).map((token) => {
    const fields = token.split("/");
    if (fields.length < columnCount)
      throw new UsageError(
        `this model reads ${columnCount} columns for each token; join them with slashes, as in dogs/NNS`,
      );
    return [fields.splice(0, fields.length - columnCount + 1).join("/"), ...fields];
  });
  return [rows];
}

function explanationTable(explanation: Explanation & { word: string }, top: number): Table {
  const { word, tag, probability, runnerUp, contributions } = explanation;
  const row = (name: string, parts: typeof contributions): Table["rows"][number] => {
    const own = sumOf(parts, ({ forTag }) => forTag);
    const other = sumOf(parts, ({ forRunnerUp }) => forRunnerUp);
    return [name, ...[own, other, own - other].map((score) => Number(score.toFixed(3)) || 0)];
  };
  const rest = contributions.slice(top);
  const rival = runnerUp ? `, not ${runnerUp.tag} (${runnerUp.probability.toFixed(3)})` : "";
  return {
    title: `${word}: ${tag} (${probability.toFixed(3)})${rival}`,
    columns: ["Feature", tag, runnerUp?.tag ?? "", "Difference"],
    rows: [
      ...contributions.slice(0, top).map((part) => row(part.feature, [part])),
      ...(rest.length > 0 ? [row(`(${rest.length} more)`, rest)] : []),
      row("(total)", contributions),
    ],
  };
}

function explainText(tagger: Tagger, text: string, top: number): Findings {
  if (text.trim() === "") throw new UsageError("--explain needs a sentence");
  const tokens = sentencesIn(text, tagger).flatMap((sentence) =>
    explain(tagger, sentence).map((explanation, token) => ({
      word: takesAttributes(tagger.contents) ? `token ${token + 1}` : String([sentence[token]].flat()[0]),
      ...explanation,
    })),
  );
  return { data: { tokens }, tables: tokens.map((token) => explanationTable(token, top)) };
}

async function preview(file: string, paths: string[], flags: Flags): Promise<Findings> {
  const { sentence, lang } = flags;
  const template = await readText(file);
  const language = lang === undefined ? undefined : await loadLanguage(lang);
  const data = previewTemplates(template, await readCorpusArguments(paths, flags), { sentence, language });
  const total = (key: "attributes" | "weights"): number => sumOf(data.templates, (row) => row[key]);
  const counts = data.templates.map(({ template: text, attributes, weights }) => [text, attributes, weights]);
  const expansions = data.tokens
    .slice(0, flags.top ?? 3)
    .flatMap(({ word, attributes }) => attributes.map((name, index) => [index === 0 ? word : "", name]));
  const tables = [
    {
      title: "Templates",
      columns: ["Template", "Attributes", "Weights"],
      rows: [...counts, ["(total)", total("attributes"), total("weights")]],
    },
    { title: `The start of sentence ${sentence}`, columns: ["Token", "Attribute"], rows: expansions },
  ];
  return { data, tables };
}

async function inspect(paths: string[], flags: Flags): Promise<Findings> {
  const { template, explain: text, top } = flags;
  if (template !== undefined)
    return preview(template, paths, flags).catch((error) => Promise.reject(nameTemplate(error, template)));
  if (paths.length > 1) throw new UsageError("give one model, or --template and a corpus");
  const tagger = await loadModel(paths[0], flags.column);
  if (text !== undefined) return explainText(tagger, text, top ?? 6);
  const tables = describeTagger(tagger, top);
  return { data: { tables }, tables };
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const inputs = flags.template === undefined ? paths.map(modelFile) : [...paths, flags.template];
  checkOutputs([undefined], [...inputs, packFile(flags.lang)]);
  const { data, tables } = await inspect(paths, flags);
  print(flags.json ? JSON.stringify(data) : renderTables(tables));
}

const EXAMPLES = `
Examples:
  tagloom inspect my.tagloom
  tagloom inspect en --explain "Time flies like an arrow."
  tagloom inspect chunks.tagloom --explain "Time/NN flies/VBZ"
  tagloom inspect --template template train.txt`;

export const command: Command = new Command("inspect")
  .description("show a model's settings and strongest features, explain its tags, or preview templates")
  .argument("<model-or-corpus...>", "a model file, or en or hi; with --template, a corpus")
  .option("--explain <sentence>", "show the features behind each tag, against the runner-up")
  .addOption(
    new Option("--template <file>", "show what these templates expand to on the corpus").conflicts("explain"),
  )
  .option("--sentence <number>", "with --template, the sentence to spell out", parseCount, 1)
  .option("--lang <code-or-file>", "with --template, the language pack for its functions")
  .option(
    "--top <count>",
    "rows in a ranked table (default: 20), features of a tag (6), or tokens to preview (3)",
    parseCount,
  )
  .addOption(jsonOption())
  .addHelpText("after", EXAMPLES)
  .action(run);
addCorpusOptions(command);
