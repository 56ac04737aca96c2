/** What goes wrong for a newcomer, from the outside. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, readdirSync, readFileSync, watch } from "node:fs";
import { formatCorpus, load } from "tagloom";
import { describe, expect, test } from "vitest";
import { CLI, scratchFolder, tagloom } from "../support/cli.ts";
import { fitHere } from "../support/fit-here.ts";
import { toySentences } from "../support/toy-language.ts";

const file = scratchFolder();
const sentences = toySentences(60, 1, 0.05);
const old = Buffer.from((await fitHere(sentences, { tagger: "crf" })).save());
const isWindows = process.platform === "win32";

file("good.tsv", formatCorpus(sentences, "columns"));
file("ragged.tsv", "a\tb\tX\nc\tY\nd\te\tZ\n");
file("latin.tsv", Buffer.from("a\tX\ncaf\xe9\tY\n", "latin1"));
file("empty.tsv", "");
file("words.tsv", "dog\tNOUN\n");
file("template", "U0:%x[0,0]\nU1:%x[0,0\n");
file("old", old);
file("cut", old.subarray(0, -5));
file("newer", Buffer.concat([old.subarray(0, 8), Buffer.of(9), old.subarray(9)]));
mkdirSync(file("folder"));

test.each([
  ["train ragged.tsv -o old", 1, "ragged.tsv:2: this row has 2 columns"],
  ["train latin.tsv -o old", 1, "latin.tsv:2: this is not valid UTF-8"],
  ["train empty.tsv -o old", 1, "empty.tsv: the corpus is empty"],
  ["train good.tsv/none -o old", 1, "good.tsv/none: there is no such file"],
  ["train good.tsv --template template -o old", 1, "template:2: "],
  ["train good.tsv --tagger ngram --patterns empty.tsv -o old", 1, "empty.tsv: the file is empty"],
  ["train good.tsv --from cut -o old", 1, "cut: the model file is damaged"],
  ["train good.tsv --tagger hmm --dictionary words.tsv -o words.tsv", 1, "words.tsv: is an input"],
  // The output is checked first, before the corpus's own fault is met.
  ["train ragged.tsv -o none/model", 1, "there is no folder none"],
  ["train ragged.tsv -o good.tsv/none/model", 1, "there is no folder good.tsv/none"],
  ["train ragged.tsv -o folder", 1, "it is a folder"],
  ["train ragged.tsv -o none/", 1, "it is a folder"],
  ["train ragged.tsv -o ", 1, "it is a folder"],
  ["eval good.tsv -m newer", 1, "upgrade tagloom"],
  ["eval good.tsv -m folder", 1, "folder: it is a folder"],
  ["eval good.tsv -m old --tables good.tsv/tables", 1, "cannot be made a folder"],
  ["eval good.tsv --predictions words.tsv", 1, "words.tsv: the predictions have"],
  ["crf_test good.tsv -m good.tsv/none", 1, "no such model"],
  ["train good.tsv", 2, "--output"],
  ["train good.tsv -o old --c2 much", 2, "Give a number"],
  ["train good.tsv -o old --tagger crf:hindi:more", 2, "has no preset"],
  ["train good.tsv -o old --tagger hmm --c2 1", 2, "the option c2 is for"],
  ["retrain", 2, "unknown command"],
])("tagloom %s exits with %i", (command, status, message) => {
  const result = tagloom(command.split(" "), { cwd: file() });
  expect(result).toMatchObject({ status, stdout: "", stderr: expect.stringContaining(message) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
  expect(readFileSync(file("old"))).toEqual(old);
});

test.skipIf(isWindows)("a read-only folder or model is refused before training", () => {
  for (const name of ["locked", "open"]) mkdirSync(file(name));
  file("open/model", old);
  for (const [name, mode] of Object.entries({ "": 0o755, locked: 0o555, open: 0o777, "open/model": 0o444 }))
    chmodSync(file(name), mode);
  // Nothing is read-only for root, so root gives way to an ordinary user once the command is loaded.
  const asUser = `import fs from "node:fs"; import { syncBuiltinESMExports } from "node:module";
    const { accessSync } = fs;
    fs.accessSync = (...given) => { if (process.getuid() === 0) process.setuid(65534); accessSync(...given); };
    syncBuiltinESMExports();`;
  const env = { ...process.env, NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(asUser)}` };
  for (const output of ["locked/model", "open/model"]) {
    const result = tagloom(["train", "ragged.tsv", "-o", output], { cwd: file(), env });
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("read-only") });
  }
});

describe.skipIf(isWindows)("Ctrl-C leaves a whole model, and nothing beside it", () => {
  function start(folder, ...options) {
    mkdirSync(file(folder));
    return spawn(process.execPath, [
      CLI,
      "train",
      file("good.tsv"),
      "-o",
      file(`${folder}/model`, old),
      ...options,
    ]);
  }

  test("during training", async () => {
    const child = start("training", "--tagger=crf", "--algorithm=sgd", "--max-passes=100000000");
    setTimeout(() => child.kill("SIGINT"), 700);
    expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
    expect([readdirSync(file("training")), readFileSync(file("training/model"))]).toEqual([["model"], old]);
  });

  test("during the write", async () => {
    const child = start("writing", "--tagger=baseline");
    const watcher = watch(file("writing"), () => child.killed || child.kill("SIGINT"));
    await once(child, "exit").finally(() => watcher.close());
    expect(child.killed).toBe(true);
    expect(readdirSync(file("writing"))).toEqual(["model"]);
    expect(["crf", "baseline"]).toContain((await load(file("writing/model"))).kind);
  });
});

test("more threads than any machine has are not all started", () => {
  const result = tagloom(["train", "good.tsv", "-o", "many", "--threads", "100000"], {
    cwd: file(),
    timeout: 20_000,
  });
  expect(result.status).toBe(0);
});
