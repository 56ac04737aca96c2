/**
 * `crf_learn -c1` and `crf_test` on CoNLL-2000 chunks, beside CRF++ if its programs are on the PATH. Then a model
 * is exported to CRFsuite, whose own tagger checks its tags and objective.
 * Usage: npx tsx bench/crfpp.ts [RUNS]. It needs GNU time, and python-crfsuite in $TAGLOOM_PYTHON.
 */
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { exportModel, parseCorpus, scorePredictions, train } from "tagloom";
import { readCorpus } from "tagloom/node";
import {
  CLI,
  corpusPath,
  markdownTable,
  median,
  runProgram,
  runRival,
  scratchFolder,
} from "./support/measure.ts";

const RUNS = Number(process.argv[2] ?? 3);
const TEST_COPIES = 40;
const C2 = 0.5;

const [template, training, testing] = ["template", "train.txt", "test.txt"].map((name) =>
  corpusPath("conll2000-chunk", name),
);
const folder = scratchFolder();
const [model, long, peak, exported] = ["model", "long.txt", "peak", "crfsuite"].map((name) =>
  join(folder, name),
);
const gold = await readCorpus(testing);
writeFileSync(long, `${readFileSync(testing, "utf8")}\n`.repeat(TEST_COPIES));

/** Runs a command, and gives its output with the median of its seconds and of its peak megabytes. */
function measure(command: string[], runs: number): { output: string; seconds: number; megabytes: number } {
  const results = Array.from({ length: runs }, () => ({
    ...runProgram("time", ["-f", "%M", "-o", peak, ...command]),
    megabytes: Number(readFileSync(peak, "utf8")) / 1024,
  }));
  return {
    output: results[0].stdout,
    seconds: median(results.map(({ seconds }) => seconds)),
    megabytes: median(results.map(({ megabytes }) => megabytes)),
  };
}

function runTool(prefix: string[], runs: number): [name: string, value: number, digits: number][] {
  const learned = measure([...prefix, "crf_learn", "-c1", "-p2", template, training, model], runs);
  const tagged = measure([...prefix, "crf_test", "-m", model, testing], runs);
  const timed = measure([...prefix, "crf_test", "-m", model, "-o", join(folder, "out"), long], runs);
  const { accuracy, entities } = scorePredictions(gold, parseCorpus(tagged.output));
  return [
    ["Weights", Number(/Number of features: +(\d+)/.exec(learned.output)?.[1]), 0],
    ["`crf_learn -c1 -p2`, seconds", learned.seconds, 1],
    ["Its peak memory, MB", learned.megabytes, 0],
    ["Objective", Number([...learned.output.matchAll(/obj=(\S+)/g)].at(-1)?.[1]), 1],
    ["Accuracy, %", 100 * accuracy, 2],
    ["Chunk F1, %", 100 * (entities?.f1 ?? Number.NaN), 2],
    ["`crf_test` on the test file, seconds", tagged.seconds, 2],
    [`On ${TEST_COPIES} copies of it, tokens/s`, (TEST_COPIES * gold.tokens.length) / timed.seconds, 0],
  ];
}

const ours = runTool([process.execPath, CLI], RUNS);
const theirs = spawnSync("crf_learn", ["--version"]).error ? undefined : runTool([], 1);
const rows = ours.map(([name, value, digits], row) => {
  const other = theirs?.[row][1];
  const comparison = other === undefined ? [] : [other.toFixed(digits), (value / other).toPrecision(3)];
  return [name, value.toFixed(digits), ...comparison];
});
console.log(markdownTable(["CoNLL-2000 chunks", "tagloom", ...(theirs ? ["CRF++", "Ratio"] : [])], rows));
console.log(theirs ? "" : "\nCRF++ is not installed, so it was not run.\n");

const tagger = await train(await readCorpus(training), { template: readFileSync(template, "utf8"), c2: C2 });
writeFileSync(exported, exportModel(tagger, "crfsuite"));
const paths = [exported, template, training, testing];
const rival = runRival<{ objective: number; tags: string[] }>("crfsuite_export.py", ...paths, String(C2));
const agreed = tagger.decode(gold).filter((label, token) => tagger.labels[label] === rival.tags[token]);
console.log(
  markdownTable(
    ["Exported to CRFsuite", "tagloom", "python-crfsuite"],
    [
      ["Objective", Number(tagger.contents.training?.objective).toFixed(3), rival.objective.toFixed(3)],
      ["Test tags, and those that agree", gold.tokens.length, agreed.length],
    ],
  ),
);
