import { compare, evaluate, formatReview, leastCertain, parseCorpus, train, tune } from "tagloom";
import { describe, expect, test } from "vitest";
import { toCorpus } from "../../src/corpus/builder.ts";
import { dealFolds, sampleSentences } from "../../src/evaluation/splits.ts";
import { dice } from "../support/numbers.ts";

/** Sentences whose tags follow from a word's ending and its place, but for a tenth that are noise. */
function language(count, seed) {
  const { below } = dice(seed);
  return Array.from({ length: count }, () =>
    Array.from({ length: 4 + below(4) }, (_, place) => [
      `w${below(150)}${["an", "ing", "ly"][place % 3]}`,
      ["N", "V", "R"][below(10) === 0 ? below(3) : place % 3],
    ]),
  );
}

const corpus = language(120, 1);
const held = language(40, 2);
const untimed = ({ results, pairs }) => ({
  pairs,
  results: results.map(({ trainingSeconds, tokensPerSecond, ...rest }) => rest),
});

describe("compare", () => {
  test("gives what training and evaluating by hand gives", async () => {
    const { results, pairs } = await compare(corpus, { taggers: ["baseline", "crf"], test: held, c2: 2 });
    expect(results[0].evaluation).toEqual(evaluate(await train(corpus, { tagger: "baseline" }), held));
    const crf = await train(corpus, { tagger: "crf", c2: 2 });
    expect(results[1].evaluation).toEqual(evaluate(crf, held));
    expect(results[1].modelBytes).toBe(crf.save().length);
    expect(pairs[0].gain).toBe(results[1].evaluation.accuracy - results[0].evaluation.accuracy);
    expect(pairs[0].pValue).toBe(0.0001);
  });

  test("depends on the seed and not on the threads", async () => {
    const options = { taggers: ["baseline", "hmm"], folds: 4, sizes: [200, 50, 99_999] };
    const one = await compare(corpus, { ...options, threads: 1 });
    expect(untimed(await compare(corpus, { ...options, threads: 3 }))).toEqual(untimed(one));
    const [result] = one.results;
    expect((await compare(corpus, { ...options, seed: 2 })).results[0].foldAccuracies).not.toEqual(
      result.foldAccuracies,
    );
    expect(result.evaluation.tokens).toBe(corpus.flat().length);
    expect(result.evaluation.accuracy).toBeCloseTo(result.accuracy, 2);
    expect(result.curve.map(({ size }) => size)).toEqual([50, 200, null]);
    expect(result.curve[0].tokens).toBeGreaterThanOrEqual(50);
    expect(result.curve[0].tokens).toBeLessThan(57);
  });

  test("lets no fold see its test sentences, or copies of them", async () => {
    // Each sentence has words and a tag of its own, so any right answer or known word is a leak.
    const unique = Array.from({ length: 15 }, (_, index) => [
      [`a${index}`, `T${index}`],
      [`b${index}`, `T${index}`],
    ]);
    const { results, repeats } = await compare([...unique, ...unique], {
      taggers: ["hmm", "crf"],
      folds: 3,
      tune: true,
    });
    expect(repeats).toBe(15);
    for (const { evaluation } of results)
      expect(evaluation).toMatchObject({ tokens: 60, correct: 0, knownTokens: 0 });
  });

  test("tunes without the test tags", async () => {
    const counts = async (test) => {
      const { results } = await compare(corpus, { taggers: ["crf"], test, tune: true });
      const predicted = results[0].evaluation.tags.map((score) => [
        score.tag,
        score.truePositives + score.falsePositives,
      ]);
      return [Object.fromEntries(predicted), results[0].modelBytes];
    };
    expect(await counts(held.map((rows) => rows.map(([word]) => [word, "N"])))).toEqual(await counts(held));
  });

  test("reports test sentences that occur in training, however they are tagged", async () => {
    const test = [held[0], corpus[7], held[1], corpus[3].map(([word]) => [word, "N"])];
    const { overlap } = await compare(corpus, { taggers: ["baseline"], test });
    expect(overlap).toEqual({ sentences: 2, tokens: corpus[7].length + corpus[3].length, numbers: [2, 4] });
  });

  test.each([
    [{ taggers: [] }, /at least one tagger/],
    [{ taggers: ["hmm", "hmm"] }, /named twice/],
    [{ taggers: ["hmm", "crff"] }, /no tagger "crff"/],
    [{ taggers: ["hmm"], c2: 1 }, /c2 is for .*crf/],
    [{ taggers: ["hmm"], tune: true }, /nothing to tune/],
    [{ taggers: ["hmm"], folds: 1 }, /2 or more/],
    [{ taggers: ["hmm"], folds: 121 }, /corpus has 120/],
    [{ taggers: ["hmm"], folds: 2, test: [] }, /not both/],
  ])("refuses %j", (options, message) => expect(compare(corpus, options)).rejects.toThrow(message));

  test("can be aborted", async () => {
    const controller = new AbortController();
    const onProgress = () => controller.abort(new Error("enough"));
    await expect(
      compare(corpus, { taggers: ["hmm"], signal: controller.signal, onProgress }),
    ).rejects.toThrow("enough");
  });
});

test("folds partition the corpus, and smaller samples lie within larger", () => {
  const flat = toCorpus(corpus);
  const splits = [0, 1, 2, 3, 4, 5, 6].map((fold) => dealFolds(flat, 1).split(fold, 7));
  const sorted = (...parts) => Int32Array.from(parts.flatMap((part) => [...part])).sort();
  const all = Int32Array.from(corpus.keys());
  expect(sorted(...splits.map((split) => split.test))).toEqual(all);
  for (const split of splits) expect(sorted(split.training, split.test)).toEqual(all);
  const [small, large] = [50, 300].map((size) => [...sampleSentences(flat, splits[0].training, size, 1)]);
  expect(large).toEqual(expect.arrayContaining(small));
  expect([...splits[0].training]).toEqual(expect.arrayContaining(large));
});

test("tune picks the value that is best on dev", async () => {
  const { best, trials } = await tune(corpus, { tagger: "crf", dev: held });
  const { accuracy } = evaluate(await train(corpus, { tagger: "crf", dev: held, ...best }), held);
  expect(accuracy).toBe(Math.max(...trials.map((trial) => trial.accuracy)));
  expect(new Set(trials.map((trial) => trial.accuracy)).size).toBeGreaterThan(1);
  await expect(tune(corpus, { tagger: "crf", c2: 1 })).rejects.toThrow(/not both/);
});

describe("review", () => {
  const sure = [
    ["the", "D"],
    ["dog", "N"],
  ];
  const training = [
    ...Array(40).fill(sure),
    ...Array(3).fill([["bank", "N"]]),
    ...Array(2).fill([["bank", "V"]]),
  ];

  test("puts the doubtful first, and its file reads back with the marks in", async () => {
    const tagger = await train(training, { tagger: "crf", template: "U:%x[0,0]", c2: 0.01 });
    const reviewed = leastCertain(tagger, [["the", "dog"], [], ["bank"], ["the", "dog"]]);
    expect(reviewed.map(({ number }) => number)).toEqual([3, 1]);
    expect(reviewed[0].tokens).toMatchObject([
      { tag: "N", alternative: "V", confidence: expect.closeTo(0.6, 1) },
    ]);
    const file = formatReview(reviewed);
    expect(file.match(/CHECK/g)).toHaveLength(1);
    const corrected = parseCorpus(file.replace("\tN\t", "\tV\t"));
    expect(corrected.types.columns).toEqual([["bank", "the", "dog"]]);
    expect([...corrected.labels].map((label) => corrected.labelNames[label])).toEqual(["V", "D", "N"]);
  });

  test("gives the tagger's own tags across batches", async () => {
    const tagger = await train(corpus, { tagger: "hmm" });
    const sentences = language(2500, 3).map((rows) => rows.map(([word]) => word));
    const reviewed = leastCertain(tagger, sentences).sort((first, second) => first.number - second.number);
    expect(reviewed.map(({ tokens }) => tokens.map(({ tag }) => tag))).toEqual(tagger.tagAll(sentences));
  });
});
