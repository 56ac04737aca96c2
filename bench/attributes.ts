/**
 * Training and tagging from a feature function's objects, beside python-crfsuite on the same ones, and `tag` on
 * words a sentence at a time beside `tagAll`. Usage: npx tsx bench/attributes.ts [CORPUS]
 */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attributeCorpus, train } from "tagloom";
import {
  corpusPath,
  markdownTable,
  median,
  millions,
  percent,
  runRival,
  scratchFolder,
  times,
} from "./support/measure.ts";

const CORPUS = process.argv[2] ?? "english";
const RIVAL = "crfsuite_attributes.py";
const folder = scratchFolder();
const [data, model] = ["data.json", "model"].map((name) => join(folder, name));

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

function read(part: string) {
  const blocks = readFileSync(corpusPath(CORPUS, `${part}.tsv`), "utf8")
    .trim()
    .split("\n\n");
  const rows = blocks.map((block) => block.split("\n").map((line) => line.split("\t")));
  const [words, tags] = [0, 1].map((column) => rows.map((sentence) => sentence.map((row) => row[column])));
  return { rows, words, tags, items: words.map((sentence) => sentence.map(featuresOf)) };
}

const [training, test] = [read("train"), read("test")];
const gold = test.tags.flat();
const accuracyOf = (tags: string[]): string =>
  percent(tags.filter((tag, at) => tag === gold[at]).length / gold.length);

function rateOf(tagAll: () => unknown): number {
  const rates = Array.from({ length: 21 }, () => {
    const start = performance.now();
    tagAll();
    return (1000 * gold.length) / (performance.now() - start);
  });
  return median(rates);
}

const runs = [];
for (let run = 0; run < 3; run++) {
  const start = performance.now();
  const tagger = await train(attributeCorpus(training.items, training.tags), { c2: 1 });
  runs.push({ tagger, seconds: (performance.now() - start) / 1000 });
}
const [{ tagger }] = runs;
const seconds = median(runs.map((run) => run.seconds));
writeFileSync(data, JSON.stringify({ items: training.items, tags: training.tags }));
const { appending, iterations } = runRival<{ appending: number; iterations: number[][] }>(
  RIVAL,
  "train",
  data,
  model,
);
const minimum = iterations[iterations.length - 1][0];
const needed = iterations.slice(0, 1 + iterations.findIndex(([loss]) => loss <= 1.001 * minimum));
const rivalSeconds = needed.reduce((sum, [, taken]) => sum + taken, appending);

const listOf = (item: object): string[] =>
  Object.entries(item).flatMap(([key, value]) =>
    typeof value === "string" ? `${key}:${value}` : value ? key : [],
  );
const forms = { objects: test.items, lists: test.items.map((items) => items.map(listOf)) };
writeFileSync(data, JSON.stringify(forms));
const rival = runRival<{ rates: Record<string, number>; tags: string[] }>(RIVAL, "tag", data, model);
const tagging = Object.entries(forms).map(([form, sentences]) => {
  const rate = rateOf(() => sentences.map((items) => tagger.tag(items)));
  return [
    `Tagging ${form}, tokens/s`,
    millions(rate),
    millions(rival.rates[form]),
    times(rate / rival.rates[form]),
  ];
});
console.log(
  markdownTable(
    [CORPUS, "tagloom", "python-crfsuite", "Ratio"],
    [
      ["Objective", Number(tagger.contents.training?.objective).toFixed(1), minimum.toFixed(1), ""],
      ["Test accuracy", accuracyOf(tagger.tagAll(test.items).flat()), accuracyOf(rival.tags), ""],
      [
        "Training to within 0.1%, s",
        seconds.toFixed(2),
        rivalSeconds.toFixed(1),
        times(rivalSeconds / seconds),
      ],
      ...tagging,
    ],
  ),
);

const ofWords = await train(training.rows, { tagger: "crf", maxPasses: 10 });
const together = rateOf(() => ofWords.tagAll(test.words));
const apart = rateOf(() => test.words.map((words) => ofWords.tag(words)));
console.log(
  `\n${markdownTable(["Words, tokens/s", "`tagAll`", "`tag`", "Share"], [[CORPUS, millions(together), millions(apart), percent(apart / together)]])}`,
);
