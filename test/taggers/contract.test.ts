/** What every tagger promises, checked for each family in the registry and each of its presets. */

import { beforeAll, describe, expect, test } from "vitest";
import { toCorpus } from "../../src/corpus/builder.ts";
import { InputError, ModelError } from "../../src/errors.ts";
import { load } from "../../src/load.ts";
import { describeModel } from "../../src/taggers/describe.ts";
import { TRAINERS } from "../../src/taggers/fitting/trainers.ts";
import { Tagger } from "../../src/taggers/tagger.ts";
import { engineOf } from "../../src/taggers/tagging/engine.ts";
import { train } from "../../src/train.ts";
import { fitHere } from "../support/fit-here.ts";
import { accuracyOf, tagsOf, toySentences, wordsOf } from "../support/toy-language.ts";

const NAMES = [...TRAINERS].flatMap(([name, { presets = {} }]) => [
  name,
  ...Object.keys(presets).map((preset) => `${name}:${preset}`),
]);
const TRAINING = toySentences(150);
const UNSEEN = toySentences(40, 2);
const WORDS = [...wordsOf(UNSEEN), ["the", "zorbful", "Blip", "glorped", "12", "."]];
/** Enough tokens for `train` to start three threads. */
const LARGE = toCorpus(toySentences(2400, 3, 0.03));
const LONG_SENTENCE = toySentences(25_000, 4).flat().slice(0, 100_000);
const repeat = (sentences) => Array.from({ length: 12 }, () => sentences).flat();

test("families that share a setting's name share its type and choices", () => {
  const all = [...TRAINERS.values()].flatMap(({ schema }) => schema.settings);
  for (const { name, type, choices } of all) {
    const first = all.find((setting) => setting.name === name);
    expect({ name, type, choices }).toEqual({ name, type: first.type, choices: first.choices });
  }
});

describe.each(NAMES)("%s", (name) => {
  const fit = (sentences) => fitHere(sentences, { tagger: name });
  let tagger: Tagger;
  beforeAll(async () => {
    tagger = await fit(TRAINING);
  });

  test("learns a small language, and keeps the corpus's labels in order", () => {
    expect(accuracyOf(tagger, UNSEEN)).toBeGreaterThan(0.8);
    expect(tagger.labels.slice(0, 6)).toEqual(toCorpus(TRAINING).labelNames);
  });

  test("tags alike after save and load, and saves the same bytes again", async () => {
    const loaded = await load(tagger.save());
    expect(loaded.tagAll(WORDS)).toEqual(tagger.tagAll(WORDS));
    expect(loaded.save()).toEqual(tagger.save());
  });

  test("refuses a truncated or damaged model file", async () => {
    const bytes = tagger.save();
    await expect(load(bytes.subarray(0, -1))).rejects.toThrow(ModelError);
    await expect(load(bytes.with(bytes.length >> 1, bytes[bytes.length >> 1] ^ 1))).rejects.toThrow(
      ModelError,
    );
  });

  test("gives the same bytes on one thread and on three", async () => {
    // Each pass is shared out alike, and a network's are slow.
    const options = { tagger: name, ...(name === "lstm" && { maxPasses: 2 }) };
    const alone = await fitHere(LARGE, options);
    expect((await train(LARGE, { ...options, threads: 3 })).save()).toEqual(alone.save());
  });

  test("tags a sentence the same alone, in a batch and after other work", () => {
    const fresh = new Tagger(tagger.contents);
    const alone = WORDS.toReversed().map((words) => fresh.tag(words));
    expect(tagger.tagAll([[], ...WORDS, []])).toEqual([[], ...alone.toReversed(), []]);
    const corpus = toCorpus(UNSEEN);
    expect(Array.from(fresh.decode(corpus), (label) => fresh.labels[label])).toEqual(
      tagger.tagAll(wordsOf(UNSEEN)).flat(),
    );
  });

  test("keeps its answers when its table of words starts afresh", () => {
    const expected = tagger.tagAll(WORDS);
    const { words } = engineOf(tagger);
    const { generation } = words;
    words.charge(2 ** 30);
    expect(tagger.tagAll(WORDS.toReversed()).toReversed()).toEqual(expected);
    expect(words.generation).toBeGreaterThan(generation);
  });

  test("obeys every hint, even against a word's training tags, and then forgets it", () => {
    const words = ["the", "dog", "glorped", "."];
    const free = tagger.tag(words);
    for (const token of words.keys()) {
      for (const [index, tag] of tagger.labels.entries()) {
        const pair = [tag, tagger.labels.at(index - 1)];
        const hinted = (hint) =>
          tagger.tag(words, { hints: words.map((_, at) => (at === token ? hint : null)) })[token];
        expect(hinted(tag)).toBe(tag);
        expect(pair).toContain(hinted(pair));
      }
    }
    expect(tagger.tag(words, { hints: ["PUNCT", "PUNCT", "DET", "DET"] })).toEqual([
      "PUNCT",
      "PUNCT",
      "DET",
      "DET",
    ]);
    expect(tagger.tag(words, { hints: words.map(() => [...tagger.labels]) })).toEqual(free);
    expect(tagger.tag(words)).toEqual(free);
    expect(() => tagger.tag(words, { hints: ["NO-SUCH-TAG"] })).toThrow(InputError);
  });

  test("obeys a lexicon, saves it, and lets a hint override it", async () => {
    const loaded = await load(tagger.withLexicon({ the: ["ADV"], zorb: ["ADJ", "PUNCT"] }).save());
    const [the, zorb] = loaded.tag(["the", "zorb", "jumped"]);
    expect(the).toBe("ADV");
    expect(["ADJ", "PUNCT"]).toContain(zorb);
    expect(loaded.tag(["the"], { hints: ["VERB"] })).toEqual(["VERB"]);
  });

  test("learns around unlabelled tokens, and makes no tag of them", async () => {
    const partial = TRAINING.map((sentence, index) =>
      sentence.map(([word, tag], token) => [word, (index + token) % 7 ? tag : null]),
    );
    const learned = await fit([[["lone", null]], ...partial]);
    expect(learned.labels.toSorted()).toEqual(tagger.labels.toSorted());
    expect(accuracyOf(learned, UNSEEN)).toBeGreaterThan(0.8);
    expect(learned.labels).toContain(learned.tag(["lone"])[0]);
  });

  test("gives one tag for each token, however empty or odd", () => {
    expect(tagger.tag([])).toEqual([]);
    expect(tagger.tagAll([])).toEqual([]);
    const odd = ["", " ", "\n", "\ud800", "😀😀", "१२३", "किताब", "__proto__", "_UNK_", "x".repeat(500_000)];
    const tags = tagger.tag(odd);
    expect(tags).toHaveLength(odd.length);
    for (const tag of tags) expect(tagger.labels).toContain(tag);
  });

  test("refuses an empty corpus, and makes a trivial model of one label", async () => {
    await expect(fit([])).rejects.toThrow(/corpus|pack/);
    await expect(fit([[["word", null]]])).rejects.toThrow(/corpus|pack/);
    expect((await fit([[["word", "ONLY"]]])).tag(["word", "other", ""])).toEqual(["ONLY", "ONLY", "ONLY"]);
  });

  test("treats words and labels that mean something to the host as data, case and all", async () => {
    const names = ["constructor", "__proto__", "BOS", "bos", "EOS", ":", "#", "_", "$array", "संज्ञा"];
    const sentences = repeat(
      [names, names.toReversed()].map((words) =>
        words.map((word, token) => [word === "bos" ? "low" : word, words[token]]),
      ),
    );
    const loaded = await load((await fit(sentences)).save());
    expect(loaded.tagAll(wordsOf(sentences))).toEqual(tagsOf(sentences));
  });

  test("leaves the rest of a sentence unharmed by an unseen word", () => {
    const tags = tagger.tag(["the", "zorbation", "jumped", "slowly", "."]);
    expect(tags.toSpliced(1, 1)).toEqual(["DET", "VERB", "ADV", "PUNCT"]);
  });

  test("takes two spellings of a letter, with or without a joiner, as one word", async () => {
    const others = [[["घर", "COMMON"]], [["पानी", "COMMON"]], [["नदी", "COMMON"]]];
    const learned = await fit(repeat([[["ब\u095cा", "RARE"]], ...others]));
    expect(learned.tagAll([["ब\u0921\u093cा"], ["ब\u200d\u095cा"], ["घर"]])).toEqual([
      ["RARE"],
      ["RARE"],
      ["COMMON"],
    ]);
  });

  test("tags a sentence of 100,000 tokens", async () => {
    expect(LONG_SENTENCE).toHaveLength(100_000);
    // Training sentences are joined too, so that the tagger has seen one run into the next.
    const joined = Array.from({ length: 30 }, (_, seed) => toySentences(20, seed + 5).flat());
    expect(accuracyOf(await fit(joined), [LONG_SENTENCE])).toBeGreaterThan(0.8);
  });

  test("gives probabilities, if any, that agree with its tags and with each other", () => {
    const { labels } = tagger;
    const { decoder } = engineOf(tagger);
    const batch = engineOf(tagger).prepare(toCorpus([WORDS.at(-1).map((word) => [word, null])]), [
      null,
      ["ADJ", "NOUN"],
    ]);
    const best = batch.copyOf(decoder.decode(batch));
    expect(["ADJ", "NOUN"]).toContain(labels[best[1]]);
    const marginals = decoder.marginals?.(batch);
    for (const token of marginals ? best.keys() : []) {
      const row = marginals.subarray(token * labels.length, (token + 1) * labels.length);
      expect(row.reduce((sum, probability) => sum + probability)).toBeCloseTo(1, 3);
      if (token === 1) expect(row[labels.indexOf("DET")]).toBeCloseTo(0, 6);
    }
    const paths = decoder.bestPaths?.(batch, 2)[0];
    if (!paths) return;
    expect(paths[0].labels).toEqual(best);
    for (const path of paths)
      expect(decoder.logProbabilities(batch, path.labels)[0]).toBeCloseTo(path.logProbability, 3);
  });

  test("describes its model in well-formed tables", () => {
    const tables = describeModel(tagger.contents.model, 5);
    expect(tables.length).toBeGreaterThan(0);
    for (const { columns, rows } of tables) {
      for (const row of rows)
        expect(row.filter((cell) => typeof cell === "string" || Number.isFinite(cell))).toHaveLength(
          columns.length,
        );
    }
  });
});
