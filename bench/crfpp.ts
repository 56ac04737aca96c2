/**
 * `crf_learn -c1` and `crf_test` on CoNLL-2000 chunks, beside CRF++ if its programs are on the PATH. Then a model
 * is exported to CRFsuite, whose own tagger checks its tags and objective.
 * Usage: npx tsx bench/crfpp.ts [RUNS]. It needs GNU time, and python-crfsuite in $TAGLOOM_PYTHON.
 */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { exportModel, parseCorpus, scorePredictions, train } from "tagloom";
import { readCorpus } from "tagloom/node";

const RUNS = Number(process.argv[2] ?? 3);
const TEST_COPIES = 40;
const C2 = 0.5;

if (!process.env.TAGLOOM_DATA) throw new Error("set TAGLOOM_DATA to the folder that holds corpora/");
const [template, training, testing] = ["template", "train.txt", "test.txt"].map((name) =>
  join(process.env.TAGLOOM_DATA as string, "corpora", "conll2000-chunk", name),
);
const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "tagloom-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const gold = await readCorpus(testing);

/** Runs a command, and gives its output with the median of its seconds and of its peak megabytes. */
function measure(command: string[], runs = 1): { output: string; seconds: number; megabytes: number } {
  const results = Array.from({ length: runs }, () => {
    const result = spawnSync("time", ["-f", "%e %M", ...command], { encoding: "utf8", maxBuffer: 2 ** 30 });
    if (result.status !== 0) throw new Error(`${command.join(" ")} failed: ${result.error ?? result.stderr}`);
    const [seconds, kilobytes] = result.stderr.trim().split(/\s/).slice(-2).map(Number);
    return { output: result.stdout, seconds, megabytes: kilobytes / 1024 };
  });
  const median = (name: "seconds" | "megabytes"): number =>
    results.map((result) => result[name]).sort((first, second) => first - second)[runs >> 1];
  return { output: results[0].output, seconds: median("seconds"), megabytes: median("megabytes") };
}

function runTool(prefix: string[], runs: number): [name: string, value: number, digits: number][] {
  const [model, long] = [join(folder, "model"), join(folder, "long.txt")];
  writeFileSync(long, `${readFileSync(testing, "utf8")}\n`.repeat(TEST_COPIES));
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

const ours = runTool([process.execPath, beside("../dist/node/cli.js")], RUNS);
const theirs = spawnSync("crf_learn", ["--version"]).error ? undefined : runTool([], 1);
console.log(theirs ? "| | tagloom | CRF++ | Ratio |\n|---|---|---|---|" : "| | tagloom |\n|---|---|");
for (const [row, [name, value, digits]] of ours.entries()) {
  const other = theirs?.[row][1];
  const comparison = other === undefined ? [] : [other.toFixed(digits), (value / other).toPrecision(3)];
  console.log(`| ${[name, value.toFixed(digits), ...comparison].join(" | ")} |`);
}
if (!theirs) console.log("\nCRF++ is not installed, so it was not run.");

const tagger = await train(await readCorpus(training), { template: readFileSync(template, "utf8"), c2: C2 });
const exported = join(folder, "model.crfsuite");
writeFileSync(exported, exportModel(tagger, "crfsuite"));
const python = [process.env.TAGLOOM_PYTHON ?? "python3", beside("rivals/crfsuite-export.py")];
const rival = JSON.parse(measure([...python, exported, template, training, testing, String(C2)]).output);
const agreed = tagger.decode(gold).filter((label, token) => tagger.labels[label] === rival.tags[token]).length;
console.log(`
| Exported to CRFsuite | tagloom | python-crfsuite |
|---|---|---|
| Objective | ${Number(tagger.contents.training?.objective).toFixed(3)} | ${rival.objective.toFixed(3)} |
| Test tags, and those that agree | ${gold.tokens.length} | ${agreed} |`);
