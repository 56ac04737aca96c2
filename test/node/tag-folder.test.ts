import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import { tagFolder } from "tagloom/node";
import { expect, test } from "vitest";
import { CLI, scratchFolder, tagloom } from "../support/cli.ts";
import { smallTagger, tagged } from "../support/formats.ts";

const path = scratchFolder();
const tagger = await smallTagger();
const read = (name) => readFileSync(path(name), "utf8");
const listed = (folder) =>
  readdirSync(path(folder), { recursive: true })
    .filter((name) => statSync(path(`${folder}/${name}`)).isFile())
    .sort();

function fill(folder, files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(path(`${folder}/${name}`)), { recursive: true });
    path(`${folder}/${name}`, contents);
  }
  return path(folder);
}

const manyFiles = (count, repeats) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `${n % 7}/${n}.txt`,
      `A can ${n} rusts. The fish.\n`.repeat(repeats),
    ]),
  );

test("each input gives what it gives alone, under its own name", async () => {
  const files = {
    "a.txt": "The dog barks.",
    "deep/er/b.tsv": "the\tDET\ncan\tNOUN\n.\tPUNCT\n",
    "empty.txt": "",
  };
  const input = fill("kinds", { ...files, "c.txt.gz": gzipSync("A cat.") });
  for (const to of [undefined, "conllu", "csv"]) {
    const done = await tagFolder(tagger, input, path(`kinds-${to}`), { to });
    expect(done).toMatchObject({ files: 4, tokens: 10 });
    expect(listed(`kinds-${to}`)).toEqual(["a.txt", "c.txt.gz", "deep/er/b.tsv", "empty.txt"]);
    for (const [name, text] of Object.entries(files))
      expect(read(`kinds-${to}/${name}`)).toBe(await tagged(tagger, [text], { to }));
    expect(String(gunzipSync(readFileSync(path(`kinds-${to}/c.txt.gz`))))).toBe(
      await tagged(tagger, ["A cat."], { to }),
    );
  }
});

test("threads share the files, and change nothing", { timeout: 60_000 }, async () => {
  const files = manyFiles(600, 300);
  const input = fill("many", files);
  const { tokens } = await tagFolder(tagger, input, path("many-3"), { threads: 3 });
  await tagFolder(tagger, input, path("many-1"), { threads: 1 });
  expect(tokens).toBe(600 * 300 * 8);
  expect(listed("many-3")).toEqual(Object.keys(files).sort());
  for (const name of Object.keys(files)) expect(read(`many-3/${name}`) === read(`many-1/${name}`)).toBe(true);
});

test("a file that cannot be read keeps its old output, and stops no other", () => {
  fill("mixed", { "a.txt": Buffer.from("one\ntwo \xff", "latin1"), "b.txt": "Dogs bark.", "c.bin": "\0" });
  fill("mixed-out", { "a.txt": "old" });
  const { status, stderr } = tagloom(["tag", "mixed", "-o", "mixed-out"], { cwd: path() });
  expect(status).toBe(1);
  expect(stderr).toMatch(/mixed.c\.bin:1: this is binary/);
  expect(stderr).toMatch(/mixed.a\.txt:2: this is not valid UTF-8.*\(2 of 3 files not tagged\)/);
  expect(listed("mixed-out").map((name) => read(`mixed-out/${name}`))).toEqual([
    "old",
    tagloom(["tag", path("mixed/b.txt")]).stdout,
  ]);
});

test.for([
  ["own -o own/", "is an input"],
  ["./own/ -o own/inner/", "is an input"],
  ["own/a.txt -o linked/", "is an input"],
  ["own/a.txt --lexicon lists/a.txt -o lists/", "is an input"],
  ["own own/inner -o both/", "would be written for both"],
  ["own -o own/a.txt/out/", "cannot be made a folder"],
  ["-o out/", "standard input has no name"],
])("tag %s is refused", ([line, message]) => {
  fill("own", { "a.txt": "Dogs bark.", "inner/a.txt": "Cats sleep." });
  fill("lists", { "a.txt": "bark VERB" });
  mkdirSync(path("linked"), { recursive: true });
  if (!existsSync(path("linked/a.txt"))) linkSync(path("own/a.txt"), path("linked/a.txt"));
  const { status, stderr } = tagloom(["tag", ...line.split(" ")], { cwd: path(), input: "" });
  expect([status !== 0, stderr]).toEqual([true, expect.stringContaining(message)]);
  expect([read("own/a.txt"), read("own/inner/a.txt")]).toEqual(["Dogs bark.", "Cats sleep."]);
});

test.skipIf(process.platform === "win32")("Ctrl-C leaves only whole files", { timeout: 60_000 }, async () => {
  const lines = 20_000;
  const input = fill("long", manyFiles(60, lines));
  const child = spawn(process.execPath, [CLI, "tag", input, "-o", path("long-out/"), "--threads", "2"]);
  const ended = once(child, "exit");
  const names = () =>
    existsSync(path("long-out")) ? readdirSync(path("long-out"), { recursive: true }) : [];
  while (!names().some((name) => name.endsWith(".txt"))) await setTimeout(5);
  child.kill("SIGINT");
  expect((await ended)[1]).toBe("SIGINT");
  expect(listed("long-out").length).toBeLessThan(60);
  for (const name of listed("long-out"))
    expect([name, read(`long-out/${name}`).split("\n").length]).toEqual([
      expect.stringMatching(/txt$/),
      2 * lines + 1,
    ]);
});
