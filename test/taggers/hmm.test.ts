import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { toCorpus } from "../../src/corpus/builder.ts";
import { ModelError } from "../../src/errors.ts";
import { loadLanguage } from "../../src/morphology/language.ts";
import { describeModel } from "../../src/taggers/describe.ts";
import { readModel } from "../../src/taggers/stored.ts";
import { Tagger } from "../../src/taggers/tagger.ts";
import { engineOf } from "../../src/taggers/tagging/engine.ts";
import { fitHere } from "../support/fit-here.ts";
import { dice, sumOf } from "../support/numbers.ts";
import { sentencesOf, tagsOf, toySentences, wordsOf } from "../support/toy-language.ts";

const untagged = (sentences) => toCorpus(sentences.map((words) => words.map((word) => [word, null])));

/** P(state | context) straight from the definition of the stored trie. */
function transitionOf({ parents, states, counts, backoffs }) {
  const childrenOf = Array.from({ length: parents.length + 1 }, () => []);
  for (const [gram, parent] of parents.entries()) childrenOf[parent + 1].push(gram);
  const childOf = (parent, state) => childrenOf[parent + 1]?.find((gram) => states[gram] === state);
  return function probability(context, state) {
    const node = context.reduce(childOf, -1);
    const total = sumOf((childrenOf[node + 1] ?? []).map((gram) => counts[gram]));
    const share = total > 0 ? (counts[childOf(node, state)] ?? 0) / total : 0;
    if (context.length === 0) return share;
    const backoff = backoffs[node] ?? 1;
    return backoff * probability(context.slice(1), state) + (1 - backoff) * share;
  };
}

/** Every path through the batch's one sentence with its conditional probability, best first. */
function enumerate({ decoder, contents }, batch) {
  const probability = transitionOf(contents.model.transitions);
  const boundary = contents.model.transitions.parents.lastIndexOf(-1);
  let paths = [{ labels: [], context: [boundary, boundary], score: 1 }];
  const lattice = decoder.load(batch);
  for (let token = 0; token < batch.tokenCount; token++) {
    paths = paths.flatMap(({ labels, context, score }) =>
      lattice.candidatesAt(token).map(({ state, label, emission }) => ({
        labels: [...labels, label],
        context: [context[1], state],
        score: score * emission * probability(context, state),
      })),
    );
  }
  for (const path of paths) path.score *= probability(path.context, boundary);
  const total = sumOf(paths.map(({ score }) => score));
  return paths
    .map(({ labels, score }) => ({ labels, score: score / total }))
    .sort((one, other) => other.score - one.score);
}

const NOISY = toySentences(400, 5, 0.25);
const RAW = untagged(wordsOf(toySentences(60, 6)));

describe.each([
  { tagger: "hmm" },
  { tagger: "hmm", order: 1 },
  { tagger: "hmm:tnt" },
  { tagger: "hmm:khasi" },
  { tagger: "hmm:gujarati" },
  { tagger: "hmm", raw: RAW, allPasses: true, maxPasses: 2 },
])("$tagger, case %#", async (options) => {
  const tagger = await fitHere(NOISY, options);
  const { labels, contents } = tagger;
  const { decoder } = engineOf(tagger);

  test("every context's transitions sum to 1", () => {
    const probability = transitionOf(contents.model.transitions);
    const states = [...Array(contents.model.transitions.parents.lastIndexOf(-1) + 1).keys()];
    for (const first of states.filter((state) => state % 5 === 0).concat(states.at(-1))) {
      for (const second of states)
        expect(sumOf(states.map((state) => probability([first, second], state)))).toBeCloseTo(1, 5);
    }
  });

  test("Viterbi, marginals, n-best and path probabilities agree with enumeration", () => {
    const word = fc.constantFrom("the", "a", "light", "walk", "Cat", ".", "slowly", "zorbed", "Blip");
    const hint = fc.option(fc.subarray([...labels]), { freq: 2 });
    const check = (tokens) => {
      const batch = engineOf(tagger).prepare(
        untagged([tokens.map(([text]) => text)]),
        tokens.map(([, allowed]) => allowed),
      );
      const paths = enumerate(engineOf(tagger), batch);
      const scoreOf = (path) => paths.find((other) => other.labels.join() === path.join()).score;
      expect(scoreOf(batch.copyOf(decoder.decode(batch))) / paths[0].score).toBeCloseTo(1, 5);
      const marginals = new Float64Array(tokens.length * labels.length);
      for (const path of paths)
        for (const [token, label] of path.labels.entries())
          marginals[token * labels.length + label] += path.score;
      for (const [index, found] of decoder.marginals(batch).entries())
        expect(found).toBeCloseTo(marginals[index], 5);
      const best = decoder.bestPaths(batch, 7)[0];
      expect(new Set(best.map((path) => path.labels.join())).size).toBe(Math.min(7, paths.length));
      for (const [rank, path] of best.entries()) {
        expect(path.logProbability).toBeCloseTo(Math.log(paths[rank].score), 4);
        expect(path.logProbability).toBeCloseTo(Math.log(scoreOf(path.labels)), 4);
      }
      const worst = paths.at(-1);
      expect(decoder.logProbabilities(batch, Int32Array.from(worst.labels))[0]).toBeCloseTo(
        Math.log(worst.score),
        4,
      );
    };
    fc.assert(fc.property(fc.array(fc.tuple(word, hint), { minLength: 1, maxLength: 4 }), check), {
      seed: 1,
      numRuns: 40,
    });
  });
});

describe("a worked example", async () => {
  const corpus = sentencesOf("x/A y/B", "x/A y/B", "z/A x/A y/B", "x/B");
  const tagger = await fitHere(corpus, { tagger: "hmm:tnt", ignoreCapitals: true });

  test("deleted interpolation", () => {
    // With # for the boundary, A, B and # each occur 4 times in 12, so every unigram estimate is 3/11.
    //   trigram  count  trigram estimate  bigram estimate  winner
    //   # # A    3      2/3               2/3              both
    //   # A B    2      1/2               2/3              bigram
    //   A B #    3      1                 1                both
    //   # A A    1      0                 0                unigram
    //   A A B    1      0                 2/3              bigram
    //   # # B    1      0                 0                unigram
    //   # B #    1      0                 1                bigram
    const { lambda1, lambda2, lambda3 } = tagger.contents.training;
    expect([lambda1, lambda2, lambda3]).toEqual([2 / 12, 7 / 12, 3 / 12]);
    const probability = transitionOf(tagger.contents.model.transitions);
    expect(probability([2, 0], 1)).toBeCloseTo(
      (2 / 12) * (4 / 12) + (7 / 12) * (3 / 4) + (3 / 12) * (2 / 3),
      6,
    );
  });

  test("the first-order model's tables and path probability", async () => {
    // Of the bigrams, # A (3), A B (3) and B # (4) beat the unigrams, and A A and # B (1 each) do not.
    const firstOrder = await fitHere(corpus, { tagger: "hmm:gujarati" });
    const { contents } = firstOrder;
    const smoothed = (share) => (2 / 12) * (1 / 3) + (10 / 12) * share;
    const close = (...shares) => shares.map((share) => expect.closeTo(smoothed(share), 6));
    const [, transitions, emissions] = describeModel(contents.model, 2);
    expect(transitions.rows).toEqual([
      ["(start)", ...close(3 / 4, 1 / 4, 0)],
      ["A", ...close(1 / 4, 3 / 4, 0)],
      ["B", ...close(0, 0, 1)],
    ]);
    expect(emissions.rows).toEqual([
      ["A", "x", 3 / 4],
      ["B", "y", 3 / 4],
    ]);
    const asA = smoothed(3 / 4) * (3 / 4) * smoothed(0);
    const asB = smoothed(1 / 4) * (1 / 4) * smoothed(1);
    expect(firstOrder.marginals(["x"])[0].A).toBeCloseTo(asA / (asA + asB), 6);
    expect(firstOrder.logProbability(["y", "x"], ["A", "A"])).toBe(-Infinity);
  });
});

describe("unknown words", () => {
  const stems = ["bak", "dor", "fim", "gul", "hes", "jat", "kop", "lin"];
  const alone = (spell, tag) => stems.map((stem) => [[spell(stem), tag]]);
  const tagAlone = (tagger, ...words) => words.map((word) => tagger.tag([word])[0]);

  test("are guessed from suffixes, prefixes, capitals and digits", async () => {
    const tagger = await fitHere(
      [
        ...alone((stem) => `${stem}ing`, "SUFFIXED"),
        ...alone((stem) => `un${stem}`, "PREFIXED"),
        ...alone((stem) => `re${stem}`, "OTHER"),
        ...alone((stem) => `Z${stem}`, "NAME"),
        ...alone((stem) => String(stem.charCodeAt(0)), "NUMBER"),
      ],
      { tagger: "hmm" },
    );
    expect(tagAlone(tagger, "wuving", "unwuv", "rewuv", "Émile", "१२३")).toEqual([
      "SUFFIXED",
      "PREFIXED",
      "OTHER",
      "NAME",
      "NUMBER",
    ]);
  });

  test("are guessed from the tag of their stem, and of their lower-case form", async () => {
    const family = (stem, tag) => [
      [[stem, tag]],
      [[`${stem}ko`, `${tag}-CASE`]],
      [[stem.toUpperCase(), tag]],
    ];
    const known = stems.flatMap((stem, index) => family(stem, index % 2 ? "N" : "V"));
    const tagger = await fitHere([...known, [["wuv", "N"]], [["zyx", "V"]]], { tagger: "hmm" });
    expect(tagAlone(tagger, "wuvko", "zyxko", "WUV", "ZYX")).toEqual(["N-CASE", "V-CASE", "N", "V"]);
  });

  test("take the tag of their lower-case form when training had no capitals", async () => {
    const lowered = toySentences(60).map((sentence) =>
      sentence.map(([word, tag]) => [word.toLowerCase(), tag]),
    );
    expect((await fitHere(lowered, { tagger: "hmm" })).tag(["The", "RED", "Dog", "Jumped", "."])).toEqual([
      "DET",
      "ADJ",
      "NOUN",
      "VERB",
      "PUNCT",
    ]);
  });

  test.each(["hmm:khasi", "baseline:khasi", "ngram:khasi"])("%s maps them to pseudo-words", async (name) => {
    const common = Array(6).fill("ïa/IN");
    const corpus = sentencesOf(...common, "jingim/NOUN", "pynim/VERB", "ïaleh/VERB", "eh/ADV", "bha/ADV");
    const tagger = await fitHere(corpus, { tagger: name });
    expect(tagAlone(tagger, "Jingstad", "pynlong", "ïakren", "ïa", "shnong")).toEqual([
      "NOUN",
      "VERB",
      "VERB",
      "IN",
      "ADV",
    ]);
  });

  test("take only the analyser's tags when it knows their root", async () => {
    const language = await loadLanguage({
      code: "xx",
      name: "Toy",
      tagset: ["NOUN", "ADJ", "ADV"].map((tag) => ({ tag, description: tag, coarse: tag })),
      morphology: {
        unknown: "NOUN",
        roots: [{ form: "zorb", tag: "ADJ" }],
        suffixes: [{ form: "ed", gives: "ADV" }],
      },
    });
    const sentences = [
      ["the", "dog", "zorbed", "."],
      ["the", "dog", "glorped", "."],
    ];
    const third = async (options) =>
      (await fitHere(toySentences(60), { tagger: "hmm", ...options }))
        .tagAll(sentences)
        .map((tags) => tags[2]);
    expect(await third({})).toEqual(["VERB", "VERB"]);
    expect(await third({ language })).toEqual(["ADV", "VERB"]);
  });
});

test("a thousand tags in no order still decode, with finite probabilities for a long sentence", async () => {
  const { below } = dice(1);
  const draw = (prefix, count) => `${prefix}${below(count)}`;
  const corpus = Array.from({ length: 500 }, () =>
    Array.from({ length: 20 }, (_, token) => [token % 4 ? draw("w", 5000) : "the", draw("T", 1000)]),
  );
  const tagger = await fitHere(corpus, { tagger: "hmm" });
  const batch = engineOf(tagger).prepare(
    untagged([Array.from({ length: 600 }, (_, token) => (token % 4 ? draw("w", 9000) : "the"))]),
  );
  const [logProbability] = engineOf(tagger).decoder.logProbabilities(
    batch,
    batch.copyOf(engineOf(tagger).decoder.decode(batch)),
  );
  expect(logProbability).toBeLessThan(0);
  expect(logProbability).toBeGreaterThan(-600 * Math.log(64));
});

describe("Baum-Welch", () => {
  const gold = toySentences(300, 7);
  const raw = untagged(wordsOf(gold));
  const dictionary = toCorpus([[...new Map(gold.flat().map((pair) => [pair.join(), pair])).values()]]);
  const errors = (tagger) =>
    tagger
      .tagAll(wordsOf(gold))
      .flat()
      .filter((tag, token) => tag !== expected[token]).length;
  const expected = tagsOf(gold).flat();

  test.each([
    ["a seed", toySentences(4, 8), {}],
    ["a noisy seed, first order", toySentences(30, 9, 0.3), { order: 1 }],
    ["a seed with word states", NOISY, {}],
    ["pseudo-words", toySentences(10, 8), { tagger: "hmm:khasi" }],
    ["a dictionary", [], { dictionary }],
    ["both", toySentences(2, 8), { dictionary }],
  ])("never lowers the likelihood from %s", async (_, seed, options) => {
    const losses = [];
    await fitHere(seed, { tagger: "hmm", raw, allPasses: true, maxPasses: 15, ...options }, ({ objective }) =>
      losses.push(objective),
    );
    expect(losses).toHaveLength(15);
    for (let pass = 1; pass < losses.length; pass++) expect(losses[pass]).toBeLessThan(losses[pass - 1]);
  });

  test("a pass moves halfway to the observed frequencies when no word is ambiguous", async () => {
    const seed = sentencesOf("x/A y/B", "z/A y/B");
    const options = { tagger: "hmm:gujarati", raw: untagged([["x", "x", "x", "y"]]), allPasses: true };
    const [before, after] = await Promise.all(
      [0, 1].map(async (maxPasses) => (await fitHere(seed, { ...options, maxPasses })).contents.model),
    );
    const stay = ({ transitions }) => transitionOf(transitions)([0], 0);
    expect(stay(after)).toBeCloseTo((stay(before) + 2 / 3) / 2, 6);
    expect(after.adapted.emissions[0]).toBeCloseTo((1 / 2 + 1) / 2, 6);
  });

  test("learns from a dictionary alone, and keeps to it", async () => {
    const tagger = await fitHere([], { tagger: "hmm", dictionary, raw });
    expect(errors(tagger)).toBeLessThan(errors(await fitHere([], { tagger: "hmm", dictionary })) / 4);
    expect(tagger.tag(["slowly", "slowly", "the", "the"])).toEqual(["ADV", "ADV", "DET", "DET"]);
  });

  test("keeps the pass that is best on held-out text", async () => {
    const options = { tagger: "hmm", raw, maxPasses: 3 };
    const seed = toySentences(4, 8);
    const byPass = await Promise.all(
      [0, 1, 2, 3].map(async (maxPasses) =>
        errors(await fitHere(seed, { ...options, maxPasses, allPasses: true })),
      ),
    );
    const tagger = await fitHere(seed, { ...options, dev: toCorpus(gold) });
    expect(errors(tagger)).toBe(Math.min(...byPass));
    expect(tagger.contents.training.passes).toBe(byPass.indexOf(Math.min(...byPass)));
    expect(errors(tagger)).toBeLessThan(byPass[0]);
  });

  test("leaves a good model alone when the raw text misleads", async () => {
    const backwards = untagged(wordsOf(gold).map((words) => words.toReversed()));
    expect((await fitHere(gold, { tagger: "hmm", raw: backwards })).contents.training.passes).toBe(0);
  });
});

describe("the limits of a lattice", async () => {
  const tagger = await fitHere(NOISY, { tagger: "hmm" });

  test("the best of a very long sentence's paths is Viterbi's, with the probability of that tagging", () => {
    const words = wordsOf([...NOISY, ...NOISY]).flat();
    const [{ tags, logProbability }] = tagger.nBest(words, 1);
    expect(logProbability).toBeLessThan(-745);
    expect(tagger.logProbability(words, tags)).toBeCloseTo(logProbability, 6);
    expect(tagger.logProbability(words, tagger.tag(words))).toBeCloseTo(logProbability, 6);
  });

  test("a tag that is ruled out has no probability, wherever it stands", () => {
    const [one, other] = tagger.labels;
    for (const tags of [
      [other, one, one],
      [one, one, other],
    ])
      expect(tagger.logProbability(["a", "b", "c"], tags, { hints: [one, one, one] })).toBe(-Infinity);
  });

  test("a stored n-gram of four states is refused", async () => {
    const { model } = tagger.contents;
    const { parents } = model.transitions;
    const trigram = parents.findIndex((parent) => parents[parent] >= 0);
    const transitions = { ...model.transitions, parents: parents.with(-1, trigram) };
    const bytes = new Tagger({ ...tagger.contents, model: { ...model, transitions } }).save();
    await expect(readModel(bytes)).rejects.toThrow(ModelError);
  });
});
