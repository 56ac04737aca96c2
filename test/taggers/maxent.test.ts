import { describe, expect, test } from "vitest";
import { spellNames } from "../../src/features/names.ts";
import { describeMaxent } from "../../src/taggers/maxent/describe.ts";
import { fitHere } from "../support/fit-here.ts";
import { madeUpSentences } from "../support/made-up-language.ts";
import { sumOf } from "../support/numbers.ts";
import { tagsOf, wordsOf } from "../support/toy-language.ts";

const TAGS = ["A", "B", "C"];
const C2 = 0.3;
const sentences = madeUpSentences(1, 40, TAGS);

/** Each weight, by its attribute and tag, as `inspect` names them. */
function weightsOf(model) {
  const [, ofWords, ofTags] = describeMaxent(model, Infinity);
  return new Map(
    [...ofWords.rows, ...ofTags.rows].map(([name, tag, weight]) => [`${name} → ${tag}`, weight]),
  );
}

/** The textbook model: the sum of ln p(tag | word, the last two tags). */
function logLikelihood(weights, words, tags) {
  return words.reduce((sum, word, token) => {
    const [beforeLast, last] = [2, 1].map((back) => tags[token - back] ?? "(start)");
    const names = [
      `U0:${word.at(-1)}`,
      `U1:${words[token + 1] ?? "_B+1"}`,
      `tag-1:${last}`,
      `tag-2 tag-1:${beforeLast} ${last}`,
    ];
    const odds = TAGS.map((tag) =>
      Math.exp(names.reduce((score, name) => score + (weights.get(`${name} → ${tag}`) ?? 0), 0)),
    );
    return sum + Math.log(odds[TAGS.indexOf(tags[token])] / odds.reduce((total, value) => total + value));
  }, 0);
}

describe("a trained model", async () => {
  const options = {
    tagger: "maxent",
    template: "U0:%suffix[0,0,1]\nU1:%x[1,0]\nB",
    c2: C2,
    tolerance: 1e-7,
    beam: 9,
  };
  const tagger = await fitHere(sentences, options);
  const weights = weightsOf(tagger.contents.model);

  test("is where finite differences of the penalised likelihood vanish", () => {
    const [words, tags] = [wordsOf(sentences), tagsOf(sentences)];
    const objectiveWith = (name, weight) => {
      const changed = new Map(weights).set(name, weight);
      return words.reduce((sum, own, at) => sum - logLikelihood(changed, own, tags[at]), C2 * weight ** 2);
    };
    expect([...weights.keys()]).toEqual(expect.arrayContaining(["tag-1:A → B", "tag-2 tag-1:(start) A → B"]));
    for (const [name, weight] of weights) {
      const slope = (objectiveWith(name, weight + 1e-4) - objectiveWith(name, weight - 1e-4)) / 2e-4;
      // The weights are shown to three places.
      expect(Math.abs(slope), name).toBeLessThan(0.05);
    }
  });

  test("tags and ranks as enumeration does", () => {
    for (const words of wordsOf(madeUpSentences(2, 12, TAGS)).map((own) => own.slice(0, 5))) {
      const all = words
        .reduce((paths) => paths.flatMap((path) => TAGS.map((tag) => [...path, tag])), [[]])
        .map((tags) => ({ tags, score: logLikelihood(weights, words, tags) }))
        .sort((first, second) => second.score - first.score);
      expect(tagger.tag(words)).toEqual(all[0].tags);
      for (const [rank, { logProbability }] of tagger.nBest(words, 20).entries())
        expect(logProbability).toBeCloseTo(all[rank].score, 1);
      expect(tagger.logProbability(words, all.at(-1).tags)).toBeCloseTo(all.at(-1).score, 1);
    }
  });
});

test("weights that an L1 penalty drops leave the rest with their own tags and words", async () => {
  const options = { tagger: "maxent", template: "U0:%suffix[0,0,1]\nU1:%x[1,0]" };
  const [{ model: whole }, { model }] = [
    (await fitHere(sentences, options)).contents,
    (await fitHere(sentences, { ...options, c1: 3 })).contents,
  ];
  expect(model.history.keys.length).toBeLessThan(whole.history.keys.length);
  expect(spellNames(model.weights.names)).toHaveLength(model.weights.rowSizes.length);
  for (const name of ["tag-1:A → B", "tag-1:B → C", "tag-1:C → A", "U0:a → A"])
    expect(weightsOf(model).get(name)).toBeGreaterThan(0.5);
});

test("marginals far into a sentence lose nothing to the states that were dropped", async () => {
  const tags = [..."ABCDEFGH"];
  const tagger = await fitHere(madeUpSentences(1, 60, tags), { tagger: "maxent", c2: 0.01 });
  const cycle = wordsOf(madeUpSentences(2, 3, tags)).flat();
  const marginals = tagger.marginals(Array(500).fill(cycle).flat());
  for (let token = cycle.length; token < 2 * cycle.length; token++) {
    const late = marginals.at(token - 3 * cycle.length);
    for (const tag of tagger.labels) expect(late[tag]).toBeCloseTo(marginals[token][tag], 4);
  }
});

test.each([{ c1: 1 }, { c2: 0 }, { allPairs: true }])(
  "marginals are sums over paths, with a hint and %o",
  async (options) => {
    const tagger = await fitHere(madeUpSentences(1, 40, [..."ABCDE"]), { tagger: "maxent", ...options });
    const hints = [undefined, ["B", "E"]];
    for (const words of wordsOf(madeUpSentences(2, 3, TAGS)).map((own) => own.slice(0, 4))) {
      const paths = words
        .reduce((all) => all.flatMap((path) => tagger.labels.map((tag) => [...path, tag])), [[]])
        .map((tags) => ({ tags, share: Math.exp(tagger.logProbability(words, tags, { hints })) }));
      for (const [token, marginals] of tagger.marginals(words, { hints }).entries()) {
        for (const tag of tagger.labels)
          expect(marginals[tag]).toBeCloseTo(
            sumOf(paths, ({ tags, share }) => (tags[token] === tag ? share : 0)),
            4,
          );
      }
    }
  },
);
