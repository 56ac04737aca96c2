import { mkdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { evaluate, explain, formatCorpus, load, train } from "tagloom";
import { describe, expect, test } from "vitest";
import { scratchFolder, tagloom } from "../../support/cli.ts";
import { LEXICON, opaqueSentences, opaqueVectors } from "../../support/opaque-language.ts";
import { wordsOf } from "../../support/toy-language.ts";

const file = scratchFolder();
const bytes = (text) => new TextEncoder().encode(text);
const TRAINING = opaqueSentences(1, 40);
const TEST = opaqueSentences(2, 100);
const RAW = wordsOf(opaqueSentences(3, 4000, 0.6));
const linesOf = (sentences) => sentences.map((words) => `${words.join(" ")}\n`).join("");
// Its categories are not the corpus's tags.
const LIST = LEXICON.flatMap(({ words }, at) => words.map((word) => `${word}\tclass${at}\n`)).join("");
const accuracyOf = (tagger) => evaluate(tagger, TEST).accuracy;
const UNAIDED = accuracyOf(await train(TRAINING));

describe("words that the corpus lacks", () => {
  test("are mostly guesswork without help", () => {
    expect(UNAIDED).toBeLessThan(0.8);
  });

  test.each([
    ["raw text", { raw: RAW }],
    ["vectors", { vectors: bytes(opaqueVectors()) }],
    ["a word list", { dictionary: bytes(LIST) }],
    ["all three", { raw: RAW, vectors: bytes(opaqueVectors()), dictionary: bytes(LIST) }],
    ["vectors, with the fast features", { tagger: "hybrid:fast", vectors: bytes(opaqueVectors()) }],
  ])("are learned from %s, which the saved model does not need", async (_, options) => {
    const tagger = await load((await train(TRAINING, options)).save());
    expect(accuracyOf(tagger)).toBeGreaterThan(0.95);
  });

  test("are explained by their listed category, in any letter case", async () => {
    const tagger = await train(TRAINING, { dictionary: bytes(LIST) });
    const word = LEXICON[2].words.find((word) => !TRAINING.flat(2).includes(word));
    for (const spelling of [word, word.toUpperCase()]) {
      const [{ contributions }] = explain(tagger, [spelling, "something"]);
      expect(contributions.map(({ feature }) => feature)).toContain("Ulisted+0:class2");
    }
  });
});

test("the model is the same from sentences, a stream cut anywhere, and a folder with a gzipped file, on any threads", async () => {
  const text = linesOf(RAW.map((words) => [...words, "."]));
  const progress = [];
  async function* stream() {
    for (let at = 0; at < text.length; at += 7777) yield text.slice(at, at + 7777);
  }
  const sentences = RAW.map((words) => [...words, "."]);
  const { model } = (await train(TRAINING, { raw: sentences, threads: 1 })).contents;
  const streamed = await train(TRAINING, { raw: stream(), onProgress: ({ stage }) => progress.push(stage) });
  expect(streamed.contents.model).toEqual(model);
  expect(progress).toContain("raw text");

  mkdirSync(file("raw"));
  file("raw/1.txt.gz", gzipSync(linesOf(sentences.slice(0, 1000))));
  file("raw/2.txt", `\ufeff${linesOf(sentences.slice(1000)).replaceAll("\n", "\r\n")}`);
  const corpus = file("corpus.tsv", formatCorpus(TRAINING, "columns"));
  const { status } = tagloom(["train", corpus, "--raw", file("raw"), "--threads", "2", "-o", file("model")]);
  expect(status).toBe(0);
  expect((await load(readFileSync(file("model")))).contents.model).toEqual(model);
});

test("raw text may be one line of several megabytes, with no punctuation", async () => {
  const raw = bytes(`${RAW.flat().join(" ")} `.repeat(14));
  expect(raw.length).toBeGreaterThan(2 * 2 ** 20);
  expect(accuracyOf(await train(TRAINING, { raw }))).toBeGreaterThan(0.95);
});

test("a resource of one word, or of none that the corpus has, does no harm", async () => {
  for (const options of [{ raw: [["x"]] }, { vectors: bytes("x 0.1 0.2\n") }, { raw: bytes("Иван дома.") }])
    expect(accuracyOf(await train(TRAINING, options))).toBeGreaterThan(UNAIDED - 0.03);
});

test("faults are refused, with their file and line", async () => {
  const corpus = file("corpus.tsv", formatCorpus(TRAINING, "columns"));
  const run = (...flags) => tagloom(["train", corpus, "-o", file("refused"), ...flags]).stderr;
  const long = Array.from({ length: 60_000 }, (_, line) => `word${line} 0.125 0.25 0.5\n`).join("");
  expect(run("--vectors", file("v.gz", gzipSync(`${long}short 0.1 0.2\n`)))).toMatch(/v\.gz:60001: /);
  expect(run("--raw", file("empty.txt", "\n"))).toMatch(/empty\.txt: there are no words/);
  expect(run("--raw", file("latin.txt", Buffer.from("ok\ncaf\xe9 noir\n", "latin1")))).toMatch(
    /latin\.txt:2: .*UTF-8/,
  );
  expect(run("--tagger", "hmm", "--vectors", file("v.gz"))).toMatch(/vectors is for hybrid/);
  await expect(train(TRAINING, { vectors: "glove.txt" })).rejects.toThrow(/openFiles/);
});
