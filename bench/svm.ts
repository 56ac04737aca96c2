/**
 * The SVM tagger beside LIBSVM, on one thread, with the same features and the degree-2 kernel.
 * Usage: npx tsx bench/svm.ts [CORPUS] [TRAINING SENTENCES | all]
 *
 * LIBSVM runs once and takes minutes on a whole corpus, so the default is 400 sentences. Its time grows faster than
 * the corpus, so that flatters it: quote the figures for `all`. Its features are prepared beforehand, while tagloom
 * is timed from strings to strings, on a test set that the loaded model has not met. Times are processor time.
 */
import { evaluate, load, type TrainOptions, train } from "tagloom";
import {
  corpusPath,
  markdownTable,
  median,
  percent,
  processorTime,
  runRival,
  times,
} from "./support/measure.ts";
import { readSentences, wordsOf } from "./support/splits.ts";

interface Figures {
  training: number;
  tagging: number;
  accuracy: number;
}

const RUNS = 3;
const CONTESTANTS: [string, TrainOptions][] = [
  ["`svm`", {}],
  ["`svm --strategy pairwise`", { strategy: "pairwise" }],
  ["the same, with LIBSVM's `--cost 1 --history 0`", { strategy: "pairwise", cost: 1, history: 0 }],
];
const [name = "magahi", limit = "400"] = process.argv.slice(2);
const [whole, dev, test] = ["train", "dev", "test"].map((split) => readSentences(name, split));
const training = limit === "all" ? whole : whole.slice(0, Number(limit));
const [devWords, testWords] = [dev, test].map(wordsOf);

async function measure(options: TrainOptions): Promise<Figures> {
  const [trainings, taggings]: number[][] = [[], []];
  let accuracy = 0;
  for (let run = 0; run < RUNS; run++) {
    const [trained, seconds] = await processorTime(() =>
      train(training, { tagger: "svm", threads: 1, ...options }),
    );
    trainings.push(seconds);
    const tagger = await load(trained.save());
    tagger.tagAll(devWords);
    taggings.push((await processorTime(() => tagger.tagAll(testWords)))[1]);
    ({ accuracy } = evaluate(tagger, test));
  }
  return { training: median(trainings), tagging: median(taggings), accuracy };
}

const rival = runRival<Figures>("libsvm.py", corpusPath(name), String(training.length));
const rowOf = (title: string, { training, tagging, accuracy }: Figures): string[] => [
  title,
  percent(accuracy),
  `${training.toFixed(2)} s (${times(rival.training / training)})`,
  `${Math.round(test.flat().length / tagging).toLocaleString("en")} (${times(rival.tagging / tagging)})`,
];
const rows = [rowOf("LIBSVM", rival)];
for (const [title, options] of CONTESTANTS) rows.push(rowOf(title, await measure(options)));
console.log(
  markdownTable([`${name}, ${training.flat().length} tokens`, "Accuracy", "Training", "Tokens/s"], rows),
);
if (training.length < whole.length)
  console.log(`\nA small sample flatters LIBSVM. For the whole corpus, give the arguments "${name} all".`);
