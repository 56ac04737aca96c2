import { describe, expect, test } from "vitest";
import { toCorpus } from "../../src/corpus/builder.ts";
import { Random } from "../../src/random.ts";
import { Team } from "../../src/runtime/team.ts";
import { splitLabels } from "../../src/taggers/crf/split-labels.ts";
import { WordFeatures } from "../../src/taggers/lstm/features.ts";
import { FIRST_SQUARES, Learner } from "../../src/taggers/lstm/learner.ts";
import { DIRECTION_SIZE, GATES, UNITS } from "../../src/taggers/lstm/model.ts";
import { WordStore } from "../../src/words/store.ts";
import { fitHere } from "../support/fit-here.ts";
import { range } from "../support/numbers.ts";
import { tagsOf, toySentences, wordsOf } from "../support/toy-language.ts";

function featuresOf(word) {
  const words = new WordStore();
  return new WordFeatures(words).namesOf(words.idsOf([word])[0]);
}

test("a word's features are its form, shape, affixes and inner letters, by code point", () => {
  expect(featuresOf("Ab😀des").join(" ")).toBe(
    "word:ab😀des shape:Aa😀a prefix:a prefix:ab prefix:ab😀 prefix:ab😀d " +
      "suffix:s suffix:es suffix:des suffix:😀des suffix:b😀des inner:b😀d inner:😀de inner:b😀de",
  );
  expect(featuresOf("x".repeat(100_000)).length).toBe(2 + 4 + 5 + 2 * 48);
});

describe("the gradient agrees with finite differences", () => {
  const LABELS = ["N_sg", "N_pl", "V_sg", "V_pl", "X"];
  const parts = splitLabels(toCorpus([LABELS.map((tag) => ["word", tag])])).tagParts;
  /** Two sentences, with an unlabelled token and a token without features. No two tokens share a feature. */
  const minibatch = {
    sentenceStarts: [0, 5, 7],
    labels: [0, 3, -1, 4, 1, 2, 0],
    featureStarts: [0, 2, 3, 4, 4, 6, 7, 8],
    features: range(8),
  };
  const STEP = 0.02;

  /** Calls back with a learner that has random weights, and its loss with dropout fixed. */
  function withLearner(work) {
    const random = new Random(1);
    const design = {
      featureCount: 8,
      parts,
      mostTokens: 7,
      dropout: 0.3,
      featureDropout: 0.4,
    };
    const learner = new Learner(design, random, 1);
    for (const { view } of [learner.weights, learner.embeddings])
      view.set(view.map(() => 0.6 * random.next() - 0.3));
    new Team(1).lend(learner.instance, 1, (crew) => {
      learner.update(crew, 0, 0);
      work(learner, crew, () => learner.findGradient(crew, minibatch, 0.5));
    });
  }

  function slopeAt(values, at, loss) {
    const own = values[at];
    const [above, below] = [own + STEP, own - STEP].map((value) => {
      values[at] = value;
      return loss();
    });
    values[at] = own;
    return (above - below) / (2 * STEP);
  }

  const rowsSize = parts.names.length * UNITS;
  test.each([
    ...[0, 1].flatMap((direction) => [
      [`the input weights of direction ${direction}`, direction * DIRECTION_SIZE, UNITS * GATES],
      [
        `the recurrent weights of direction ${direction}`,
        direction * DIRECTION_SIZE + UNITS * GATES,
        UNITS * GATES,
      ],
      [`the bias of direction ${direction}`, (direction + 1) * DIRECTION_SIZE - GATES, GATES],
    ]),
    ...[0, 1, 2].map((source) => [
      `the parts' rows for source ${source}`,
      2 * DIRECTION_SIZE + source * rowsSize,
      rowsSize,
    ]),
  ])("for %s", (_, first, size) => {
    withLearner((learner, crew, loss) => {
      loss();
      const gradient = learner.gradient.view.slice();
      const places = new Random(2)
        .permutation(size)
        .slice(0, 48)
        .map((place) => first + place);
      const lossAfresh = () => {
        learner.update(crew, 0, 0);
        return loss();
      };
      const errors = Array.from(places, (at) => slopeAt(learner.weights.view, at, lossAfresh) - gradient[at]);
      expect(Math.hypot(...errors) / Math.hypot(...Array.from(places, (at) => gradient[at]))).toBeLessThan(
        0.01,
      );
    });
  });

  test("for the embeddings, by AdaGrad's first step", () => {
    withLearner((learner, crew, loss) => {
      loss();
      const before = learner.embeddings.view.slice();
      const slopes = Array.from(before, (_, at) => slopeAt(learner.embeddings.view, at, loss));
      loss();
      learner.update(crew, 0, 1);
      for (const [at, slope] of slopes.entries()) {
        const first = at - (at % UNITS);
        const squares = FIRST_SQUARES + Math.hypot(...slopes.slice(first, first + UNITS)) ** 2 / UNITS;
        expect(before[at] - learner.embeddings.view[at]).toBeCloseTo(slope / Math.sqrt(squares), 2);
      }
    });
  });
});

/** The textbook network, in double precision: [token][label] → probability. */
function marginalsByHand({ labels, features, embeddings, directions, outputs }, words) {
  const sigmoid = (sum) => 1 / (1 + Math.exp(-sum));
  const times = (vector, matrix, width) =>
    range(width).map((column) =>
      vector.reduce((sum, value, row) => sum + value * matrix[row * width + column], 0),
    );
  const inputs = words.map((word) => {
    const own = featuresOf(word)
      .map((name) => features.indexOf(name))
      .filter((feature) => feature >= 0);
    return range(UNITS).map((unit) =>
      own.reduce((sum, feature) => sum + embeddings[feature * UNITS + unit], 0),
    );
  });
  const read = (vectors, weights) => {
    let [hidden, cell] = [0, 0].map(() => new Array(UNITS).fill(0));
    return vectors.map((input) => {
      const sums = times([...input, ...hidden, 1], weights, GATES);
      const gate = (index, unit) => sums[index * UNITS + unit];
      cell = cell.map(
        (old, unit) => sigmoid(gate(1, unit)) * old + sigmoid(gate(0, unit)) * Math.tanh(gate(3, unit) / 2),
      );
      hidden = cell.map((value, unit) => sigmoid(gate(2, unit)) * Math.tanh(value));
      return hidden;
    });
  };
  const forward = read(inputs, directions);
  const backward = read(inputs.toReversed(), directions.subarray(DIRECTION_SIZE)).toReversed();
  return inputs.map((input, token) => {
    const odds = times([...forward[token], ...backward[token], ...input], outputs, labels.length).map(
      Math.exp,
    );
    return odds.map((value) => value / odds.reduce((sum, other) => sum + other));
  });
}

describe("a trained network", async () => {
  const sentences = toySentences(100, 1, 0.1);
  const tagger = await fitHere(sentences, { tagger: "lstm", maxPasses: 5 });
  const words = ["light", "Zorbful", "watch"];
  const expected = marginalsByHand(tagger.contents.model, words);

  test("has the textbook network's probabilities", () => {
    for (const [token, row] of tagger.marginals(words).entries()) {
      for (const [label, tag] of tagger.labels.entries())
        expect(row[tag]).toBeCloseTo(expected[token][label], 4);
    }
  });

  test("ranks every tagging as enumeration does", () => {
    const all = expected.reduce(
      (products, row) => products.flatMap((product) => row.map((share) => product * share)),
      [1],
    );
    const ranked = tagger.nBest(words, 1000);
    expect(ranked).toHaveLength(all.length);
    for (const [rank, probability] of all.sort((first, second) => second - first).entries())
      expect(ranked[rank].logProbability).toBeCloseTo(Math.log(probability), 3);
  });

  test("shares a hinted token's probability among the tags that are left", () => {
    const [noun, verb] = ["NOUN", "VERB"].map((tag) => expected[2][tagger.labels.indexOf(tag)]);
    const [, , row] = tagger.marginals(words, { hints: [null, null, ["NOUN", "VERB"]] });
    expect(row.NOUN).toBeCloseTo(noun / (noun + verb), 4);
  });

  test.each([
    { tagger: "hybrid", held: "lstm", heldFolds: 2 },
    { tagger: "vote", voters: ["lstm", "maxent", "memory", "tree"] },
  ])("can be part of a $tagger", async (options) => {
    const whole = await fitHere(toySentences(60), options);
    expect(whole.tag(["the", "dog", "jumped", "."])).toEqual(["DET", "NOUN", "VERB", "PUNCT"]);
  });
});

test("it carries what it reads across a sentence, in both directions", async () => {
  const sentenceWith = (mark, gap) => [
    ["x", mark],
    ...range(gap).map(() => ["and", "-"]),
    [mark, "mark"],
    ...range(gap).map(() => ["and", "-"]),
    ["y", mark],
  ];
  const sentences = range(400).map((index) => sentenceWith("AB"[index % 2], 1 + (index % 5)));
  const tagger = await fitHere(sentences, { tagger: "lstm", maxPasses: 8 });
  const probes = ["A", "B"].map((mark) => sentenceWith(mark, 5));
  expect(tagger.tagAll(wordsOf(probes))).toEqual(tagsOf(probes));
});
