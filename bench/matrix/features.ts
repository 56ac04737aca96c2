/**
 * Everything but the choice of tagger, in Node, in Chromium and on the command line, on a small and a large input.
 * Usage: npx tsx bench/matrix/features.ts [SIZE [PATTERN]]
 *
 * SIZE is `small` or `large`, and PATTERN picks jobs by name. With them the table is only printed.
 */
import { mkdirSync, readFileSync } from "node:fs";
import { formatCorpus, parseCorpus, train } from "tagloom";
import { Random } from "../../src/random.ts";
import { launchChromium } from "../../test/support/browser.ts";
import {
  asColumns,
  corpusPath,
  readSentences,
  type TaggedSentence,
  treebankPath,
  wordsOf,
} from "../support/corpora.ts";
import { DOCUMENTS, documentOf, paragraphsOf } from "../support/documents.ts";
import { type Host, inChromium, inNode, type Library } from "../support/hosts.ts";
import { medians, runProgram, scratch, tagloom, timeCommand } from "../support/measure.ts";
import { type Cell, fillPlace, printTable, rough } from "../support/tables.ts";
import { CORPUS_FORMATS, type Context, JOBS, type Job } from "./jobs.ts";

const SIZES: Record<string, { sentences: number; treebank: string }> = {
  small: { sentences: 100, treebank: treebankPath("mr_ufal", "train") },
  large: { sentences: 6000, treebank: treebankPath("tr_imst", "train") },
};
const VECTOR_LENGTH = 50;
const LONG_SECONDS = 4;

// The news text spells brackets as `-LRB-` and so on, which bracketed trees cannot hold as words.
const news = (await readSentences("conll2000-pos/train.txt")).filter(
  (rows) => !rows.some(([word]) => /^-[LR].B-$/.test(word)),
);
/** The news is retagged with the tags of `en`, by a weaker tagger so that `en` has errors to report. */
const annotator = await train(await readSentences("english-10k/train.tsv"), { tagger: "hmm" });

/** Writes the jobs' inputs, and gives the number of tokens in each. */
function writeInputs(size: string): (input: string) => number {
  const words = wordsOf(news.slice(0, SIZES[size].sentences));
  const sentences = annotator
    .tagAll(words)
    .map((tags, at): TaggedSentence => tags.map((tag, token) => [words[at][token], tag]));
  for (const format of CORPUS_FORMATS) scratch(format, formatCorpus(sentences, format));
  const paragraphs = paragraphsOf(formatCorpus(sentences, "text"));
  for (const [name, layout] of Object.entries(DOCUMENTS)) scratch(name, documentOf(layout, paragraphs));
  mkdirSync(scratch("folder"), { recursive: true });
  for (const [number, text] of paragraphs.entries()) scratch(`folder/${number}.txt`, text);

  const seed = sentences.slice(0, sentences.length / 5);
  const random = new Random(1);
  const vector = (): string =>
    Array.from({ length: VECTOR_LENGTH }, () => random.next().toFixed(4)).join(" ");
  const entries = [...new Map(sentences.flat())];
  scratch("seed", asColumns(seed));
  scratch("raw", formatCorpus(sentences, "tokens"));
  scratch("dictionary", asColumns([entries]));
  scratch("vectors", entries.map(([word]) => `${word} ${vector()}\n`).join(""));
  const treebank = readFileSync(SIZES[size].treebank);
  scratch("treebank", treebank);
  const counts: Record<string, number> = {
    seed: seed.flat().length,
    treebank: parseCorpus(treebank).tokens.length,
  };
  return (input) => counts[input] ?? words.flat().length;
}

/** The models that the jobs tag with, each trained when first needed. */
const english = treebankPath("en_ewt", "dev");
const untrained = new Map(
  Object.entries({
    learned: [english, "--tokenizer", "learned"],
    parts: [english, "--column", "FEATS", "--tag-parts", "on", "--tokenizer", "rules"],
    chunks: [corpusPath("conll2000-chunk/test.txt"), "--words-only"],
    informed: [
      corpusPath("english-10k/train.tsv"),
      ...["raw", "vectors", "dictionary"].flatMap((resource) => [`--${resource}`, scratch(resource)]),
    ],
  }),
);

async function timeCall(library: Library, host: Host, job: Job, call: Job["call"]): Promise<number> {
  const { input, model, resource } = job;
  const options = { ...job.options, ...(resource && { [resource]: await host.bytes(resource) }) };
  const tagger = model && (await library.load(model === "en" ? model : await host.bytes(model), options));
  if (tagger) tagger.tag(["Opening"]);
  const context = { library, tagger, options, text: await host.text(input) } as Context;
  const start = performance.now();
  await call?.(context);
  return (performance.now() - start) / 1000;
}

function measure(job: Job): Promise<Record<string, number>> {
  const { input, model, resource, call } = job;
  const recipe = model && untrained.get(model);
  if (recipe) {
    runProgram(tagloom("train", ...recipe, "-o", scratch(model)));
    untrained.delete(model);
  }
  const command = tagloom(...job.command, scratch(input));
  if (model && model !== "en") command.push("-m", scratch(model));
  if (resource) command.push(`--${resource}`, scratch(resource));
  const work = `(library, host, job) => (${timeCall})(library, host, job, ${call})`;
  return medians(
    async () => ({
      ...(call && {
        node: inNode<Job, number>(work, job),
        chromium: await inChromium<Job, number>(browser, work, job),
      }),
      command: timeCommand(command),
    }),
    LONG_SECONDS,
  );
}

const [only, pattern = ""] = process.argv.slice(2);
const browser = await launchChromium();
for (const size of only ? [only] : Object.keys(SIZES)) {
  const tokensIn = writeInputs(size);
  const results: { row: Cell[]; job: Job; rate: number }[] = [];
  for (const job of JOBS.filter(({ name }) => new RegExp(pattern, "i").test(name))) {
    console.error(`${size}: ${job.name}`);
    const { node, chromium, command } = await measure(job);
    const tokens = tokensIn(job.input);
    const row = [
      job.name,
      tokens,
      ...[node, chromium, command].map((time) => (time ? rough(1000 * time) : "")),
    ];
    results.push({ row, job, rate: tokens / Math.max(node ?? 0, chromium ?? 0, command) });
  }
  const columns = ["Job", "Tokens", "Node, ms", "Chromium, ms", "Command, ms"];
  const rows = results.map(({ row }) => row);
  if (only) printTable(columns, rows);
  else fillPlace(`features-${size}`, columns, rows);
  const slowest = results.filter(({ job }) => job.command[0] !== "train").sort((a, b) => a.rate - b.rate);
  printTable(
    [`Slowest on the ${size} input, training aside`, "Tokens/s where it is slowest"],
    slowest.slice(0, 8).map(({ job, rate }) => [job.name, rough(rate)]),
  );
}
await browser.close();
