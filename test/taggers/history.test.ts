import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { toCorpus } from "../../src/corpus/builder.ts";
import { Random } from "../../src/random.ts";
import { Beam, pathLogProbability } from "../../src/taggers/history/beam.ts";
import { earlierLabels } from "../../src/taggers/history/earlier-labels.ts";
import { range } from "../support/numbers.ts";

test("earlier labels stop at a sentence's start, and keep a gap as it is", () => {
  const corpus = toCorpus([
    [
      ["a", "A"],
      ["b", null],
      ["c", "B"],
      ["d", "A"],
    ],
    [
      ["e", "B"],
      ["f", "A"],
    ],
  ]);
  expect([...earlierLabels(corpus, 1)]).toEqual([2, 0, -1, 1, 2, 1]);
  expect([...earlierLabels(corpus, 2)]).toEqual([2, 2, 0, -1, 2, 2]);
});

/** A random classifier that rules some labels out, and all its possible paths, best first. */
function madeUp(seed, labelCount, length) {
  const random = new Random(seed);
  const distribution = () => {
    const odds = range(labelCount).map((label) =>
      label > 0 && random.next() < 0.15 ? 0 : 0.05 + random.next() ** 3,
    );
    return Float32Array.from(odds, (value) => Math.log(value / odds.reduce((sum, other) => sum + other)));
  };
  const table = range(length).map(() =>
    range(labelCount + 1).map(() => range(labelCount + 1).map(distribution)),
  );
  const predict = (token, beforeLast, last) => table[token][beforeLast][last];
  const extend = ({ labels, score }, token) =>
    Array.from(predict(token, labels.at(-2) ?? labelCount, labels.at(-1) ?? labelCount), (step, label) => ({
      labels: [...labels, label],
      score: score + step,
    })).filter((path) => path.score > -Infinity);
  /** `keep` cuts down the paths, which it is given best first, after each token. */
  const search = (keep = (paths) => paths) =>
    range(length).reduce(
      (paths, token) =>
        keep(paths.flatMap((path) => extend(path, token)).sort((one, other) => other.score - one.score)),
      [{ labels: [], score: 0 }],
    );
  return { labelCount, length, predict, search };
}

function forClassifiers(check) {
  const sizes = fc.tuple(fc.nat(), fc.integer({ min: 1, max: 4 }), fc.nat(5));
  fc.assert(
    fc.property(sizes, (given) => void check(madeUp(...given))),
    { seed: 1, numRuns: 60 },
  );
}

function decode({ labelCount, length, predict }, width) {
  const path = new Int32Array(length);
  new Beam(labelCount, width).decode(length, predict, path, 0);
  return [...path];
}

describe("against enumeration", () => {
  test("a beam with room for every pair finds the best path", () =>
    forClassifiers((own) => expect(decode(own, own.labelCount ** 2)).toEqual(own.search()[0].labels)));

  test("and then ranks all paths", () =>
    forClassifiers(({ labelCount, length, predict, search }) => {
      const ranked = new Beam(labelCount, labelCount ** 2).bestPaths(length, predict, 2000);
      const all = search();
      expect(ranked.map(({ labels }) => labels.join())).toEqual(all.map(({ labels }) => labels.join()));
      for (const [rank, { labels, logProbability }] of ranked.entries()) {
        expect(logProbability).toBeCloseTo(all[rank].score, 8);
        expect(pathLogProbability(labels, labelCount, predict)).toBeCloseTo(all[rank].score, 8);
      }
    }));

  test.each([1, 2, 3, 5])("a beam of %d keeps the best paths to that many pairs", (width) =>
    forClassifiers((own) => {
      const stateOf = ({ labels }) => labels.slice(-2).join();
      const isFirst = (path, rank, paths) =>
        paths.findIndex((other) => stateOf(other) === stateOf(path)) === rank;
      const [best] = own.search((paths) => paths.filter(isFirst).slice(0, width));
      expect(decode(own, width)).toEqual(best.labels);
      const [first] = new Beam(own.labelCount, width).bestPaths(own.length, own.predict, 3);
      expect([...first.labels]).toEqual(best.labels);
    }),
  );

  test("a margin drops the paths that fall that far behind", () =>
    forClassifiers(({ labelCount, length, predict, search }) => {
      let floor = -1.5;
      const [best] = search((paths) => {
        const kept = paths.filter(({ score }) => score > floor);
        floor = kept[0].score - 1.5;
        return kept;
      });
      const path = new Int32Array(length);
      new Beam(labelCount, labelCount ** 2, 1.5).decode(length, predict, path, 0);
      expect([...path]).toEqual(best.labels);
    }));
});
