/**
 * Training with a large tagset, and on ten times the usual corpus. Usage: npx tsx bench/scale.ts [tagset] [size]
 * Peak memory comes from GNU time.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../src/random.ts";
import {
  CLI,
  corpusPath,
  markdownTable,
  median,
  percent,
  runProgram,
  runRival,
  runTagloom,
  scratchFolder,
  times,
} from "./support/measure.ts";

const PARTS = process.argv.length > 2 ? process.argv.slice(2) : ["tagset", "size"];
const folder = scratchFolder();
const [model, usage] = [join(folder, "model"), join(folder, "usage")];

function train(...args: string[]): Record<string, number> {
  const command = [process.execPath, CLI, "train", ...args, "-o", model, "--json"];
  const { seconds, stdout } = runProgram("/usr/bin/time", ["-f", "%M", "-o", usage, ...command]);
  return {
    ...JSON.parse(stdout),
    seconds,
    megabytes: Math.round(Number(readFileSync(usage, "utf8")) / 1024),
  };
}

function largeTagsets(): string {
  const row = (corpus: string, tagger: string, runs: number): [string, ...(string | number)[]] => {
    const results = Array.from({ length: runs }, () =>
      train(corpusPath(corpus, "train.tsv"), "--tagger", tagger),
    );
    const { accuracy } = JSON.parse(
      runTagloom(["eval", corpusPath(corpus, "test.tsv"), "-m", model, "--json"]).stdout,
    );
    const [{ tags, megabytes }] = results;
    return [
      `${corpus}, \`${tagger}\``,
      tags,
      median(results.map(({ seconds }) => seconds)).toFixed(1),
      megabytes,
      percent(accuracy),
    ];
  };
  const ours = row("czech", "crf", 5);
  const { seconds, accuracy } = runRival<Record<string, number>>(
    "crfsuite_words.py",
    corpusPath("czech"),
    model,
  );
  const theirs = [
    "czech, CRFsuite's 100 iterations",
    ours[1],
    `${seconds.toFixed(1)} (${times(seconds / Number(ours[2]))})`,
    "",
    percent(accuracy),
  ];
  return markdownTable(
    ["Corpus, tagger", "Tags", "Training, s", "Peak MB", "Test accuracy"],
    [ours, theirs, row("brown", "hybrid", 1)],
  );
}

/** Copies of the CoNLL-2000 words and tags. One word in 30 is made new in each copy, as a vocabulary grows. */
function writeCopies(copies: number): string {
  const lines = ["train.txt", "test.txt"].flatMap((name) =>
    readFileSync(corpusPath("conll2000-chunk", name), "utf8").split("\n"),
  );
  const random = new Random(1);
  const copy = (_: unknown, number: number): string =>
    lines
      .map((line) => {
        const [word, tag] = line.split(" ");
        return (
          line &&
          `${word[0]}${number > 0 && random.next() < 1 / 30 ? (number + 9).toString(36) : ""}${word.slice(1)}\t${tag}`
        );
      })
      .join("\n");
  const path = join(folder, "corpus.tsv");
  writeFileSync(path, Array.from({ length: copies }, copy).join("\n"));
  return path;
}

function largeCorpora(): string {
  const rows = [1, 12].flatMap((copies) => {
    const path = writeCopies(copies);
    return ["crf", "hybrid"].map((tagger) => {
      const { tokens, passes, seconds, megabytes } = train(
        path,
        "--tagger",
        tagger,
        ...(tagger === "crf" ? ["--max-passes", "30"] : []),
      );
      const perPass = Math.round((1e9 * seconds) / (passes * tokens));
      return [`\`${tagger}\``, tokens.toLocaleString("en"), passes, seconds.toFixed(1), perPass, megabytes];
    });
  });
  return markdownTable(
    ["Tagger", "Tokens", "Passes", "Whole command, s", "ns a token and pass", "Peak MB"],
    rows,
  );
}

if (PARTS.includes("tagset")) console.log(`${largeTagsets()}\n`);
if (PARTS.includes("size")) console.log(largeCorpora());
