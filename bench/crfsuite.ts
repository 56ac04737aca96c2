/**
 * The CRF beside CRFsuite, on the same features and objective: from templates, and from a feature function's objects.
 * Usage: npx tsx bench/crfsuite.ts [templates] [attributes]
 */
import { readFileSync } from "node:fs";
import { attributeCorpus, train } from "tagloom";
import { corpusPath, readSentences, wordsOf } from "./support/corpora.ts";
import {
  median,
  medians,
  runParts,
  runProgram,
  runRival,
  scratch,
  secondsOf,
  tagloom,
  timeCommand,
} from "./support/measure.ts";
import { type Cell, fillPlace, percent, rough, times } from "./support/tables.ts";

/** Where CRFsuite's objective ends when it is left to converge, which would take half as long again. */
const TASKS = [
  { title: "Parts of speech", folder: "conll2000-pos", minimum: 9614.149 },
  { title: "Chunks", folder: "conll2000-chunk", minimum: 8856.487 },
];
const ITERATIONS = 140;
const TAGGED_TOKENS = 10_000_000;

type Iterations = [objective: number, seconds: number][];

function secondsToReach(minimum: number, iterations: Iterations): number {
  const last = iterations.findIndex(([objective]) => objective <= 1.001 * minimum);
  if (last < 0) throw new Error(`CRFsuite did not come within 0.1% of ${minimum}`);
  return iterations.slice(0, last + 1).reduce((sum, [, seconds]) => sum + seconds, 0);
}

const timeRow = (name: string, ours: number, theirs: number): Cell[] => [
  `${name}, s`,
  rough(ours),
  rough(theirs),
  times(theirs / ours),
];
const rateRow = (name: string, ours: number, theirs: number): Cell[] => [
  `${name}, M tokens/s`,
  rough(ours / 1e6),
  rough(theirs / 1e6),
  times(ours / theirs),
];

async function templates(): Promise<void> {
  const [ours, theirs] = [scratch("ours"), scratch("theirs")];
  const rows: Cell[][] = [];
  for (const { title, folder, minimum } of TASKS) {
    const [training, test, template] = ["train.txt", "test.txt", "template"].map((name) =>
      corpusPath(folder, name),
    );
    const rival = <Result>(command: string): Result =>
      runRival("crfsuite_templates.py", [command, corpusPath(folder), theirs, String(ITERATIONS)]);
    const { seconds, objective } = await medians(() => {
      const run = runProgram(
        tagloom("train", training, "--template", template, "--c2", "0.5", "-o", ours, "--json"),
      );
      return { seconds: run.seconds, objective: JSON.parse(run.stdout).objective as number };
    });
    if (objective > 1.001 * minimum) throw new Error(`${objective} is not within 0.1% of ${minimum}`);
    const theirSeconds = secondsToReach(minimum, rival<Iterations>("train"));
    const { accuracy } = JSON.parse(runProgram(tagloom("eval", test, "-m", ours, "--json")).stdout);

    const text = [training, test].map((path) => `${readFileSync(path, "utf8").trim()}\n\n`).join("");
    const tokens = text.match(/^.+$/gm)?.length ?? 0;
    const copies = Math.ceil(TAGGED_TOKENS / tokens);
    const long = scratch("long.txt", Buffer.concat(Array(copies).fill(Buffer.from(text))));
    const tagging = await medians(() => ({
      ours: (copies * tokens) / timeCommand(tagloom("tag", long, "-m", ours)),
      ...rival<{ rate: number; accuracy: number }>("tag"),
    }));
    rows.push(
      [title, ...timeRow("Training", seconds, theirSeconds)],
      [title, ...rateRow("Tagging", tagging.ours, tagging.rate)],
      [title, "Accuracy, %", percent(accuracy), percent(tagging.accuracy), ""],
    );
  }
  fillPlace("crfsuite", ["Task", "Measure", "tagloom", "CRFsuite", "Times as fast"], rows);
}

function featuresOf(word: string, at: number, words: string[]): Record<string, string | number | boolean> {
  const lower = word.toLowerCase();
  const [before, after] = [words[at - 1]?.toLowerCase() ?? "<s>", words[at + 1]?.toLowerCase() ?? "</s>"];
  return {
    bias: 1,
    word,
    lower,
    prefix1: lower.slice(0, 1),
    prefix3: lower.slice(0, 3),
    suffix1: lower.slice(-1),
    suffix2: lower.slice(-2),
    suffix3: lower.slice(-3),
    length: Math.min(word.length, 20) / 10,
    capital: word !== lower,
    digit: /\d/.test(word),
    before,
    after,
    "before.suffix": before.slice(-3),
    "after.suffix": after.slice(-3),
  };
}

function listOf(item: object): string[] {
  return Object.entries(item).flatMap(([key, value]) =>
    typeof value === "string" ? `${key}:${value}` : value ? key : [],
  );
}

async function readItems(
  split: string,
): Promise<{ items: ReturnType<typeof featuresOf>[][]; tags: string[][] }> {
  const sentences = await readSentences("english", `${split}.tsv`);
  return {
    items: wordsOf(sentences).map((words) => words.map(featuresOf)),
    tags: sentences.map((rows) => rows.map(([, tag]) => tag)),
  };
}

async function attributes(): Promise<void> {
  const [training, test] = [await readItems("train"), await readItems("test")];
  const rival = <Result>(command: string, data: object): Result =>
    runRival("crfsuite_attributes.py", [
      command,
      scratch("data.json", JSON.stringify(data)),
      scratch("theirs"),
    ]);
  const start = performance.now();
  const tagger = await train(attributeCorpus(training.items, training.tags), { c2: 1 });
  const seconds = (performance.now() - start) / 1000;
  const { appending, iterations } = rival<{ appending: number; iterations: Iterations }>("train", training);
  const minimum = iterations[iterations.length - 1][0];
  const rows = [timeRow("Training", seconds, appending + secondsToReach(minimum, iterations))];

  const gold = test.tags.flat();
  const forms = { objects: test.items, lists: test.items.map((items) => items.map(listOf)) };
  const theirs = rival<{ rates: Record<string, number>; tags: string[] }>("tag", forms);
  for (const [form, sentences] of Object.entries(forms)) {
    const passes = Array.from({ length: 9 }, () =>
      secondsOf(() => sentences.map((items) => tagger.tag(items))),
    );
    rows.push(rateRow(`Tagging ${form}`, gold.length / median(passes), theirs.rates[form]));
  }
  const scores = [tagger.tagAll(test.items).flat(), theirs.tags].map((tags) =>
    percent(tags.filter((tag, at) => tag === gold[at]).length / gold.length),
  );
  rows.push(["Accuracy, %", ...scores, ""]);
  fillPlace("attributes", ["Measure", "tagloom", "CRFsuite", "Times as fast"], rows);
}

await runParts({ templates, attributes });
