import { existsSync, readFileSync } from "node:fs";
import { load } from "tagloom";
import { describe, expect, test } from "vitest";
import { scratchFolder, tagloom } from "../support/cli.ts";
import { dataPath, hasData } from "../support/data.ts";

const file = scratchFolder();
const json = (...args) => JSON.parse(tagloom([...args, "--json"]).stdout);
const NOUNS = ["dog", "cat", "bird", "fish", "cow", "hen"];
const text = NOUNS.map((noun) => `the\tDET\n${noun}\tNOUN\nruns\tVERB\n\n`).join("");
const corpus = file("corpus.tsv", text);
const dev = file("dev.tsv", "the\tDET\nfox\tNOUN\nruns\tNOUN\n\nthe\tDET\ndog\tNOUN\nruns\tVERB\n");

describe("train", () => {
  test.each([
    ["none", ["OPEN", "PLAIN"]],
    ["standard", ["PLAIN", "PLAIN"]],
  ])("--normalization %s reaches the model", async (normalization, tags) => {
    const quotes = file("quotes.tsv", '"\tPLAIN\n"\tPLAIN\n“\tOPEN\n');
    json(
      "train",
      quotes,
      "--format",
      "columns",
      "--tagger",
      "baseline",
      "--normalization",
      normalization,
      "-o",
      file("quotes"),
    );
    expect((await load(file("quotes"))).tag(["“", '"'])).toEqual(tags);
  });

  test("tunes, reports on dev, and agrees with eval", () => {
    const model = file("tuned.tagloom");
    const summary = json("train", corpus, "--tagger", "crf", "--dev", dev, "--tune", "-o", model);
    const scores = { tokens: 6, accuracy: 5 / 6, knownAccuracy: 4 / 5, unknownAccuracy: 1 };
    expect(summary).toMatchObject({
      c2: summary.tuning.best.c2,
      dev: { ...scores, overlap: { numbers: [2] } },
    });
    for (const key of ["seconds", "objective", "passes"]) expect(summary[key]).toBeGreaterThan(0);
    expect(json("eval", dev, "-m", model)).toMatchObject(scores);
  });

  test("saves a lexicon in the model, and refuses a tag that the corpus lacks", () => {
    const args = ["train", corpus, "--tagger", "hmm", "-o", file("lexicon.tagloom"), "--lexicon"];
    tagloom([...args, file("good.lexicon", "runs NOUN\n")]);
    const { errors } = json("eval", dev, "-m", file("lexicon.tagloom"));
    expect(errors).toMatchObject([{ sentence: 2, word: "runs", predicted: "NOUN" }]);
    expect(tagloom([...args, file("bad.lexicon", "dog NOUN\nruns VREB\n")]).stderr).toContain(
      "bad.lexicon:2: ",
    );
  });

  test("needs a corpus, except for rules", () => {
    const args = ["train", "-o", file("rules.tagloom")];
    expect(tagloom(args).status).toBe(2);
    expect(json(...args, "--tagger", "rules", "--lang", "trp")).toMatchObject({ tokens: 0 });
  });

  test("names the template file in its errors, as compare does", () => {
    const template = file("bad.template", "U0:%x[0,0]\nU1:%x[0,9]\n");
    for (const args of [
      ["train", "-o", file("no.tagloom")],
      ["compare", "--taggers", "crf", "--folds", "2"],
    ]) {
      const { status, stderr } = tagloom([...args, corpus, "--template", template]);
      expect([status, stderr]).toEqual([1, expect.stringContaining(`${template}:2: `)]);
    }
  });
});

test("no command replaces a corpus with its output", () => {
  for (const args of [
    ["train", corpus, "-o", corpus],
    ["stats", "--html", corpus, dev],
    ["review", dev, "-o", corpus],
  ])
    expect(tagloom(args)).toMatchObject({ status: 1, stderr: expect.stringContaining(corpus) });
  expect(readFileSync(corpus, "utf8")).toBe(text);
});

describe("eval --predictions", () => {
  const both = file("both.txt", "He PRP B-NP B-NP\nsaw VBD B-VP B-VP\nthe DT B-NP B-NP\nsea NN I-NP B-NP\n");

  test("reads crf_test's output alone", () => {
    expect(json("eval", "--predictions", both)).toMatchObject({
      accuracy: 3 / 4,
      entities: { precision: 2 / 4, recall: 2 / 3 },
    });
  });

  test("takes --column for the gold tags, and in CoNLL-U for both", () => {
    expect(json("eval", both, "--column", "3", "--predictions", both).accuracy).toBe(3 / 4);
    const conllu = (name, tag) =>
      file(name, `1\ta\t_\tX\tDT\t_\t_\t_\t_\t_\n2\tb\t_\tX\t${tag}\t_\t_\t_\t_\t_\n`);
    const args = [conllu("gold.conllu", "NN"), "--predictions", conllu("system.conllu", "VB")];
    expect(json("eval", ...args, "--column", "xpos").accuracy).toBe(1 / 2);
  });
});

test("compare prints tables, saves them, and gives JSON", () => {
  const args = ["compare", corpus, "--taggers", "baseline,hmm", "--test", dev];
  expect(json(...args).results).toMatchObject([{ tagger: "baseline" }, { tagger: "hmm", accuracy: 5 / 6 }]);
  const { stdout } = tagloom([...args, "--tables", file("tables")]);
  expect(stdout).toMatch(/^hmm +83\.33/m);
  expect(stdout).toContain("also holds 1 test sentence (3 tokens)");
  expect(readFileSync(file("tables/tagger-accuracy.csv"), "utf8")).toContain("hmm,83.33");
  expect(existsSync(file("tables/tagger-accuracy.tex"))).toBe(true);
  expect(tagloom([...args, "--folds", "2"]).status).toBe(2);
  expect(tagloom([...args, "--sizes", "0.5"]).status).toBe(2);
});

test("a corrected review trains along with the corpus", () => {
  const [model, batch] = [file("small.tagloom"), file("batch.conllu")];
  tagloom(["train", corpus, "--tagger", "crf", "-o", model]);
  const input = "the dog runs\n\nzebras gallop\n";
  tagloom(["review", "-m", model, "--format", "text", "--count", "1", "-o", batch], { input });
  const review = readFileSync(batch, "utf8");
  expect(review).toMatch(/^2\tgallop\t.*\tCHECK=0\.\d\d\|Or=[A-Z]+$/m);
  file("batch.conllu", review.replace(/(zebras\t_\t)\w+/, "$1PLURAL"));
  expect(json("train", corpus, batch, "--tagger", "crf", "-o", model)).toMatchObject({
    sentences: 7,
    tags: 4,
  });
});

test.skipIf(!hasData)("stats counts each real file", () => {
  const rows = readFileSync(dataPath("real-files", "expected.tsv"), "utf8").trim().split("\n").slice(1);
  for (const [name, ...expected] of rows.map((row) => row.split("\t"))) {
    const { sentences, tokens, unlabelled } = json("stats", dataPath("real-files", name));
    expect([name, sentences, tokens, unlabelled]).toEqual([name, ...expected.slice(0, 3).map(Number)]);
  }
});
