/**
 * The HMM and Brill taggers beside NLTK's, on one thread.
 * Usage: npx tsx bench/classic.ts [CORPUS] [tnt | brill]
 *
 * Tagging is from strings to strings. Both tools keep what they learn of each word, so the first pass over the
 * test set, by a model that has tagged only the dev set, is timed apart from later ones.
 */
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { type Corpus, evaluate, load, train } from "tagloom";
import { corpusFolder, printTable, readSplit } from "./classic-data.ts";

const RUNS = 5;
const CONTESTS = { tnt: ["hmm", "hmm:tnt"], brill: ["brill:nltk", "brill"] };
const [name = "hindi", only] = process.argv.slice(2);
const [training, dev, test] = await Promise.all(
  ["train", "dev", "test"].map((split) => readSplit(name, split)),
);

function wordsOf({ types, tokens, sentenceStarts }: Corpus): string[][] {
  return Array.from(sentenceStarts.subarray(1), (end, sentence) =>
    Array.from(tokens.subarray(sentenceStarts[sentence], end), (type) => types.columns[0][type]),
  );
}

async function seconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

const median = (values: number[]): number =>
  values.sort((first, second) => first - second)[values.length >> 1];

async function measure(tagger: string): Promise<Record<string, number>> {
  const fit = () => train(training, { tagger, threads: 1 });
  const bytes = (await fit()).save();
  const [devWords, testWords] = [dev, test].map(wordsOf);
  const [trainings, firstPasses, laterPasses]: number[][] = [[], [], []];
  for (let run = 0; run < RUNS; run++) {
    if (run % 2 === 0) trainings.push(await seconds(fit));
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
  const script = fileURLToPath(new URL("rivals/nltk_taggers.py", import.meta.url));
  const python = process.env.TAGLOOM_PYTHON ?? "python3";
  const theirs = JSON.parse(execFileSync(python, [script, rival, corpusFolder(name)], { encoding: "utf8" }));
  const addRow = (title: string, figures: Record<string, number>): void => {
    const ratio = (key: string): string => `${(theirs[key] / figures[key]).toFixed(1)}x`;
    const speed = (key: string): string =>
      `${(test.tokens.length / figures[key] / 1e6).toFixed(2)} M (${ratio(key)})`;
    const time = `${figures.training.toFixed(2)} s (${ratio("training")})`;
    rows.push([title, (100 * figures.accuracy).toFixed(2), time, speed("firstPass"), speed("laterPass")]);
  };
  addRow(`NLTK ${rival}`, theirs);
  for (const tagger of taggers) addRow(tagger, await measure(tagger));
}
printTable([name, "Accuracy", "Training", "Tokens/s, first pass", "Tokens/s, later"], rows);
