/**
 * Tagging and training in Chromium beside Node, with the same code and data.
 *
 *   TAGLOOM_DATA=data npx tsx bench/browser.ts [CORPUS] [TAGGER...]
 */
import { availableParallelism } from "node:os";
import * as inNode from "tagloom";
import { readCorpus } from "tagloom/node";
import { launchChromium, openLibraryPage, runInPage } from "../test/support/browser.ts";
import { corpusPath, markdownTable, median, millions } from "./support/measure.ts";

type Library = typeof inNode;
const ROUNDS = 3;

async function timeTagging(
  tagloom: Library,
  { model, text }: { model: string; text: string },
): Promise<inNode.Speed> {
  const tagger = await tagloom.load(Uint8Array.from(atob(model), (byte) => byte.charCodeAt(0)));
  return tagloom.measureSpeed(tagger, tagloom.parseCorpus(text, { format: "columns" }), 0.9);
}

async function timeTraining(
  tagloom: Library,
  { text, tagger, threads }: { text: string; tagger: string; threads: number },
): Promise<number> {
  const corpus = tagloom.parseCorpus(text, { format: "columns" });
  const start = performance.now();
  await tagloom.train(corpus, { tagger, threads });
  return (performance.now() - start) / 1000;
}

const [name = "magahi", ...named] = process.argv.slice(2);
const taggers = named.length > 0 ? named : ["hmm", "crf", "hybrid"];
const [training, test] = await Promise.all(
  ["train.tsv", "test.tsv"].map((file) => readCorpus(corpusPath(name, file))),
);
const browser = await launchChromium();
const page = await openLibraryPage(browser, { isolated: true });

/** The hosts take turns, so that a busy spell falls on both. Gives each one's results. */
async function onBoth<Input, Result>(
  work: (tagloom: Library, input: Input) => Promise<Result>,
  input: Input,
): Promise<Result[][]> {
  const results: Result[][] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    results[0].push(await work(inNode, input));
    results[1].push(await runInPage(page, work, input));
  }
  return results;
}

const taggingRows: string[][] = [];
const trainingRows: string[][] = [];
for (const tagger of taggers) {
  const model = Buffer.from((await inNode.train(training, { tagger })).save()).toString("base64");
  const speeds = await onBoth(timeTagging, { model, text: inNode.formatCorpus(test, "columns") });
  for (const method of ["decode", "tagAll", "tag"] as const) {
    const [node, chromium] = speeds.map((runs) => median(runs.map((speed) => speed[method])));
    taggingRows.push([
      `${tagger}, ${method}`,
      millions(node),
      millions(chromium),
      (chromium / node).toFixed(2),
    ]);
  }
  for (const threads of new Set([1, availableParallelism()])) {
    const text = inNode.formatCorpus(training, "columns");
    const [node, chromium] = (await onBoth(timeTraining, { text, tagger, threads })).map(median);
    trainingRows.push([
      `${tagger}, ${threads}`,
      node.toFixed(2),
      chromium.toFixed(2),
      (node / chromium).toFixed(2),
    ]);
  }
}

const hosts = [`Node ${process.versions.node}`, `Chromium ${browser.version()}`, "Chromium's relative speed"];
console.log(`Tagging ${name} on one thread, in tokens a second\n`);
console.log(markdownTable(["Tagger, call", ...hosts], taggingRows));
console.log(`\nTraining on ${training.tokens.length} tokens, in seconds\n`);
console.log(markdownTable(["Tagger, threads", ...hosts], trainingRows));
await browser.close();
