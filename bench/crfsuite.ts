/**
 * The two headline figures: the whole `train` and `tag` commands beside CRFsuite's inner loops alone, on the same
 * features and objective. Usage: npx tsx bench/crfsuite.ts [TASK...]
 */
import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import {
  corpusPath,
  markdownTable,
  median,
  millions,
  percent,
  runRival,
  runTagloom,
  scratchFolder,
  times,
} from "./support/measure.ts";

const TASKS = process.argv.length > 2 ? process.argv.slice(2) : ["conll2000-pos", "conll2000-chunk"];
const TAGGED_TOKENS = 10_000_000;
const RIVAL = "crfsuite_templates.py";
const folder = scratchFolder();

/** Repeats the task's train and test files up to the size wanted, and gives the count of tokens. */
function writeLargeFile(task: string, path: string): number {
  const text = ["train.txt", "test.txt"]
    .map((name) => `${readFileSync(corpusPath(task, name), "utf8").trim()}\n\n`)
    .join("");
  const tokens = text.match(/^.+$/gm)?.length ?? 0;
  const copies = Math.ceil(TAGGED_TOKENS / tokens);
  const file = openSync(path, "w");
  for (let copy = 0; copy < copies; copy++) writeSync(file, text);
  closeSync(file);
  return copies * tokens;
}

function measure(task: string): Record<string, string | number> {
  const [ours, theirs, large] = ["model", "crfsuite", "large.txt"].map((name) => join(folder, name));
  const training = ["train", corpusPath(task, "train.txt"), "--template", corpusPath(task, "template")];
  const train = (): ReturnType<typeof runTagloom> =>
    runTagloom([...training, "--c1", "0", "--c2", "0.5", "-o", ours, "--json"]);
  // Our runs stand on both sides of the rival's long one, in case the machine's speed drifts.
  const runs = [train(), train(), train()];
  const { iterations } = runRival<{ iterations: [loss: number, seconds: number][] }>(
    RIVAL,
    "train",
    corpusPath(task),
    theirs,
  );
  runs.push(train(), train(), train(), train());
  const minimum = iterations[iterations.length - 1][0];
  const needed = iterations.slice(0, 1 + iterations.findIndex(([loss]) => loss <= 1.001 * minimum));
  const rivalSeconds = needed.reduce((sum, [, seconds]) => sum + seconds, 0);
  const seconds = median(runs.map((run) => run.seconds));
  const { objective, passes } = JSON.parse(runs[0].stdout);
  const { accuracy } = JSON.parse(
    runTagloom(["eval", corpusPath(task, "test.txt"), "-m", ours, "--json"]).stdout,
  );

  const tokens = writeLargeFile(task, large);
  const rounds = Array.from({ length: 5 }, () => ({
    rate: tokens / runTagloom(["tag", large, "-m", ours], { discard: true }).seconds,
    ...runRival<{ lists: number; sequences: number; accuracy: number }>(
      RIVAL,
      "tag",
      corpusPath(task),
      theirs,
    ),
  }));
  const middle = (pick: (round: (typeof rounds)[0]) => number): number => median(rounds.map(pick));
  return {
    "CRFsuite's minimum": minimum.toFixed(2),
    "tagloom's objective": `${objective.toFixed(2)} (+${(100 * (objective / minimum - 1)).toFixed(3)}%)`,
    "Passes: tagloom, CRFsuite": `${passes}, ${needed.length}`,
    "Test accuracy: tagloom, CRFsuite": `${percent(accuracy)}, ${percent(rounds[0].accuracy)}`,
    "Training, s: tagloom, CRFsuite": `${seconds.toFixed(2)}, ${rivalSeconds.toFixed(1)}`,
    "**Training ratio**": `**${times(rivalSeconds / seconds)}**`,
    "`tag`, tokens/s": millions(middle(({ rate }) => rate)),
    "CRFsuite from lists of strings": millions(middle(({ lists }) => lists)),
    "CRFsuite from `ItemSequence`s": millions(middle(({ sequences }) => sequences)),
    "**Tagging ratio**: to lists, to `ItemSequence`s": `**${times(middle(({ rate, lists }) => rate / lists))}**, ${times(middle(({ rate, sequences }) => rate / sequences))}`,
  };
}

const results = TASKS.map(measure);
console.log(
  markdownTable(
    ["", ...TASKS],
    Object.keys(results[0]).map((name) => [name, ...results.map((result) => result[name])]),
  ),
);
