import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { load } from "../../src/load.ts";
import { engineOf } from "../../src/taggers/tagging/engine.ts";
import { handBuilt, listPaths, randomLattice } from "../support/lattices.ts";
import { logSumExp, range } from "../support/numbers.ts";

const seeds = fc.integer({ min: 1, max: 2 ** 30 });
const small = fc.record({
  labelCount: fc.integer({ min: 1, max: 7 }),
  length: fc.integer({ min: 1, max: 4 }),
});
const wide = fc.record({
  labelCount: fc.constantFrom(9, 17, 23, 31, 63, 64, 65, 70, 129),
  length: fc.integer({ min: 1, max: 2 }),
});
const KINDS = {
  "ordinary weights": {},
  ties: { ties: true },
  "weights near the end of exp's range": { size: 30 },
  "extreme weights": { size: 5000 },
  "transitions that depend on the input": { transitionsVary: true },
  "forbidden labels and transitions": { constrained: true },
  "all of these": { size: 200, transitionsVary: true, constrained: true },
  "constrained ties": { ties: true, transitionsVary: true, constrained: true },
};

const idsOf = (tags) => tags.map((tag) => Number(tag.slice(1)));
const scoreOf = (labels, step) =>
  labels.reduce((sum, label, at) => sum + step(at, labels[at - 1] ?? -1, label), 0);
/** Scores are 32-bit floats, so their rounding grows with their size. */
const slackOf = ({ size = 3 }) => 2e-5 + 1e-6 * size;
const expectNear = (actual, expected, slack) =>
  expect(Math.abs(actual - expected)).toBeLessThanOrEqual(slack);

function checkAgainstEveryPath(seed, settings) {
  const { tagger, tokens, options, step } = randomLattice(seed, settings);
  const slack = slackOf(settings);
  const paths = listPaths(settings.length, settings.labelCount, step).sort((a, b) => b.score - a.score);
  if (paths.length === 0) {
    expect(() => tagger.tag(tokens, options)).toThrow(/no tags satisfy/);
    expect(() => tagger.marginals(tokens, options)).toThrow(/no tags satisfy/);
    return expect(() => tagger.nBest(tokens, 2, options)).toThrow(/no tags satisfy/);
  }
  const best = tagger.tag(tokens, options);
  expectNear(scoreOf(idsOf(best), step), paths[0].score, slack);
  if (settings.ties) {
    // The lowest label wins at the last token, and then at each one before.
    const key = ({ labels }) => String.fromCharCode(...labels.toReversed());
    const tied = paths.filter(({ score }) => score === paths[0].score).map(key);
    expect(key({ labels: idsOf(best) })).toBe(tied.sort()[0]);
  }

  const logZ = logSumExp(paths.map(({ score }) => score));
  for (const { labels, score } of [paths[0], paths.at(-1)]) {
    const tags = labels.map((label) => `T${label}`);
    expectNear(tagger.logProbability(tokens, tags, options), score - logZ, slack);
  }
  const marginals = tokens.map(() => range(settings.labelCount).fill(0));
  for (const { labels, score } of paths)
    for (const [token, label] of labels.entries()) marginals[token][label] += Math.exp(score - logZ);
  const errors = tagger
    .marginals(tokens, options)
    .flatMap((row, token) =>
      marginals[token].map((expected, label) => Math.abs(row[`T${label}`] - expected)),
    );
  expect(Math.max(...errors)).toBeLessThanOrEqual(slack);

  const count = 1 + (seed % 40);
  const ranked = tagger.nBest(tokens, count, options);
  expect(ranked[0].tags).toEqual(best);
  expect(new Set(ranked.map(({ tags }) => tags.join())).size).toBe(Math.min(count, paths.length));
  for (const [rank, { tags, logProbability }] of ranked.entries()) {
    expectNear(scoreOf(idsOf(tags), step), paths[rank].score, slack);
    expectNear(logProbability, paths[rank].score - logZ, slack);
  }
}

describe.each(Object.entries(KINDS))("with %s", (_, kind) => {
  test.each([
    ["few labels", small, 24],
    ["many labels", wide, 6],
  ])("Viterbi, the normaliser, marginals and n-best agree with enumeration for %s", (_, sizes, numRuns) => {
    const property = fc.property(
      seeds,
      sizes,
      (seed, size) => void checkAgainstEveryPath(seed, { ...kind, ...size }),
    );
    fc.assert(property, { seed: 1, numRuns });
  });

  test.each([
    [5, 700],
    [45, 30],
    [70, 12],
  ])("%i labels and %i tokens agree with the plain recurrences", (labelCount, length) => {
    const { tagger, tokens, options, step } = randomLattice(3, {
      ...kind,
      labelCount,
      length,
      keepsPath: true,
    });
    const labels = range(labelCount);
    const sweep = (combine) =>
      range(length).reduce((rows, token) => {
        const into = (label) =>
          rows[token - 1].map((score, previous) => score + step(token, previous, label));
        rows.push(labels.map((label) => (token === 0 ? step(0, -1, label) : combine(into(label)))));
        return rows;
      }, []);
    const bestScore = Math.max(...sweep((scores) => Math.max(...scores)).at(-1));
    const forward = sweep(logSumExp);
    const logZ = logSumExp(forward.at(-1));
    const slack = slackOf(kind) * Math.sqrt(length);
    const best = tagger.tag(tokens, options);
    expectNear(scoreOf(idsOf(best), step), bestScore, slack);
    expectNear(tagger.logProbability(tokens, best, options), bestScore - logZ, slack);
    const marginals = tagger.marginals(tokens, options);
    let backward = labels.map(() => 0);
    let worst = 0;
    for (let token = length - 1; token >= 0; token--) {
      for (const label of labels) {
        const expected = Math.exp(forward[token][label] + backward[label] - logZ);
        worst = Math.max(worst, Math.abs(marginals[token][`T${label}`] - expected));
      }
      const later = backward;
      backward = labels.map((from) => logSumExp(later.map((score, to) => score + step(token, from, to))));
    }
    expect(worst).toBeLessThanOrEqual(slack);
    for (const { tags, logProbability } of tagger.nBest(tokens, 4, options))
      expectNear(logProbability, scoreOf(idsOf(tags), step) - logZ, slack);
  });
});

test("a batch gives each sentence what it gets alone, empty sentences included", () => {
  for (const transitionsVary of [false, true]) {
    const { tagger, tokens } = randomLattice(5, { labelCount: 11, length: 600, transitionsVary });
    const sentences = [0, 3, 0, 600, 1, 255, 2, 256, 257, 0].map((length) => tokens.slice(600 - length));
    expect(tagger.tagAll(sentences)).toEqual(sentences.map((sentence) => tagger.tag(sentence)));
    const ranked = engineOf(tagger).decoder.bestPaths(
      engineOf(tagger).loadTokens(sentences, 0, sentences.length),
      3,
    );
    expect(ranked.map((paths) => paths.map(({ logProbability }) => logProbability))).toEqual(
      sentences.map((sentence) => tagger.nBest(sentence, 3).map(({ logProbability }) => logProbability)),
    );
  }
});

test("a sentence of 100,000 tokens has finite log-probabilities", () => {
  const tagger = handBuilt(["a", "b", "c"], [], [], { templates: ["B"] });
  const ranked = tagger.nBest(Array(100_000).fill("word"), 3);
  expect(new Set(ranked.map(({ tags }) => tags.join())).size).toBe(3);
  for (const { logProbability } of ranked) expectNear(logProbability, -100_000 * Math.log(3), 0.05);
});

describe("legal transitions", () => {
  test.each([
    ["BIO", ["I-a", "O", "B-a", "B-b", "I-b"], /^(O |B-(.) (I-\2 )*)*$/],
    ["BIOES", ["I-a", "E-a", "B-a", "S-a", "O", "B-b", "E-b"], /^(O |S-. |B-(.) (I-\2 )*E-\2 )*$/],
    ["BILOU", ["L-a", "I-a", "B-a", "U-a", "O"], /^(O |U-. |B-(.) (I-\2 )*L-\2 )*$/],
  ])("leave exactly the legal %s sequences, also after saving", async (_, labels, grammar) => {
    for (const length of [1, 2, 4]) {
      const { tagger, tokens, step } = randomLattice(length, { labelCount: labels.length, length, labels });
      const legal = listPaths(length, labels.length, step)
        .sort((first, second) => second.score - first.score)
        .map((path) => path.labels.map((label) => labels[label]))
        .filter((tags) => grammar.test(`${tags.join(" ")} `));
      const strict = await load(tagger.withLegalTransitions().save());
      const ranked = strict.nBest(tokens, 5000);
      expect(strict.tagAll([tokens, [], tokens])).toEqual([legal[0], [], legal[0]]);
      expect(ranked.map(({ tags }) => tags.join()).sort()).toEqual(legal.map(String).sort());
      expect(ranked.reduce((sum, { probability }) => sum + probability, 0)).toBeCloseTo(1, 4);
      expect(strict.logProbability(tokens, Array(length).fill(labels[0]))).toBe(-Infinity);
    }
  });

  test("are refused for tags that are not chunk tags", () => {
    const tagger = handBuilt(["NN", "IN", "BEZ"], [], [], { templates: ["B"] });
    expect(() => tagger.withLegalTransitions()).toThrow(/no B tag/);
  });
});
