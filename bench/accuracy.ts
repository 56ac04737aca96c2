/**
 * Measures the tables of docs/choosing-a-tagger.md, and rewrites them in place.
 * Usage: npx tsx bench/accuracy.ts [rivals] [brown] [taggers]   (all three by default, which takes several minutes)
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Corpus, evaluate, load, type Tagger, train } from "tagloom";
import { readCorpus } from "tagloom/node";
import {
  corpusPath,
  fillPlace,
  markdownTable,
  median,
  millions,
  percent,
  runRival,
  scratchFolder,
  times,
} from "./support/measure.ts";

const PAGE = "choosing-a-tagger.md";
const TAGGERS = [
  "baseline",
  "ngram",
  "rules",
  "hmm",
  "brill",
  "memory",
  "tree",
  "maxent",
  "lstm",
  "svm",
  "crf",
  "vote",
  "hybrid",
];
/** The best of NLTK's taggers, UDPipe 1, MarMoT and CRFsuite on each test file, as recorded. */
const BEST_RIVALS: [corpus: string, rival: string, accuracy: number][] = [
  ["english", "CRFsuite", 0.9505],
  ["hindi", "CRFsuite", 0.973],
  ["gujarati", "CRFsuite", 0.9237],
  ["bengali", "CRFsuite", 0.8559],
  ["magahi", "MarMoT", 0.909],
  ["telugu", "CRFsuite", 0.8255],
  ["czech", "CRFsuite", 0.8155],
];
const RUNS = 5;

const read = (name: string, ...splits: string[]): Promise<Corpus> =>
  readCorpus(splits.map((split) => corpusPath(name, `${split}.tsv`)));
const count = (value: number): string => value.toLocaleString("en");

async function againstRivals(name: string, rivals: typeof BEST_RIVALS): Promise<void> {
  const rows: string[][] = [];
  let reductions = 0;
  for (const [corpus, rival, theirs] of rivals) {
    const training = await read(corpus, "train");
    const { accuracy } = evaluate(await train(training), await read(corpus, "test"));
    const reduction = (accuracy - theirs) / (1 - theirs);
    reductions += reduction;
    const size = [training.tokens.length, training.labelNames.length].map(count);
    rows.push([
      corpus,
      ...size,
      `${rival} ${percent(theirs)}`,
      percent(accuracy),
      `${(100 * reduction).toFixed(1)}%`,
    ]);
  }
  if (rows.length > 1)
    rows.push(["Mean", "", "", "", "", `${((100 * reductions) / rows.length).toFixed(1)}%`]);
  fillPlace(
    PAGE,
    name,
    markdownTable(["Corpus", "Training tokens", "Tags", "Best rival", "`hybrid`", "Fewer errors"], rows),
  );
}

/** Tokens a second from arrays of strings: for a model just opened, and again once it has met the words. */
async function taggingRates(bytes: Uint8Array, { types, tokens, sentenceStarts }: Corpus): Promise<number[]> {
  const words = Array.from(tokens, (type) => types.columns[0][type]);
  const sentences = Array.from(sentenceStarts.subarray(1), (end, index) =>
    words.slice(sentenceStarts[index], end),
  );
  const rate = (tagger: Tagger): number => {
    const start = performance.now();
    tagger.tagAll(sentences);
    return words.length / ((performance.now() - start) / 1000);
  };
  const [first, again]: number[][] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    const tagger = await load(bytes);
    tagger.tag(["Opening", "the", "model"]);
    first.push(rate(tagger));
    again.push(rate(tagger));
  }
  return [first, again].map(median);
}

async function compareTaggers(): Promise<void> {
  const [training, test, unseen] = await Promise.all([
    read("hindi", "train"),
    read("hindi", "test"),
    read("hindi", "dev", "test"),
  ]);
  const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(2)} MB`;
  const rows: string[][] = [];
  let last = { seconds: 0, rates: [0] };
  for (const name of TAGGERS) {
    const start = performance.now();
    const tagger = await train(training, { tagger: name });
    const seconds = (performance.now() - start) / 1000;
    const bytes = tagger.save();
    last = { seconds, rates: await taggingRates(bytes, unseen) };
    rows.push([
      `\`${name}\``,
      percent(evaluate(tagger, test).accuracy),
      `${seconds.toFixed(1)} s`,
      ...last.rates.map(millions),
      megabytes(bytes.length),
    ]);
  }
  const model = join(scratchFolder(), "model");
  const rival = runRival<{ seconds: number; rate: number; accuracy: number }>(
    "crfsuite_words.py",
    corpusPath("hindi"),
    model,
  );
  rows.push([
    "CRFsuite",
    percent(rival.accuracy),
    `${rival.seconds.toFixed(1)} s`,
    millions(rival.rate),
    millions(rival.rate),
    megabytes(readFileSync(model).length),
  ]);
  rows.push([
    "`hybrid` against CRFsuite",
    "",
    times(rival.seconds / last.seconds),
    ...last.rates.map((rate) => times(rate / rival.rate)),
    "",
  ]);
  fillPlace(
    PAGE,
    "taggers",
    markdownTable(["Tagger", "Accuracy", "Training", "Tokens/s, first", "Tokens/s, again", "Model"], rows),
  );
}

const isAsked = (name: string): boolean => process.argv.length === 2 || process.argv.includes(name);
if (isAsked("rivals")) await againstRivals("rivals", BEST_RIVALS);
if (isAsked("brown")) await againstRivals("brown", [["brown", "MarMoT", 0.9694]]);
if (isAsked("taggers")) await compareTaggers();
