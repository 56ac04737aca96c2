import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { BEAM } from "../../src/lattice/short-list-runner.ts";
import { loadCodeFor } from "../../src/taggers/lazy-code.ts";
import { handBuilt, listPaths } from "../support/lattices.ts";
import { dice, logSumExp, range, sumOf } from "../support/numbers.ts";
import { randomParts } from "../support/parts.ts";

const PARTS = 11;
const MOST_LISTED = 12;
const SLACK = 1e-4;

beforeAll(() => loadCodeFor({ kind: "parts" }));

function randomChain(seed, { labelCount, length, size, isHinted }) {
  const random = dice(seed);
  const { partsOf, parts } = randomParts(random, labelCount, PARTS);
  const rows = range(length).map(() => range(PARTS).map(() => random.signed(size)));
  const matrix = range(PARTS).map(() => range(PARTS).map(() => random.signed(0.4)));
  const tags = range(labelCount).map((label) => `T${label}`);
  const tokens = range(length).map((token) => `w${token}`);
  const named = tokens.map((word, token) => [`U${word}`, rows[token]]);
  const tagger = handBuilt(tags, named, [["B", matrix]], { templates: ["U%x[0,0]", "B"] });
  tagger.contents.model.weights.parts = parts;
  const allowed = tokens.map(() => range(labelCount).filter(() => isHinted && random.chance(0.4)));
  const own = (token, label) => sumOf(partsOf[label], (part) => rows[token][part]);
  const transition = (from, to) =>
    from < 0 ? 0 : sumOf(partsOf[from], (first) => sumOf(partsOf[to], (second) => matrix[first][second]));
  const lists = allowed.map((hint, token) =>
    [...(hint.length > 0 ? hint : range(labelCount))]
      .sort((first, second) => own(token, second) - own(token, first))
      .filter((label, rank, [best]) => rank < 2 || own(token, label) >= own(token, best) - BEAM)
      .slice(0, MOST_LISTED),
  );
  const pathsThrough = (listed) =>
    listPaths(length, labelCount, (token, previous, label) =>
      listed[token].includes(label) ? own(token, label) + transition(previous, label) : -Infinity,
    ).sort((first, second) => second.score - first.score);
  const tagsOf = (labels) => labels.map((label) => tags[label]);
  return { tagger, tokens, options: { hints: allowed.map(tagsOf) }, allowed, lists, pathsThrough, tagsOf };
}

const chains = fc
  .tuple(
    fc.integer({ min: 1, max: 2 ** 30 }),
    fc.record({
      labelCount: fc.constantFrom(1, 2, 5, 13, 30),
      length: fc.integer({ min: 1, max: 3 }),
      size: fc.constantFrom(0.5, 4, 12),
      isHinted: fc.boolean(),
    }),
  )
  .map(([seed, settings]) => randomChain(seed, settings));
const check = (property) => fc.assert(fc.property(chains, property), { seed: 1, numRuns: 60 });
const logNormaliserOf = (paths) => logSumExp(paths.map(({ score }) => score));

test("the best paths are those of every path through the lists", () => {
  check(({ tagger, tokens, options, lists, pathsThrough, tagsOf }) => {
    const paths = pathsThrough(lists);
    const scores = new Map(paths.map(({ labels, score }) => [String(tagsOf(labels)), score]));
    const ranked = tagger.nBest(tokens, 20, options);
    expect(tagger.tag(tokens, options)).toEqual(tagsOf(paths[0].labels));
    expect(new Set(ranked.map(({ tags }) => String(tags))).size).toBe(Math.min(20, paths.length));
    for (const [rank, { tags, logProbability }] of ranked.entries()) {
      expect(Math.abs(scores.get(String(tags)) - paths[rank].score)).toBeLessThan(SLACK);
      expect(Math.abs(logProbability - paths[rank].score + logNormaliserOf(paths))).toBeLessThan(SLACK);
    }
  });
});

test("marginals sum every path through the lists", () => {
  check(({ tagger, tokens, options, lists, pathsThrough }) => {
    const paths = pathsThrough(lists);
    const logNormaliser = logNormaliserOf(paths);
    for (const [token, row] of tagger.marginals(tokens, options).entries()) {
      for (const [label, probability] of Object.values(row).entries()) {
        const through = paths.filter(({ labels }) => labels[token] === label);
        expect(probability).toBeCloseTo(
          sumOf(through, ({ score }) => Math.exp(score - logNormaliser)),
          4,
        );
      }
    }
  });
});

test("any allowed tagging has a probability, for which its tags join the lists", () => {
  check(({ tagger, tokens, options, allowed, lists, pathsThrough, tagsOf }) => {
    const labels = allowed.map((hint, token) => hint.at(-1) ?? token % tagger.labels.length);
    const paths = pathsThrough(lists.map((list, token) => [...list, labels[token]]));
    const { score } = paths.find((path) => String(path.labels) === String(labels));
    const found = tagger.logProbability(tokens, tagsOf(labels), options);
    expect(Math.abs(found - score + logNormaliserOf(paths))).toBeLessThan(SLACK);
  });
});

test("a tagging that a hint rules out has none", () => {
  const { tagger, tokens } = randomChain(1, { labelCount: 5, length: 2, size: 1 });
  expect(tagger.logProbability(tokens, ["T0", "T1"], { hints: [null, ["T0", "T2"]] })).toBe(-Infinity);
});

test("empty and very long sentences are tagged alike alone and in a batch", () => {
  const { tagger, tokens } = randomChain(2, { labelCount: 30, length: 3, size: 4 });
  const long = range(20_000).map((token) => tokens[(token * token) % 3]);
  const sentences = [[], tokens, long, [], tokens.slice(1)];
  expect(tagger.tagAll(sentences)).toEqual(sentences.map((sentence) => tagger.tag(sentence)));
  expect(tagger.nBest([], 2)).toEqual([{ tags: [], probability: 1, logProbability: 0 }]);
  expect(sumOf(Object.values(tagger.marginals(long)[0]), Number)).toBeCloseTo(1, 2);
});
