/**
 * `crf_test` and `crf_learn` beside CRF++'s, on CoNLL-2000 chunks. TAGLOOM_CRFPP names the folder of its programs.
 * The part `export` has CRFsuite's own tagger check the tags and objective of an exported model.
 * Usage: npx tsx bench/crfpp.ts [tagging] [training] [export]
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { exportModel, parseCorpus, scorePredictions, train } from "tagloom";
import { readCorpus } from "tagloom/node";
import { corpusPath } from "./support/corpora.ts";
import {
  medians,
  runParts,
  runProgram,
  runRival,
  runWithPeak,
  scratch,
  tagloom,
  timeCommand,
} from "./support/measure.ts";
import { fillPlace, percent, printTable, rough, times } from "./support/tables.ts";

const COLUMNS = ["Measure", "tagloom", "CRF++", "Times as fast"];
const TEST_COPIES = 20;
const C2 = 0.5;

const [template, trainFile, testFile] = ["template", "train.txt", "test.txt"].map((name) =>
  corpusPath("conll2000-chunk", name),
);
const model = scratch("model");
const LEARN = ["-c1", "-p2", template, trainFile, model];
const gold = await readCorpus(testFile);

const crfpp: typeof tagloom = (program, ...args) => [join(process.env.TAGLOOM_CRFPP ?? "", program), ...args];

/** Both tools read one model, which tagloom's `crf_learn` wrote. */
async function tagging(): Promise<void> {
  runProgram(tagloom("crf_learn", ...LEARN));
  const outputs = [tagloom, crfpp].map((tool) => runProgram(tool("crf_test", "-m", model, testFile)).stdout);
  if (outputs[0] !== outputs[1]) throw new Error("CRF++'s crf_test gives other output than ours");
  const long = scratch("long.txt", `${readFileSync(testFile, "utf8")}\n`.repeat(TEST_COPIES));
  const rows: string[][] = [];
  for (const [name, file] of [
    ["Tagging the test file, s", testFile],
    [`Tagging ${TEST_COPIES} copies of it, s`, long],
  ]) {
    const { ours, theirs } = await medians(() => ({
      ours: timeCommand(tagloom("crf_test", "-m", model, file)),
      theirs: timeCommand(crfpp("crf_test", "-m", model, file)),
    }));
    rows.push([name, rough(ours), rough(theirs), times(theirs / ours)]);
  }
  fillPlace("crfpp-tagging", COLUMNS, rows);
}

function training(): void {
  const results = [tagloom, crfpp].map((tool) => {
    const { seconds, megabytes, stdout } = runWithPeak(tool("crf_learn", ...LEARN));
    const objective = Number([...stdout.matchAll(/obj=(\S+)/g)].at(-1)?.[1]);
    const tagged = parseCorpus(runProgram(tool("crf_test", "-m", model, testFile)).stdout);
    return { seconds, megabytes, objective, f1: scorePredictions(gold, tagged).entities?.f1 };
  });
  fillPlace("crfpp-training", COLUMNS, [
    [
      "Training, s",
      ...results.map(({ seconds }) => rough(seconds)),
      times(results[1].seconds / results[0].seconds),
    ],
    ["Peak memory, MB", ...results.map(({ megabytes }) => rough(megabytes)), ""],
    ["Objective reached", ...results.map(({ objective }) => objective.toFixed(1)), ""],
    ["Chunk F1, %", ...results.map(({ f1 }) => percent(f1)), ""],
  ]);
}

async function exportToCrfsuite(): Promise<void> {
  const tagger = await train(await readCorpus(trainFile), {
    template: readFileSync(template, "utf8"),
    c2: C2,
  });
  const args = [
    scratch("exported", exportModel(tagger, "crfsuite")),
    template,
    trainFile,
    testFile,
    String(C2),
  ];
  const rival = runRival<{ objective: number; tags: string[] }>("crfsuite_export.py", args);
  const agreed = tagger.decode(gold).filter((label, token) => tagger.labels[label] === rival.tags[token]);
  printTable(
    ["Exported to CRFsuite", "tagloom", "python-crfsuite"],
    [
      ["Objective", Number(tagger.contents.training?.objective), rival.objective],
      ["Test tags that are tagloom's", gold.tokens.length, agreed.length],
    ],
  );
}

await runParts({ tagging, training, export: exportToCrfsuite });
