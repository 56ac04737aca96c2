/**
 * The accuracy tables of docs/classic-taggers.md.
 * Usage: npx tsx bench/classic-accuracy.ts [taggers [NAME,NAME] | baum-welch]
 */
import { type Corpus, evaluate, type TrainOptions, train } from "tagloom";
import { readCorpus } from "tagloom/node";
import { corpusPath, markdownTable } from "./support/measure.ts";
import { readSentences } from "./support/splits.ts";

const CORPORA = ["english", "hindi", "gujarati", "bengali", "magahi", "telugu", "czech"];
const TAGGERS = (
  process.argv[3] ??
  "baseline,ngram:trigram,ngram,brill:nltk,brill,hmm:khasi,hmm:gujarati,hmm:tnt,hmm,memory,tree,maxent,lstm"
).split(",");
const SEED_SENTENCES = 100;
const RAW_TOKENS = 40_000;

function readSplit(name: string, split: string): Promise<Corpus> {
  return readCorpus(corpusPath(name, `${split}.tsv`));
}

async function score(
  training: Parameters<typeof train>[0],
  options: TrainOptions,
  test: Corpus,
): Promise<string> {
  return (100 * evaluate(await train(training, { ...options, threads: 1 }), test).accuracy).toFixed(2);
}

async function compareTaggers(): Promise<void> {
  const rows = TAGGERS.map((tagger) => [`\`${tagger}\``]);
  for (const name of CORPORA) {
    const [training, test] = [await readSplit(name, "train"), await readSplit(name, "test")];
    for (const [row, tagger] of TAGGERS.entries()) rows[row].push(await score(training, { tagger }, test));
  }
  console.log(markdownTable(["Tagger", ...CORPORA], rows));
}

async function measureBaumWelch(): Promise<void> {
  const rows: string[][] = [];
  for (const name of ["english", "hindi", "bengali"]) {
    const [training, test] = [await readSplit(name, "train"), await readSplit(name, "test")];
    const sentences = readSentences(name, "train");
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
        row.push(await score(start, { tagger: "hmm", ...options, ...passes }, test));
      rows.push(row);
    }
  }
  console.log(markdownTable(["Start", "No passes", "Default stopping", "All 10 passes"], rows));
}

await (process.argv[2] === "baum-welch" ? measureBaumWelch() : compareTaggers());
