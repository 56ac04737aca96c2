import { compare, evaluate, load, train } from "tagloom";
import { readCorpus } from "tagloom/node";
import { describe, expect, test } from "vitest";
import { dataPath, hasData } from "./support/data.ts";

const read = (...path) => readCorpus(dataPath("corpora", ...path));

const scores = new Map();

/** A family's scores on a corpus's test file. Each model is trained once. */
async function scoresOf(tagger, corpus) {
  const key = `${tagger} ${corpus}`;
  if (!scores.has(key)) {
    const trained = await train(await read(corpus, "train.tsv"), { tagger });
    scores.set(key, evaluate(trained, await read(corpus, "test.tsv"), { maxErrors: 0 }));
  }
  return scores.get(key);
}

/** The default tagger's accuracy in release 0.1.0, which docs/choosing-a-tagger.md may only raise. */
const DOCUMENTED = {
  english: 95.81,
  hindi: 97.73,
  gujarati: 93.49,
  bengali: 87.22,
  magahi: 90.99,
  telugu: 84.27,
  czech: 83.26,
};

/** Another seed moves a figure by about this many points, on a test file of so many tokens. */
const seedNoise = (tokens) => 15 / Math.sqrt(tokens);

describe.skipIf(!hasData)("accuracy on real corpora", () => {
  test("the default tagger reaches its documented figures", { timeout: 600_000 }, async () => {
    const gains = [];
    for (const [name, documented] of Object.entries(DOCUMENTED)) {
      const { accuracy, tokens } = await scoresOf("hybrid", name);
      expect(100 * accuracy, name).toBeGreaterThan(documented - 2 * seedNoise(tokens));
      gains.push(100 * accuracy - documented);
    }
    expect(gains.reduce((sum, gain) => sum + gain) / gains.length).toBeGreaterThan(-0.1);
  });

  test.each(["hybrid", "lstm"])("tag parts take %s past 85.5 on czech", async (name) => {
    expect((await scoresOf(name, "czech")).accuracy).toBeGreaterThan(0.855);
  });

  // The rivals' means over the three corpora: CRFsuite's, and that of NLTK's TnT.
  test.each([
    ["maxent", 89.49],
    ["lstm", 89.49],
    ["memory", 87.68],
    ["tree", 87.68],
  ])("%s is within half a point of its rival's %d", { timeout: 600_000 }, async (name, rival) => {
    let sum = 0;
    for (const corpus of ["gujarati", "bengali", "magahi"])
      sum += 100 * (await scoresOf(name, corpus)).accuracy;
    expect(sum / 3).toBeGreaterThan(rival - 0.5);
  });

  test("en reaches its documented figures, in any letter case", async () => {
    const english = await load("en", { columns: "all" });
    const path = dataPath("corpora", "english-conllu", "en_ewt-ud-test.conllu");
    const gold = await readCorpus(path, { column: "all" });
    const { columns } = evaluate(english, gold);
    for (const [name, documented] of Object.entries({ UPOS: 95.96, XPOS: 95.27, FEATS: 96.09, LEMMA: 97.59 }))
      expect(100 * columns[name], name).toBeGreaterThanOrEqual(documented - 0.005);
    const titled = (word) => word[0].toUpperCase() + word.slice(1);
    for (const spell of [(word) => word.toLowerCase(), titled, (word) => word.toUpperCase()]) {
      const types = { columns: [gold.types.columns[0].map(spell)] };
      expect(evaluate(english, { ...gold, types, further: undefined }).accuracy).toBeGreaterThan(0.95);
    }
  });

  test.each([
    ["ta_ttb", { UPOS: 80.95, FEATS: 82.25, LEMMA: 88.29 }],
    ["mr_ufal", { UPOS: 83.01, FEATS: 70.87, LEMMA: 86.41 }],
  ])("one model of %s is behind UDPipe 1 in no column", async (name, udpipe) => {
    const split = (part) =>
      readCorpus(dataPath("corpora", "treebanks", `${name}-ud-${part}.conllu`), { column: "all" });
    const { columns } = evaluate(
      await train(await split("train"), { tokenizer: "rules" }),
      await split("test"),
    );
    for (const [column, theirs] of Object.entries(udpipe))
      expect(100 * columns[column], column).toBeGreaterThanOrEqual(theirs);
  });

  test("hi knows its treebank, and its recipe reaches its documented figure on held-out sentences", async () => {
    const corpus = await read("hindi-pud", "hi_pud-ud-test.conllu");
    expect(evaluate(await load("hi"), corpus).accuracy).toBeGreaterThan(0.99);
    const { results } = await compare(corpus, { taggers: ["hybrid"], lang: "hi", folds: 10 });
    expect(100 * results[0].evaluation.accuracy).toBeGreaterThan(93.94 - 2 * seedNoise(corpus.tokens.length));
  });
});
