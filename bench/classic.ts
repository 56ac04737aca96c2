/**
 * The HMM and Brill taggers beside NLTK's, on one thread.
 * Usage: npx tsx bench/classic.ts [CORPUS] [tnt | brill]
 *
 * Tagging is from strings to strings. Both tools keep what they learn of each word, so the first pass over the
 * test set, by a model that has tagged only the dev set, is timed apart from later ones. Times are processor time.
 */
import { evaluate, load, train } from "tagloom";
import { readCorpus } from "tagloom/node";
import {
  corpusPath,
  markdownTable,
  median,
  millions,
  percent,
  processorTime,
  runRival,
  times,
} from "./support/measure.ts";
import { readSentences, wordsOf } from "./support/splits.ts";

type Figures = Record<"training" | "firstPass" | "laterPass" | "accuracy", number>;

const RUNS = 9;
const CONTESTS = { tnt: ["hmm", "hmm:tnt"], brill: ["brill:nltk", "brill"] };
const [name = "hindi", only] = process.argv.slice(2);
const training = await readCorpus(corpusPath(name, "train.tsv"));
const [dev, test] = ["dev", "test"].map((split) => readSentences(name, split));

async function seconds(work: () => unknown): Promise<number> {
  return (await processorTime(work))[1];
}

async function measure(tagger: string): Promise<Figures> {
  const fit = () => train(training, { tagger, threads: 1 });
  const bytes = (await fit()).save();
  const [devWords, testWords] = [dev, test].map(wordsOf);
  const [trainings, firstPasses, laterPasses]: number[][] = [[], [], []];
  for (let run = 0; run < RUNS; run++) {
    if (run % 3 === 0) trainings.push(await seconds(fit));
    const model = await load(bytes);
    model.tagAll(devWords);
    firstPasses.push(await seconds(() => model.tagAll(testWords)));
    laterPasses.push(await seconds(() => model.tagAll(testWords)));
  }
  const { accuracy } = evaluate(await load(bytes), test);
  return {
    training: median(trainings),
    firstPass: median(firstPasses),
    laterPass: median(laterPasses),
    accuracy,
  };
}

const rows: string[][] = [];
for (const [rival, taggers] of Object.entries(CONTESTS)) {
  if (only && only !== rival) continue;
  const theirs = runRival<Figures>("nltk_taggers.py", rival, corpusPath(name));
  const addRow = (title: string, figures: Figures): void => {
    const ratio = (key: keyof Figures): string => times(theirs[key] / figures[key]);
    const speed = (key: keyof Figures): string =>
      `${millions(test.flat().length / figures[key])} (${ratio(key)})`;
    const time = `${figures.training.toFixed(2)} s (${ratio("training")})`;
    rows.push([title, percent(figures.accuracy), time, speed("firstPass"), speed("laterPass")]);
  };
  addRow(`NLTK ${rival}`, theirs);
  for (const tagger of taggers) addRow(tagger, await measure(tagger));
}
console.log(markdownTable([name, "Accuracy", "Training", "Tokens/s, first pass", "Tokens/s, later"], rows));
