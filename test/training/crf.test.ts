import { readFileSync } from "node:fs";
import fc from "fast-check";
import { attributeCorpus, evaluate, LimitError, load, parseCorpus, train } from "tagloom";
import { describe, expect, test } from "vitest";
import { spellNames } from "../../src/features/names.ts";
import { dataPath, hasData } from "../support/data.ts";
import { fitHere } from "../support/fit-here.ts";
import { madeUpSentences, TEMPLATE } from "../support/made-up-language.ts";
import { range, sumOf } from "../support/numbers.ts";
import { tagsOf, wordsOf } from "../support/toy-language.ts";

const sentences = madeUpSentences(1, 200);

test("two items give CRFsuite's loss and weights", async () => {
  // CRFsuite has only the one transition that it saw. With possible_transitions it gives the figures below.
  const tagger = await fitHere(attributeCorpus([[["x"], ["y"]]], [["a", "b"]]), { c2: 1, tolerance: 1e-8 });
  expect(tagger.contents.training.objective).toBeCloseTo(1.134623, 5);
  expect(tagger.nBest([["x"], ["y"]], 1)[0].probability).toBeCloseTo(0.392862, 3);
});

// python-crfsuite 0.9.12 on the same attributes, with possible_transitions, epsilon 1e-9 and delta 1e-10.
describe.each([
  [{ c1: 0, c2: 0.5 }, 229.381473, 1876, 1876],
  [{ c1: 0, c2: 0.01 }, 27.202008, 1876, 1876],
  [{ c1: 0.5, c2: 0 }, 220.872773, 1876, 158],
  [{ c1: 0.1, c2: 0.1 }, 154.995116, 1876, 662],
  [{ c1: 0, c2: 0.5, allPairs: true }, 213.78381, 8616, 8616],
])("with %j", (options, minimum, weights, active) => {
  test.each([
    [undefined, 1e-3],
    [1e-6, 2e-5],
  ])("a tolerance of %s ends within %s of CRFsuite's minimum", async (tolerance, allowed) => {
    const tagger = await fitHere(sentences, { template: TEMPLATE, ...options, tolerance });
    const { training, model } = tagger.contents;
    expect(training.weights).toBe(weights);
    // Nothing is below the minimum, but for the rounding of each token's loss to a 32-bit float.
    expect(training.objective).toBeGreaterThan(minimum - training.tokens * 2 ** -23);
    expect(training.objective / minimum - 1).toBeLessThan(allowed);
    const values = [...model.weights.values];
    const penalty = sumOf(values.map((value) => options.c1 * Math.abs(value) + options.c2 * value ** 2));
    const loss = -sumOf(
      wordsOf(sentences).map((words, at) => tagger.logProbability(words, tagsOf(sentences)[at])),
    );
    expect((loss + penalty) / training.objective).toBeCloseTo(1, 4);
    if (tolerance) expect(Math.abs(values.filter(Boolean).length / active - 1)).toBeLessThan(0.1);
  });
});

test("fingerprints give the attributes that joining strings gives", async () => {
  // Few letters and no separators, so that different templates and fields often spell one attribute.
  const field = fc.constantFrom("a", "b", "ab", "ba", "aa", "", "_B-1", "क", "😀", "__proto__");
  const row = fc.tuple(field, field, fc.constantFrom("X", "Y", "Z"));
  const macro = fc.tuple(fc.integer({ min: -3, max: 3 }), fc.nat(1));
  const template = fc.tuple(fc.constantFrom("U", "Ua", "B"), fc.array(macro, { maxLength: 3 }));
  const check = async (corpus, templates) => {
    const expand = (sentence, token, kind) =>
      templates
        .filter(([head]) => head[0] === kind && (kind === "U" || token > 0))
        .map(([head, macros]) => {
          const fieldAt = (at, column) =>
            sentence[at]?.[column] ?? (at < 0 ? `_B${at}` : `_B+${at - sentence.length + 1}`);
          return head + macros.map(([offset, column]) => fieldAt(token + offset, column)).join("");
        });
    const everywhere = (kind) =>
      corpus.flatMap((rows) => rows.flatMap((_, token) => expand(rows, token, kind)));
    const text = templates
      .map(([head, macros]) => head + macros.map((pair) => `%x[${pair}]`).join(""))
      .join("\n");
    const tagger = await fitHere(corpus, { template: text, normalization: "none", maxPasses: 8 });
    const { weights } = tagger.contents.model;
    const [names, transitionNames] = [spellNames(weights.names), spellNames(weights.transitionNames)];
    const labelCount = tagger.labels.length;
    const seen = corpus.flatMap((rows) =>
      rows.flatMap((fields, at) => expand(rows, at, "U").map((name) => `${name} ${fields[2]}`)),
    );
    expect(transitionNames.toSorted()).toEqual([...new Set(everywhere("B"))].sort());
    expect(tagger.contents.training.weights).toBe(
      new Set(seen).size + transitionNames.length * labelCount ** 2,
    );
    const keys = names
      .flatMap((name, at) => Array(weights.rowSizes[at]).fill(name))
      .map((name, at) => `${name} ${tagger.labels[weights.labels[at]]}`);
    expect(seen).toEqual(expect.arrayContaining(keys));

    const unseen = corpus.flat().reverse();
    const score = (tags) =>
      sumOf(
        tags.flatMap((tag, token) => [
          ...expand(unseen, token, "U").map((name) => weights.values[keys.indexOf(`${name} ${tag}`)] ?? 0),
          ...expand(unseen, token, "B").map((name) => {
            const [matrix, from, to] = [
              transitionNames.indexOf(name),
              ...[tags[token - 1], tag].map((it) => tagger.labels.indexOf(it)),
            ];
            return matrix < 0
              ? 0
              : weights.values[keys.length + (matrix * labelCount + from) * labelCount + to];
          }),
        ]),
      );
    const [gold, other] = [unseen.map((fields) => fields[2]), unseen.map(() => tagger.labels[0])];
    const gap = tagger.logProbability(unseen, gold) - tagger.logProbability(unseen, other);
    expect(gap).toBeCloseTo(score(gold) - score(other), 3);
  };
  const corpora = fc.array(fc.array(row, { minLength: 1, maxLength: 6 }), { minLength: 1, maxLength: 5 });
  await fc.assert(fc.asyncProperty(corpora, fc.array(template, { minLength: 1, maxLength: 5 }), check), {
    seed: 4,
    numRuns: 40,
  });
});

describe("train", () => {
  const large = madeUpSentences(2, 1800);

  test.each([{}, { c1: 0.1 }, { template: `${TEMPLATE}B1:%suffix[0,0,1]` }])(
    "gives the same bytes on 1, 2 and 3 threads with %j",
    async (options) => {
      const all = { tagger: "crf", maxPasses: 25, ...options };
      const alone = (await fitHere(large, all)).save();
      for (const threads of [2, 3]) expect((await train(large, { ...all, threads })).save()).toEqual(alone);
    },
  );

  test("reports progress while the event loop turns, and its model tags alike after saving", async () => {
    const events = [];
    let turns = 0;
    const timer = setInterval(() => turns++, 1);
    const tagger = await train(large, { tagger: "crf", onProgress: (event) => events.push(event) });
    clearInterval(timer);
    expect(turns).toBeGreaterThan(2);
    const fractions = events.map(({ fraction }) => fraction);
    expect(fractions).toEqual(fractions.toSorted((first, second) => first - second));
    expect(fractions.at(-1)).toBeLessThanOrEqual(1);
    expect(events.at(-1).objective / tagger.contents.training.objective).toBeCloseTo(1, 2);
    const words = wordsOf(sentences);
    expect((await load(tagger.save())).tagAll(words)).toEqual(tagger.tagAll(words));
  });

  test("stops when its signal is aborted, with the signal's reason", async () => {
    const controller = new AbortController();
    const { signal } = controller;
    const reason = new Error("enough");
    const running = train(large, {
      tagger: "crf",
      tolerance: 0,
      signal,
      onProgress: () => controller.abort(reason),
    });
    await expect(running).rejects.toBe(reason);
    await expect(train(large, { tagger: "crf", signal })).rejects.toBe(reason);
  });

  test("refuses a model too large for memory, naming the costly template", async () => {
    const corpus = [range(3000).map((token) => [`w${token}`, `T${token % 400}`])];
    const running = train(corpus, { template: "U0:%x[0,0]\n# comment\nB1:%x[0,0]\nB" });
    await expect(running).rejects.toThrow(LimitError);
    await expect(running).rejects.toThrow("479,840,000 come from B1:%x[0,0] on template line 3");
  });

  test("gives a trivial model for one label, and takes the host's special words as data", async () => {
    expect((await train([[["a", "X"]]], { tagger: "crf" })).tagAll([["b", ""], []])).toEqual([
      ["X", "X"],
      [],
    ]);
    const odd = ["__proto__", "constructor", "BOS", ":", "#"];
    const tagger = await load((await train([odd.map((word) => [word, word])], { tagger: "crf" })).save());
    expect(tagger.tag(odd)).toEqual(odd);
    expect(Object.keys(tagger.marginals(odd)[0])).toEqual(odd);
  });
});

test.skipIf(!hasData).each([
  ["conll2000-pos", 9614.15, 0.979],
  ["conll2000-chunk", 8856.49, 0.959],
])("%s ends within 0.1 percent of CRFsuite's minimum", async (task, minimum, accuracy) => {
  const read = (name) => readFileSync(dataPath("corpora", task, name), "utf8");
  const tagger = await train(parseCorpus(read("train.txt")), { template: read("template"), c1: 0, c2: 0.5 });
  expect(tagger.contents.training.objective / minimum).toBeGreaterThan(0.99999);
  expect(tagger.contents.training.objective / minimum).toBeLessThan(1.001);
  expect(evaluate(tagger, parseCorpus(read("test.txt"))).accuracy).toBeGreaterThanOrEqual(accuracy);
});
