import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import { train } from "tagloom";
import { expect, onTestFinished, test } from "vitest";
import { CLI, scratchFolder, tagloom } from "../support/cli.ts";
import { smallTagger } from "../support/formats.ts";

const path = scratchFolder();
const model = path("model", (await smallTagger()).save());
const tag = (args, input = "") => tagloom(["tag", "-m", model, ...args], { input });
const start = (args) => spawn(process.execPath, [CLI, "tag", "-m", model, ...args]);
const drafts = () => readdirSync(path()).filter((name) => name.endsWith(".part"));

mkdirSync(path("corpus/inner"), { recursive: true });
path("corpus/README.md", "Not a corpus.");
path("corpus/a.tsv", "the\tD\ndog\tN");
path("corpus/inner/b.gz", gzipSync("a\tD\ncat\tN\n"));

test("a folder's files, gzipped or not, are tagged in order and kept apart", () => {
  expect(tag([path("corpus")]).stdout).toBe("the\tD\tDET\ndog\tN\tNOUN\n\na\tD\tDET\ncat\tN\tNOUN\n");
});

test("gzip comes in by a pipe and goes out by name, with the rate reported", () => {
  const { stderr } = tag(["-o", path("out.gz"), "--progress"], gzipSync("the dog"));
  expect(String(gunzipSync(readFileSync(path("out.gz"))))).toBe("the/DET dog/NOUN\n");
  expect(stderr).toMatch(/^Tagged 2 tokens, [\d,]+ a second/);
});

test("a lexicon restricts words", () => {
  expect(tag(["--lexicon", path("lexicon", "fish VERB\n")], "the fish").stdout).toBe("the/DET fish/VERB\n");
});

test("--bio rules out a sequence that the model would choose", async () => {
  const corpus = [
    [
      ["a", "O"],
      ["b", "I-X"],
    ],
    [
      ["c", "B-X"],
      ["d", "I-X"],
    ],
  ];
  const chunker = path(
    "chunker",
    (await train(Array(5).fill(corpus).flat(), { tagger: "crf", threads: 1 })).save(),
  );
  expect(tag(["-m", chunker], "a b").stdout).toBe("a/O b/I-X\n");
  expect(tag(["-m", chunker, "--bio"], "a b").stdout).toMatch(/^(a\/B-X b\/\S+|a\/O b\/(O|B-X))\n$/);
});

test("a run that fails leaves the old output", () => {
  const cutShort = path("short.gz", gzipSync("the dog barks.\n".repeat(50_000)).subarray(0, -20));
  for (const [input, message] of [
    [cutShort, /short\.gz: the gzip data is damaged/],
    [path("ragged", "a\tX\nb\tX\n\nc\td\tX\n"), /ragged:4: this row has 3 columns/],
    [path("missing"), /missing: there is no such file/],
  ]) {
    const { status, stderr } = tag([path("corpus"), input, "-o", path("kept", "old")]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
    expect([readFileSync(path("kept"), "utf8"), drafts()]).toEqual(["old", []]);
  }
});

test.each([
  ["standard input", "SIGINT", () => "-"],
  ["a named pipe that nobody opens", "SIGINT", () => fifo("unopened")],
  ["a named pipe whose writer is silent", "SIGTERM", () => fifo("silent", true)],
])("so does one that is interrupted as it waits for %s", async (_, signal, input) => {
  const child = start([input(), "--format", "text", "-o", path("kept", "old")]);
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.write("the dog barks.\n");
  while (drafts().length === 0) await sleep(20);
  await sleep(100);
  child.kill(signal);
  expect(await once(child, "exit")).toEqual([null, signal]);
  expect([readFileSync(path("kept"), "utf8"), drafts()]).toEqual(["old", []]);
});

function fifo(name, isHeldOpen = false) {
  execFileSync("mkfifo", [path(name)]);
  const writer = isHeldOpen && openSync(path(name), "r+");
  if (writer) onTestFinished(() => closeSync(writer));
  return path(name);
}

test.runIf(process.platform === "linux").each(["tag", "review"])(
  "%s works on prose in 16 GB of addresses",
  (command) => {
    const prose = path("prose", "Hi, there. The dog barks at the cat.\n\n".repeat(50_000));
    const limited = ["-c", 'ulimit -v 16000000; exec "$@"', "bash", process.execPath, CLI, command, prose];
    const output = execFileSync("bash", limited, { encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });
    expect(output).toMatch(/cat\W+_?\W*NOUN/);
    expect(output === tagloom([command, prose]).stdout).toBe(true);
  },
);

test("a pipe is answered line by line, and a fault ends the command though the pipe is open", async () => {
  const child = start(["--format", "text"]);
  for (const word of ["dog", "cat"]) {
    child.stdin.write(`the ${word} sleeps.\n`);
    expect(String(await once(child.stdout, "data"))).toBe(`the/DET ${word}/NOUN sleeps/VERB ./PUNCT\n`);
  }
  child.stdin.write(Buffer.from("caf\xe9.\n", "latin1"));
  const [message, [status]] = await Promise.all([once(child.stderr, "data"), once(child, "exit")]);
  expect([status, String(message)]).toEqual([1, expect.stringMatching(/standard input:3: .*--encoding/)]);
});

test("a closed pipe is no failure", async () => {
  const child = start([path("long", "the dog barks.\n".repeat(200_000))]);
  let errors = "";
  child.stderr.on("data", (text) => {
    errors += text;
  });
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect([(await once(child, "close"))[0], errors]).toEqual([0, ""]);
});

test("convert rewrites a folder, and reports or refuses a missing tag", () => {
  expect(tagloom(["convert", path("corpus"), "--to", "inline"]).stdout).toBe("the/D dog/N\na/D cat/N\n");
  const input = "a/X b/X\nc d/X\n";
  expect(tagloom(["convert", "--to", "columns"], { input })).toMatchObject({
    stdout: "a\tX\nb\tX\n\nc\t\nd\tX\n\n",
    stderr: expect.stringMatching(/standard input:2: "c" has no tag/),
  });
  expect(tagloom(["convert", "--to", "columns", "--strict"], { input })).toMatchObject({
    status: 1,
    stdout: "",
  });
});

test("convert keeps all of a CoNLL-U file that stays CoNLL-U", () => {
  const input = "# note = x\n1\tdogs\tdog\tNOUN\tNNS\t_\t0\troot\t_\t_\n\n";
  expect(tagloom(["convert", "--to", "conllu"], { input }).stdout).toBe(input);
});

test.each([
  ["prose", (word) => `She said ${word} to them.\n`],
  ["a table's first column", (word) => `${word}\tNOUN\nsaid\tVERB\n`],
  ["a CSV's sentence id", (word) => `sentence,word\n${word},said\n1,it\n`],
])("a letter with 300,000 combining marks passes through %s", (_, textWith) => {
  const word = `x${"\u0301\u0323".repeat(150_000)}`;
  const { status, stdout } = tagloom(["tag"], { input: textWith(word) });
  expect([status, stdout.includes(word)]).toEqual([0, true]);
});
