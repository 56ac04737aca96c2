import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { scratchFolder, tagloom } from "../support/cli.ts";

const file = scratchFolder();
const GOOD = "ka/PR_PRP_M ksew/N_NN\n";

function train(corpus, ...options) {
  const args = ["train", "--tagger=baseline", "--format=inline", "-o", "model", ...options];
  const { status, stderr } = tagloom([...args, "-"], { cwd: file(), input: corpus });
  return { status, notices: stderr.split("\n").filter((line) => line.includes("pack")) };
}

test("--strict refuses a tag outside the pack's tagset", () => {
  expect(train("ka/PR_PRP_M ksew/N_NM\n", "--lang=kha", "--strict")).toEqual({
    status: 1,
    notices: ['tagloom: standard input:1: "N_NM" is not a tag of the pack "kha"; the nearest is N_NN'],
  });
  expect(existsSync(file("model"))).toBe(false);
});

test("otherwise each is a notice, once, with its line and the nearest tag", () => {
  expect(train(`${GOOD}u/PR_PRP_M briew/N_NM\n${GOOD}leit/v_vm briew/N_NM\n`, "--lang=kha")).toEqual({
    status: 0,
    notices: [expect.stringMatching(/:2: "N_NM" .* N_NN$/), expect.stringMatching(/:4: "v_vm" .* V_VM$/)],
  });
  expect(train(GOOD, "--lang=kha", "--strict")).toEqual({ status: 0, notices: [] });
});

test("many rare ones are cut short", () => {
  const mistakes = Array.from({ length: 14 }, (_, number) => `ka/PR_PRP_M ksew/N_N${number}\n`).join("");
  const { notices } = train(GOOD.repeat(200) + mistakes, "--lang=kha");
  expect([notices.length, notices.at(-1)]).toEqual([11, "tagloom: the pack lacks 4 more of the tags"]);
});

test.each([
  ["en", "the/DT dog/NN\n"],
  ["hi", "a/NN b/VM c/PSP d/DEM e/QC f/QF g/WQ h/NST i/JJ\n"],
])("another tagset than that of %s gets one notice, even under --strict", (lang, corpus) => {
  expect(train(corpus, "--lang", lang, "--strict")).toEqual({
    status: 0,
    notices: [expect.stringContaining("another tagset")],
  });
});

test("compare checks too, and names the file", () => {
  file("first.txt", "u/PR_PRP_M briew/N_NN\n");
  file("second.txt", `${GOOD}ka/PR_PRP_M ksew/N_NM\n`);
  const args = "compare first.txt second.txt --format=inline --lang=kha --taggers=baseline --folds=2";
  expect(tagloom(args.split(" "), { cwd: file() })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('second.txt:2: "N_NM"'),
  });
});
