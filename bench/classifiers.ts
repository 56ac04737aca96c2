/**
 * The speed of maxent, memory, tree and lstm, the last beside spaCy's small English tagger. It fills their
 * tables in docs/benchmarks.md.
 * Usage: npx tsx bench/classifiers.ts
 *
 * TAGLOOM_PYTHON must have spacy and en_core_web_sm. Training is on english, in wall time on two threads. Tagging is
 * from strings to strings, in processor time on one thread, by a model just opened, on text that does not repeat.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { load, tokenize, train } from "tagloom";
import { readCorpus } from "tagloom/node";
import {
  corpusPath,
  fillPlace,
  markdownTable,
  millions,
  processorTime,
  runRival,
  scratchFolder,
  times,
} from "./support/measure.ts";

/** So many characters are about two million tokens, of which spaCy reads every tenth sentence. */
const CHARACTERS = 10_000_000;
const SAMPLE_STEP = 10;

const prose = gunzipSync(readFileSync(corpusPath("english-raw/prose.txt.gz"))).toString();
const sentences = tokenize(prose.slice(0, CHARACTERS)).map((tokens) => tokens.map(({ text }) => text));
const sample = sentences.filter((_, index) => index % SAMPLE_STEP === 0);
const training = await readCorpus(corpusPath("english/train.tsv"));
const count = (value: number): string => Math.round(value).toLocaleString("en");

async function taggingRate(model: Uint8Array, text: string[][]): Promise<number> {
  const tagger = await load(model);
  // The first token opens the model. Loading is not timed for spaCy either.
  tagger.tag(["a"]);
  const [tags, seconds] = await processorTime(() => tagger.tagAll(text));
  return tags.flat().length / seconds;
}

const rows: string[][] = [];
const models = new Map<string, Uint8Array>();
for (const name of ["maxent", "memory", "tree", "lstm"]) {
  const start = performance.now();
  const tagger = await train(training, { tagger: name, threads: 2 });
  const seconds = (performance.now() - start) / 1000;
  const model = tagger.save();
  const rate = await taggingRate(model, sentences);
  models.set(name, model);
  rows.push([
    `\`${name}\``,
    `${seconds.toFixed(1)} s`,
    millions(rate),
    `${(model.length / 1e6).toFixed(2)} MB`,
  ]);
}
const columns = [`${count(sentences.flat().length)} tokens`, "Training", "Tokens/s", "Model"];
fillPlace("benchmarks.md", "classifiers", markdownTable(columns, rows));

const file = join(scratchFolder(), "sample.json");
writeFileSync(file, JSON.stringify(sample));
const spacy = runRival<{ version: string; tokens: number; seconds: number }>("spacy_tagger.py", file);
const [theirs, ours] = [
  spacy.tokens / spacy.seconds,
  await taggingRate(models.get("lstm") as Uint8Array, sample),
];
fillPlace(
  "benchmarks.md",
  "spacy",
  markdownTable(
    [`${count(spacy.tokens)} tokens`, "Tokens/s"],
    [
      [`spaCy ${spacy.version}, en_core_web_sm`, count(theirs)],
      ["`lstm`", `${count(ours)} (${times(ours / theirs)})`],
    ],
  ),
);
