import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { load } from "../../src/load.ts";
import { describeTree } from "../../src/taggers/tree/describe.ts";
import { growTree } from "../../src/taggers/tree/grow.ts";
import { fitHere } from "../support/fit-here.ts";
import { madeUpSentences } from "../support/made-up-language.ts";

describe("a worked example", () => {
  /**
   * After tag 0 comes 1, 8 times. After 1 comes 2 if 0 went before, 4 times, and otherwise 3, 4 times. So the next tag
   * takes 16 × 1.5 = 24 bits. "Is tag-1 0?" leaves 8 of them, and "is tag-2 0?" then leaves none.
   */
  const trigrams = [
    { labels: [1, 0, 0], count: 4 },
    { labels: [1, 0, 1], count: 4 },
    { labels: [2, 1, 0], count: 4 },
    { labels: [3, 1, 1], count: 4 },
  ];
  const shown = (minGain) => {
    const wordTags = { words: [], pseudoWords: [], starts: [0, 1], labels: [0], counts: [1] };
    return describeTree({ labels: ["A", "B", "C", "D"], wordTags, tree: growTree(trigrams, minGain) }, 5)[0]
      .rows;
  };

  test("keeps both tests while the weaker gains enough", () => {
    expect(shown(8)).toEqual([
      ["if tag-1 is A", 8, "B 1.00"],
      ["else if tag-2 is A", 4, "C 1.00"],
      ["else", 4, "D 1.00"],
    ]);
  });

  test("prunes the weaker, and then the stronger", () => {
    const one = [
      ["if tag-1 is A", 8, "B 1.00"],
      ["else", 8, "C 0.50, D 0.50"],
    ];
    expect([shown(8.1), shown(16), shown(16.1)]).toEqual([
      one,
      one,
      [["always", 16, "B 0.50, C 0.25, D 0.25"]],
    ]);
  });
});

test("a weak test stays if a strong one hangs from it", () => {
  // Nearly exclusive or: the first test gains under a bit.
  const trigrams = [0, 1].flatMap((a) => [0, 1].map((b) => ({ labels: [a ^ b, b, a], count: 20 + a * b })));
  expect([...growTree(trigrams, 30).distances]).toEqual([1, 2, 0, 0, 2, 0, 0]);
});

test("each test gains as much as any, by the definition of entropy", () => {
  const total = (sample) => sample.reduce((sum, { count }) => sum + count, 0);
  const bits = (sample) =>
    sample.reduce(
      (sum, { labels, count }) =>
        sum -
        count * Math.log2(total(sample.filter((other) => other.labels[0] === labels[0])) / total(sample)),
      0,
    );
  const split = (sample, distance, asked) =>
    [true, false].map((answer) => sample.filter(({ labels }) => (labels[distance] === asked) === answer));
  const left = (sample, distance, asked) =>
    split(sample, distance, asked).reduce((sum, side) => sum + bits(side), 0);
  const trigram = fc.record({
    labels: fc.tuple(fc.nat(3), fc.nat(3), fc.nat(3)),
    count: fc.integer({ min: 1, max: 9 }),
  });
  fc.assert(
    fc.property(fc.array(trigram, { minLength: 1, maxLength: 30, size: "max" }), (trigrams) => {
      const { distances, asked, noBranches } = growTree(trigrams, 0);
      const check = (node, sample) => {
        const least = Math.min(
          ...[1, 2].flatMap((distance) => [0, 1, 2, 3].map((label) => left(sample, distance, label))),
        );
        if (distances[node] === 0) return expect(bits(sample)).toBeCloseTo(least, 4);
        expect(left(sample, distances[node], asked[node])).toBeCloseTo(least, 4);
        const [yes, no] = split(sample, distances[node], asked[node]);
        check(node + 1, yes);
        check(noBranches[node], no);
      };
      check(0, trigrams);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("the tagger's probabilities are those of its tree's smoothed leaves", async () => {
  // Every token is one word, which can take any tag with an emission of 1, so that only transitions count.
  const tagsOfText = madeUpSentences(1, 300, ["A", "B", "C"]).map((rows) => rows.map(([, tag]) => tag));
  const sentences = tagsOfText.map((tags) => tags.map((tag, at) => ["w", tags[at - 2] === "A" ? "A" : tag]));
  const tagger = await fitHere(sentences, { tagger: "tree", minGain: 5 });
  const { distances, asked, noBranches, starts, labels, counts } = tagger.contents.model.tree;
  const boundary = tagger.labels.length;
  const all = sentences.flatMap((rows) => [...rows.map(([, tag]) => tagger.labels.indexOf(tag)), boundary]);
  const leafOf = (a, b, node = 0) => {
    if (distances[node] === 0) return distances.slice(0, node).filter((distance) => distance === 0).length;
    return leafOf(a, b, asked[node] === [b, a][distances[node] - 1] ? node + 1 : noBranches[node]);
  };
  const smoothed = (leaf, c, fallback) => {
    const [own, seen] = [labels, counts].map((list) => list.slice(starts[leaf], starts[leaf + 1]));
    return (
      ((seen[own.indexOf(c)] ?? 0) + 3 * own.length * fallback) /
      seen.reduce((sum, count) => sum + count, 3 * own.length)
    );
  };
  const transition = (a, b, c) => {
    const alone = smoothed(leafOf(-1, b), c, all.filter((label) => label === c).length / all.length);
    return leafOf(a, b) === leafOf(-1, b) ? alone : smoothed(leafOf(a, b), c, alone);
  };
  const joint = (path) =>
    [...path, boundary].reduce(
      (product, c, at) => product * transition(path[at - 2] ?? boundary, path[at - 1] ?? boundary, c),
      1,
    );
  const words = ["w", "w", "w", "w"];
  const paths = words.reduce(
    (shorter) => shorter.flatMap((path) => [0, 1, 2].map((label) => [...path, label])),
    [[]],
  );
  const total = paths.reduce((sum, path) => sum + joint(path), 0);
  expect(distances).toContain(2);
  for (const path of paths) {
    const tags = path.map((label) => tagger.labels[label]);
    expect(tagger.logProbability(words, tags)).toBeCloseTo(Math.log(joint(path) / total), 3);
  }
});

test("a corpus without three labels in a row still gives a model that loads", async () => {
  const rows = [
    ["a", null],
    ["dog", "N"],
    ["b", null],
    ["ran", "V"],
    ["c", null],
  ];
  const tagger = await load((await fitHere([rows], { tagger: "tree" })).save());
  expect(tagger.tag(["dog", "ran"])).toEqual(["N", "V"]);
});
