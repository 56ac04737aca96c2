/**
 * Learned segmentation beside the rules: F1 from raw text on five treebanks' test files, what it adds to training, and
 * the speed of tagging prose with each. Usage: npx tsx bench/segmentation.ts [dev]
 */
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { evaluateText, type Tagger, tagStream, train } from "tagloom";
import { readCorpus } from "tagloom/node";
import { corpusPath, markdownTable, millions, processorTime } from "./support/measure.ts";

const TREEBANKS = [
  "english-conllu/en_ewt",
  ...["ta_ttb", "cs_cltt", "tr_imst", "wo_wtb"].map((name) => `treebanks/${name}`),
];
const [split = "test"] = process.argv.slice(2);

const english: Tagger[] = [];
const scores: number[][] = [];
const rows: string[][] = [];
for (const name of TREEBANKS) {
  const [training, test] = await Promise.all(
    ["train", split].map((part) => readCorpus(corpusPath(`${name}-ud-${part}.conllu`))),
  );
  const [rules, rulesSeconds] = await processorTime(() =>
    train(training, { tokenizer: "rules", threads: 1 }),
  );
  const [chosen, seconds] = await processorTime(() => train(training, { threads: 1 }));
  if (name === TREEBANKS[0]) english.push(rules, chosen);
  const f1s = [rules, chosen].flatMap((tagger) => {
    const { tokenF1, sentenceF1, wordF1 } = evaluateText(tagger, test);
    return [tokenF1, sentenceF1, wordF1].map((f1) => 100 * f1);
  });
  scores.push(f1s);
  rows.push([
    name.split("/")[1],
    ...f1s.map((f1) => f1.toFixed(2)),
    `${(seconds - rulesSeconds).toFixed(1)} s`,
  ]);
}
const means = scores[0].map((_, column) => scores.reduce((sum, row) => sum + row[column], 0) / scores.length);
const columns = ["Rules", "Default"].flatMap((kind) => [`${kind}: tokens`, "sentences", "words"]);
console.log(
  markdownTable(
    ["Treebank", ...columns, "Added to training"],
    [...rows, ["Mean", ...means.map((f1) => f1.toFixed(2)), ""]],
  ),
);

const prose = gunzipSync(readFileSync(corpusPath("english-raw/prose.txt.gz")));
for (const tagger of english) {
  let tokens = 0;
  const onProgress = (progress: { tokens: number }): void => {
    tokens = progress.tokens;
  };
  const [, seconds] = await processorTime(async () => {
    for await (const _ of tagStream(tagger, [prose], {
      format: "text",
      threads: 1,
      reuseBuffers: true,
      onProgress,
    }));
  });
  console.log(
    `Tagging prose, ${tagger.contents.training?.tokenizer ?? "rules"}: ${millions(tokens / seconds)} tokens/s`,
  );
}
