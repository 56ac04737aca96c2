/**
 * The taggers' accuracy on the test files.
 * Usage: npx tsx bench/accuracy.ts [rivals] [taggers] [presets] [baum-welch]
 */
import { type CorpusInput, evaluate, type TrainOptions, train } from "tagloom";
import { readSentences, readSplit } from "./support/corpora.ts";
import { runParts } from "./support/measure.ts";
import { type Cell, fillPlace, percent } from "./support/tables.ts";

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
const CORPORA = BEST_RIVALS.map(([corpus]) => corpus);
/** NLTK 3.10.3 on those corpora, as recorded, and the tagger or preset that does the same. */
const NLTK: [name: string, ours: string, scores: number[]][] = [
  ["unigram", "ngram:unigram", [86.2, 91.57, 86.97, 80.06, 86.55, 72.83, 62.21]],
  ["trigram chain", "ngram:trigram", [87.24, 93.65, 87.23, 80.27, 86.55, 72.16, 63.91]],
  ["Brill", "brill:nltk", [89.43, 95.08, 87.46, 80.99, 86.9, 72.55, 65.83]],
  ["TnT", "hmm:tnt", [92.59, 95.81, 90.75, 83.86, 88.43, 80.93, 79.36]],
];
const SEED_SENTENCES = 100;
const RAW_TOKENS = 40_000;

async function score(corpus: string, training: CorpusInput, options?: TrainOptions): Promise<number> {
  return evaluate(await train(training, options), await readSplit(corpus, "test")).accuracy;
}

async function againstRivals(place: string, rivals: typeof BEST_RIVALS): Promise<void> {
  const rows: Cell[][] = [];
  let reductions = 0;
  for (const [corpus, rival, theirs] of rivals) {
    const training = await readSplit(corpus, "train");
    const ours = await score(corpus, training);
    const reduction = (ours - theirs) / (1 - theirs);
    reductions += reduction;
    const size = [training.tokens.length, training.labelNames.length];
    rows.push([corpus, ...size, rival, percent(theirs), percent(ours), percent(reduction, 1)]);
  }
  if (rows.length > 1) rows.push(["Mean", "", "", "", "", "", percent(reductions / rows.length, 1)]);
  const columns = ["Best rival", "Rival's accuracy, %", "`hybrid`'s accuracy, %", "Fewer errors, %"];
  fillPlace(place, ["Corpus", "Training tokens", "Tags", ...columns], rows);
}

async function rivals(): Promise<void> {
  await againstRivals("rivals", BEST_RIVALS);
  await againstRivals("brown", [["brown", "MarMoT", 0.9694]]);
}

async function rowOf(tagger: string): Promise<Cell[]> {
  const row = [`\`${tagger}\``];
  for (const corpus of CORPORA)
    row.push(percent(await score(corpus, await readSplit(corpus, "train"), { tagger })));
  return row;
}

async function taggers(): Promise<void> {
  const rows: Cell[][] = [];
  for (const tagger of TAGGERS) rows.push(await rowOf(tagger));
  fillPlace("taggers", ["Tagger", ...CORPORA], rows);
}

async function presets(): Promise<void> {
  const rows: Cell[][] = [];
  for (const [name, ours, scores] of NLTK)
    rows.push([`NLTK ${name}`, ...scores.map((each) => each.toFixed(2))], await rowOf(ours));
  fillPlace("presets", ["Tagger", ...CORPORA], rows);
}

async function baumWelch(): Promise<void> {
  const rows: string[][] = [];
  for (const name of ["english", "hindi", "bengali"]) {
    const training = await readSplit(name, "train");
    const sentences = await readSentences(name, "train.tsv");
    const seedStep = Math.floor(sentences.length / SEED_SENTENCES);
    const seed = sentences.filter((_, index) => index % seedStep === 1).slice(0, SEED_SENTENCES);
    // Baum-Welch reads no tags from the raw text, so the start of the training file serves as it is.
    const count = training.sentenceStarts.findIndex((start) => start >= RAW_TOKENS);
    const raw = { ...training, sentenceStarts: training.sentenceStarts.subarray(0, count + 1) };
    raw.tokens = raw.tokens.subarray(0, raw.sentenceStarts[count]);
    raw.labels = raw.tokens.map(() => -1);
    for (const [title, start, options] of [
      [`${SEED_SENTENCES} tagged sentences`, seed, { raw }],
      ["a dictionary", [], { raw, dictionary: training }],
    ] as const) {
      const row = [`${name}, from ${title}`];
      for (const passes of [{ maxPasses: 0 }, {}, { allPasses: true }])
        row.push(percent(await score(name, start, { tagger: "hmm", ...options, ...passes })));
      rows.push(row);
    }
  }
  fillPlace("baum-welch", ["Start", "No passes", "Default stopping", "All 10 passes"], rows);
}

await runParts({ rivals, taggers, presets, "baum-welch": baumWelch });
