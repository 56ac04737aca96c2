import { compare, evaluate, load, train } from "tagloom";
import { readCorpus } from "tagloom/node";
import { describe, expect, test } from "vitest";
import { dataPath, hasData } from "./support/data.ts";

const read = (...path) => readCorpus(dataPath("corpora", ...path));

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
      const tagger = await train(await read(name, "train.tsv"));
      const { accuracy, tokens } = evaluate(tagger, await read(name, "test.tsv"), { maxErrors: 0 });
      expect(100 * accuracy, name).toBeGreaterThan(documented - 2 * seedNoise(tokens));
      gains.push(100 * accuracy - documented);
    }
    expect(gains.reduce((sum, gain) => sum + gain) / gains.length).toBeGreaterThan(-0.1);
  });

  test.each(["hybrid", "lstm"])(
    "tag parts take %s past 85.5 on czech",
    { timeout: 120_000 },
    async (name) => {
      const tagger = await train(await read("czech", "train.tsv"), { tagger: name });
      expect(evaluate(tagger, await read("czech", "test.tsv")).accuracy).toBeGreaterThan(0.855);
    },
  );

  // The rivals' means over the three corpora: CRFsuite's, and that of NLTK's TnT.
  test.each([
    ["maxent", 89.49],
    ["lstm", 89.49],
    ["memory", 87.68],
    ["tree", 87.68],
  ])("%s is within half a point of its rival's %d", { timeout: 600_000 }, async (name, rival) => {
    let sum = 0;
    for (const corpus of ["gujarati", "bengali", "magahi"]) {
      const tagger = await train(await read(corpus, "train.tsv"), { tagger: name });
      sum += 100 * evaluate(tagger, await read(corpus, "test.tsv")).accuracy;
    }
    expect(sum / 3).toBeGreaterThan(rival - 0.5);
  });

  test("en reaches its documented figure", async () => {
    const { accuracy } = evaluate(await load("en"), await read("english-conllu", "en_ewt-ud-test.conllu"));
    expect(100 * accuracy).toBeGreaterThanOrEqual(95.525);
  });

  test("hi knows its treebank, and its recipe reaches its documented figure on held-out sentences", async () => {
    const corpus = await read("hindi-pud", "hi_pud-ud-test.conllu");
    expect(evaluate(await load("hi"), corpus).accuracy).toBeGreaterThan(0.99);
    const { results } = await compare(corpus, { taggers: ["hybrid"], lang: "hi", folds: 10 });
    expect(100 * results[0].evaluation.accuracy).toBeGreaterThan(93.94 - 2 * seedNoise(corpus.tokens.length));
  });
});
