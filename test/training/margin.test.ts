import { expect, test } from "vitest";
import { attributeCorpus, evaluate, load, train } from "../../src/index.ts";
import { fitHere } from "../support/fit-here.ts";
import { itemsOf, madeUpSentences, TEMPLATE } from "../support/made-up-language.ts";
import { tagsOf, wordsOf } from "../support/toy-language.ts";

const sentences = madeUpSentences(1, 200);
const unseen = madeUpSentences(2, 200);
const options = { template: TEMPLATE, algorithm: "margin" };

test.each([
  ["plain templates", sentences, {}],
  ["transitions that read the words", sentences, { template: `${TEMPLATE}B1:%suffix[0,0,1]` }],
  ["no transitions", sentences, { template: "U:%suffix[0,0,1]\nU0:%x[0,0]" }],
  ["every feature of common attributes", sentences, { allPairs: true, minCount: 2 }],
  ["partial labels", sentences.map((rows) => rows.map(([word, tag], at) => [word, at % 3 ? tag : null])), {}],
])("a CRF learns by margin descent with %s", async (_, corpus, more) => {
  const tagger = await load((await fitHere(corpus, { ...options, ...more })).save());
  expect(tagger.kind).toBe("crf");
  expect(evaluate(tagger, unseen).accuracy).toBeGreaterThan(0.89);
});

test("it reads attributes' values", async () => {
  const corpusOf = (rows) => attributeCorpus(itemsOf(rows), tagsOf(rows));
  const tagger = await fitHere(corpusOf(sentences), { algorithm: "margin" });
  expect(evaluate(tagger, corpusOf(unseen)).accuracy).toBeGreaterThan(0.89);
  const signs = [3e5, -3e5, 5e6, -5e6].map((value) => [{ value }]);
  const bySign = await fitHere(attributeCorpus(signs, [["up"], ["down"], ["up"], ["down"]]), {
    algorithm: "margin",
  });
  expect(bySign.tagAll([[{ value: -9e5 }], [{ value: 9e5 }]])).toEqual([["down"], ["up"]]);
});

test("more runs depend less on the seed, and minWeight drops weights", async () => {
  const spread = async (runs) => {
    const [first, second] = await Promise.all(
      [1, 2].map(async (seed) =>
        (await fitHere(sentences, { ...options, runs, seed })).marginals(wordsOf(unseen).flat()),
      ),
    );
    return first.reduce((sum, row, token) => sum + Math.abs(row.A - second[token].A), 0);
  };
  expect(await spread(16)).toBeLessThan(0.5 * (await spread(1)));
  const count = async (minWeight) =>
    (await fitHere(sentences, { ...options, minWeight })).contents.model.weights.values.length;
  expect(await count(0.5)).toBeLessThan(0.7 * (await count(0)));
});

test.each([{}, { ...options, runs: 5 }, { held: "crf", heldFolds: 3 }])(
  "runs and folds give the same bytes on 1, 2 and 3 threads with %j",
  async (given) => {
    const large = madeUpSentences(2, 1800);
    // Threads share out whole runs and folds, so more passes in each would show nothing more.
    const brief = { ...given, maxPasses: 2 };
    const alone = (await fitHere(large, brief)).save();
    for (const threads of [2, 3]) expect((await train(large, { ...brief, threads })).save()).toEqual(alone);
  },
);
