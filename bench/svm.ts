/**
 * The SVM tagger beside LIBSVM, on one thread, with the same features and the degree-2 kernel.
 * Usage: npx tsx bench/svm.ts [CORPUS] [TRAINING SENTENCES]
 *
 * LIBSVM runs once and takes minutes on a whole corpus; its time grows faster than the corpus, so a limit flatters
 * it. Its features are prepared beforehand, while tagloom is timed from strings to strings, on a test set that the
 * loaded model has not met. Times are processor time.
 */
import { readFileSync } from "node:fs";
import { evaluate, load, type TrainOptions, train } from "tagloom";
import { corpusPath, markdownTable, median, percent, runRival, times } from "./support/measure.ts";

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
const [name = "magahi", limit = "1000000"] = process.argv.slice(2);
const [whole, dev, test] = ["train", "dev", "test"].map((split) =>
  readFileSync(corpusPath(name, `${split}.tsv`), "utf8")
    .trim()
    .split("\n\n")
    .map((block) => block.split("\n").map((line) => line.split("\t") as [string, string])),
);
const training = whole.slice(0, Number(limit));
const [devWords, testWords] = [dev, test].map((split) => split.map((rows) => rows.map(([word]) => word)));

async function timed<Result>(work: () => Result): Promise<[Awaited<Result>, number]> {
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  return [result, (user + system) / 1e6];
}

async function measure(options: TrainOptions): Promise<Figures> {
  const [trainings, taggings]: number[][] = [[], []];
  let accuracy = 0;
  for (let run = 0; run < RUNS; run++) {
    const [trained, seconds] = await timed(() => train(training, { tagger: "svm", threads: 1, ...options }));
    trainings.push(seconds);
    const bytes = trained.save();
    for (let pass = 0; pass < RUNS; pass++) {
      const tagger = await load(bytes);
      tagger.tagAll(devWords);
      taggings.push((await timed(() => tagger.tagAll(testWords)))[1]);
    }
    ({ accuracy } = evaluate(trained, test));
  }
  return { training: median(trainings), tagging: median(taggings), accuracy };
}

const rival = runRival<Figures>("libsvm.py", corpusPath(name), limit);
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
