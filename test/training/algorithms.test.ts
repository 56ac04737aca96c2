import { describe, expect, test } from "vitest";
import { spellNames } from "../../src/features/names.ts";
import { attributeCorpus, evaluate, formatCorpus, load, train } from "../../src/index.ts";
import { Random } from "../../src/random.ts";
import { scratchFolder, tagloom } from "../support/cli.ts";
import { fitHere } from "../support/fit-here.ts";
import { listPaths } from "../support/lattices.ts";
import { itemsOf, madeUpSentences, TEMPLATE } from "../support/made-up-language.ts";
import { dice, range, sumOf } from "../support/numbers.ts";
import { tagsOf, wordsOf } from "../support/toy-language.ts";

const ALGORITHMS = ["lbfgs", "sgd", "perceptron", "mira"];
const sentences = madeUpSentences(1, 200);
const unseen = madeUpSentences(2, 200);
const { chance } = dice(1);
const partial = sentences.map((rows) =>
  rows.map(([word, tag], at) => [word, at === 0 || chance(0.3) ? null : tag]),
);
const file = scratchFolder();

/** "attribute tag" or "attribute tag tag" → weight. */
function weightsOf({ labels, contents }) {
  const { names, transitionNames, rowSizes, values, labels: ids } = contents.model.weights;
  const own = spellNames(names).flatMap((name, row) => Array(rowSizes[row]).fill(name));
  const pairs = spellNames(transitionNames).flatMap((name) =>
    labels.flatMap((from) => labels.map((to) => `${name} ${from} ${to}`)),
  );
  const keys = [...own.map((name, at) => `${name} ${labels[ids[at]]}`), ...pairs];
  return new Map(keys.map((key, at) => [key, values[at]]));
}

describe.each(ALGORITHMS)("%s", (algorithm) => {
  const options = { template: TEMPLATE, algorithm };

  test("learns the language, repeatably, and reports its passes", async () => {
    const events = [];
    const tagger = await train(sentences, { ...options, onProgress: (event) => events.push(event) });
    // One ending in twelve misleads, and only the context or the word itself can put that right.
    expect(evaluate(tagger, sentences).accuracy).toBeGreaterThan(0.97);
    expect(evaluate(tagger, unseen).accuracy).toBeGreaterThan(0.89);
    expect((await fitHere(sentences, options)).save()).toEqual(tagger.save());
    const steps = events.filter(({ objective }) => objective !== undefined);
    // MIRA's objective is the size of its weights.
    const falling = algorithm === "mira" ? "tokenErrors" : "objective";
    expect(steps.at(-1)[falling]).toBeLessThan(steps[0][falling]);
    expect(steps.at(-1).passes).toBeGreaterThan(steps[0].passes);
  });

  test("learns from a corpus in which no sentence is wholly labelled", async () => {
    const tagger = await fitHere(partial, options);
    expect(tagger.labels.toSorted()).toEqual([..."ABCDEF"]);
    expect(evaluate(tagger, unseen).accuracy).toBeGreaterThan(0.89);
  });

  test("carries on with new tags without forgetting the old", async () => {
    const earlier = await load((await fitHere(sentences, options)).save());
    const [more, test] = [3, 4].map((seed) => madeUpSentences(seed, 60, ["X", "Y", "Z"]));
    const tagger = await load((await fitHere(more, { from: earlier.contents, algorithm })).save());
    expect(tagger.labels.toSorted()).toEqual([..."ABCDEFXYZ"]);
    expect(evaluate(tagger, test).accuracy).toBeGreaterThan(0.85);
    expect(evaluate(tagger, unseen).accuracy).toBeGreaterThan(0.75);
    expect(evaluate(tagger, sentences).unknownAccuracy).toBeNull();
    const after = weightsOf(tagger);
    const untouched = [...weightsOf(earlier)].filter(([key]) => /^U0:.*[a-f] /.test(key));
    expect(untouched.length).toBeGreaterThan(100);
    for (const [key, weight] of untouched) expect(after.get(key)).toBeCloseTo(weight, 5);
  });
});

test("with partial labels, the loss is of all the paths that agree with them", async () => {
  const tagger = await fitHere(partial, { template: TEMPLATE, c2: 0.5 });
  const losses = wordsOf(partial).map((words, at) => {
    const hints = tagsOf(partial)[at];
    const [{ tags, logProbability }] = tagger.nBest(words, 1, { hints });
    return logProbability - tagger.logProbability(words, tags);
  });
  const penalty = 0.5 * sumOf([...weightsOf(tagger).values()].map((weight) => weight ** 2));
  expect(tagger.contents.training.objective).toBeCloseTo(sumOf(losses) + penalty, 2);
});

test("SGD reports the true objective, which nears the minimum with more passes", async () => {
  const options = { template: TEMPLATE, algorithm: "sgd", c2: 0.5 };
  const tagger = await fitHere(sentences, { ...options, maxPasses: 100 });
  const loss = -sumOf(
    wordsOf(sentences).map((words, at) => tagger.logProbability(words, tagsOf(sentences)[at])),
  );
  const objective = loss + 0.5 * sumOf([...weightsOf(tagger).values()].map((weight) => weight ** 2));
  expect(tagger.contents.training.objective).toBeCloseTo(objective, 2);
  // python-crfsuite's minimum.
  expect(objective / 229.381473).toBeLessThan(1.005);
});

describe("beside a plain version that lists every path", () => {
  const { below, signed } = dice(7);
  const labels = ["A", "B", "C"];
  const items = range(12).map(() =>
    range(1 + below(4)).map(() => ({ [`a${below(4)}`]: signed(1), b: signed(1) })),
  );
  const tags = items.map((row, sentence) =>
    row.map((_, token) => labels[sentence < 3 && token === 0 ? sentence : below(3)]),
  );
  const corpus = attributeCorpus(items, tags);

  function plainModel() {
    const weights = new Map();
    const features = (sentence, token, previous, label) => [
      ...Object.entries(items[sentence][token]).map(([name, value]) => [`${name} ${label}`, value]),
      ...(previous ? [[`B ${previous} ${label}`, 1]] : []),
    ];
    const dot = (counts) => sumOf([...counts].map(([key, count]) => count * (weights.get(key) ?? 0)));
    function examine(sentence) {
      const step = (token, from, to) =>
        dot(features(sentence, token, corpus.labelNames[from], corpus.labelNames[to]));
      const key = (path) => path.labels.toReversed().join();
      const [best] = listPaths(items[sentence].length, 3, step).sort(
        (a, b) => b.score - a.score || key(a).localeCompare(key(b)),
      );
      const predicted = best.labels.map((label) => corpus.labelNames[label]);
      const difference = new Map();
      for (const [path, sign] of [
        [tags[sentence], 1],
        [predicted, -1],
      ]) {
        for (const [name, value] of path.flatMap((tag, token) =>
          features(sentence, token, path[token - 1], tag),
        ))
          difference.set(name, (difference.get(name) ?? 0) + sign * value);
      }
      return { difference, wrong: predicted.filter((tag, token) => tag !== tags[sentence][token]).length };
    }
    const add = (target, counts, size) => {
      for (const [key, count] of counts) target.set(key, (target.get(key) ?? 0) + size * count);
    };
    return { weights, dot, examine, add };
  }

  function expectWeights(tagger, expected) {
    const actual = weightsOf(tagger);
    expect(expected.size).toBeGreaterThan(15);
    for (const key of new Set([...actual.keys(), ...expected.keys()]))
      expect(actual.get(key) ?? 0, key).toBeCloseTo(expected.get(key) ?? 0, 3);
  }

  test("the perceptron gives the mean of its weights after each sentence", async () => {
    const { weights, examine, add } = plainModel();
    const mean = new Map();
    const random = new Random(5);
    for (const sentence of range(4).flatMap(() => [...random.permutation(items.length)])) {
      add(weights, examine(sentence).difference, 1);
      add(mean, weights, 1 / (4 * items.length));
    }
    expectWeights(
      await fitHere(corpus, { algorithm: "perceptron", allPairs: true, maxPasses: 4, seed: 5 }),
      mean,
    );
  });

  test("MIRA takes CRF++'s steps, capped for each sentence, and stops when all are spent", async () => {
    const { weights, dot, examine, add } = plainModel();
    const spent = items.map(() => 0);
    for (const sentence of range(4).flatMap(() => range(items.length))) {
      const { difference, wrong } = examine(sentence);
      if (wrong === 0) continue;
      const wanted =
        Math.max(0, wrong + dot(difference)) / sumOf([...difference.values()].map((count) => count ** 2));
      const size = Math.min(wanted, 1.5 - spent[sentence]);
      spent[sentence] += size;
      add(weights, difference, size);
    }
    const options = { algorithm: "mira", allPairs: true, cost: 1.5 };
    expectWeights(await fitHere(corpus, { ...options, maxPasses: 4 }), weights);
    expect((await fitHere(corpus, options)).contents.training.passes).toBeLessThan(100);
  });
});

describe("from", () => {
  test("minimises the loss plus the penalty on the change", async () => {
    const earlier = await fitHere(attributeCorpus(itemsOf(sentences), tagsOf(sentences)));
    const more = madeUpSentences(5, 30, ["F", "X", "A"]);
    const [items, tags] = [itemsOf(more), tagsOf(more)];
    const tagger = await fitHere(attributeCorpus(items, tags), {
      from: earlier.contents,
      c2: 2,
      tolerance: 1e-7,
    });
    const [before, after] = [weightsOf(earlier), weightsOf(tagger)];
    const change = (key) => after.get(key) - (before.get(key) ?? 0);
    const loss = -sumOf(items.map((tokens, at) => tagger.logProbability(tokens, tags[at])));
    expect(tagger.contents.training.objective).toBeCloseTo(
      loss + 2 * sumOf([...after.keys()].map((key) => change(key) ** 2)),
      2,
    );
    // At the minimum, a bias weight's observed less expected count is the slope of its penalty.
    const marginals = items.flatMap((tokens) => tagger.marginals(tokens));
    for (const tag of tagger.labels) {
      const surplus = sumOf(tags.flat().map((gold, token) => Number(gold === tag) - marginals[token][tag]));
      expect(surplus).toBeCloseTo(4 * change(`bias ${tag}`), 1);
    }
  });

  test("keeps transition attributes, learned functions and legal transitions", async () => {
    const template = `${TEMPLATE}U4:%frequent[0,0]\nB1:%suffix[0,0,1]`;
    const earlier = (
      await fitHere(madeUpSentences(1, 200, ["O", "B-n", "I-n"]), { template })
    ).withLegalTransitions();
    const tagger = await fitHere(madeUpSentences(2, 20, ["B-v", "I-v"]), { from: earlier.contents });
    expect(weightsOf(tagger).get("B1:n B-n I-n")).toBe(weightsOf(earlier).get("B1:n B-n I-n"));
    expect(tagger.contents.model.knowledge).toEqual(earlier.contents.model.knowledge);
    expect(tagger.logProbability(["w1n", "w1v"], ["B-n", "I-v"])).toBe(-Infinity);
  });

  test("works on the command line, and refuses what it cannot carry on from", async () => {
    const earlier = await fitHere(sentences, { template: TEMPLATE });
    const more = madeUpSentences(3, 20, ["X", "A"]);
    const data = file("more.tsv", formatCorpus(more, "columns"));
    expect(tagloom(["train", data, "--from", file("old", earlier.save()), "-o", file("new")]).status).toBe(0);
    expect(weightsOf(await load(file("new")))).toEqual(weightsOf(await train(more, { from: earlier })));
    await expect(train(more, { from: earlier, template: "B" })).rejects.toThrow(/keeps its templates/);
    await expect(train(more, { from: await fitHere(more, { tagger: "hmm" }) })).rejects.toThrow(/only a crf/);
    await expect(train(attributeCorpus([[["a"]]], [["A"]]), { from: earlier })).rejects.toThrow(
      /takes words/,
    );
  });
});

test.each(["hindi", "kokborok-context", "kokborok-affixes", "kokborok"])(
  "the preset crf:%s tags alike after saving",
  async (preset) => {
    const tagger = await fitHere(sentences, { tagger: `crf:${preset}` });
    expect(evaluate(tagger, sentences).accuracy).toBeGreaterThan(0.9);
    expect((await load(tagger.save())).tagAll(wordsOf(unseen))).toEqual(tagger.tagAll(wordsOf(unseen)));
  },
);

test("tagText gives each tag's marginal as its confidence, and probabilities are refused where there are none", async () => {
  const tagger = await fitHere(sentences, { tagger: "crf" });
  const [tokens] = tagger.tagText("w1a w2c unknown", { confidence: true });
  const marginals = tagger.marginals(["w1a", "w2c", "unknown"]);
  expect(tokens.map(({ confidence }) => confidence)).toEqual(tokens.map(({ tag }, at) => marginals[at][tag]));
  expect([tagger.marginals([]), tagger.nBest([], 3)]).toEqual([
    [],
    [{ tags: [], probability: 1, logProbability: 0 }],
  ]);
  expect(() => tagger.nBest(["a"], 0)).toThrow(/1 or more/);
  expect(() => tagger.logProbability(["a"], ["Q"])).toThrow(/"Q"/);
  const brill = await fitHere(sentences, { tagger: "brill" });
  expect(() => brill.nBest(["a"], 2)).toThrow(/gives no probabilities/);
});
