import { describe, expect, test } from "vitest";
import { toCorpus } from "../../../src/corpus/builder.ts";
import { UsageError } from "../../../src/errors.ts";
import { spellNames } from "../../../src/features/names.ts";
import { load } from "../../../src/load.ts";
import { loadLanguage } from "../../../src/morphology/language.ts";
import { readCorpus } from "../../../src/node/read-corpus.ts";
import { Team } from "../../../src/runtime/team.ts";
import { countWordTags } from "../../../src/taggers/counting/count-word-tags.ts";
import { contextOf } from "../../../src/taggers/fitting/context.ts";
import { jackknife } from "../../../src/taggers/hybrid/jackknife.ts";
import { engineOf } from "../../../src/taggers/tagging/engine.ts";
import { temperatureOf } from "../../../src/training/margin.ts";
import { loadProfiler, PROFILE_COLUMNS, profileOf } from "../../../src/words/profiler.ts";
import { WordStore } from "../../../src/words/store.ts";
import { dataPath, hasData } from "../../support/data.ts";
import { fitHere } from "../../support/fit-here.ts";
import { madeUpSentences } from "../../support/made-up-language.ts";
import { sentencesOf, tagsOf, toySentences, wordsOf } from "../../support/toy-language.ts";

const TRAINING = toySentences(120, 1, 0.05);

describe("profiles", () => {
  const corpus = toCorpus(
    sentencesOf("walk/V walk/V walk/N walking/G jumped/P house/N", "the/D ".repeat(11).trim()),
  );
  const words = new WordStore();
  const profiler = loadProfiler(words, countWordTags(corpus).wordTags, corpus.labelNames);
  const profile = (word) =>
    Object.fromEntries(
      profileOf(words, profiler, words.internRows([[word]], [0])[0]).map((text, at) => [
        PROFILE_COLUMNS[at],
        text,
      ]),
    );

  test("give a known word's tags", () => {
    expect(profile("walk")).toMatchObject({ tags: "N|V", top: "V", second: "N", longer: "G -ing" });
    expect(profile("the")).toMatchObject({ tags: "D", second: "", guess1: "" });
  });

  test("relate an unknown word to known ones", () => {
    expect(profile("walks")).toMatchObject({ tags: "", stem: "V +s" });
    expect(profile("jumps")).toMatchObject({ stem: "", kin: "P +s" });
    expect(profile("boathouse").tail).toBe("N long");
    expect(profile("WALK").cased).toBe("A N|V");
  });
});

test("no training sentence is described by a tagger or profiles that have seen it, or a copy of it", async () => {
  const corpus = toCorpus(sentencesOf("a/X b/Y", "a/X c/Z", "a/X c/Z", "b/W a/X"));
  const context = contextOf({ seed: 1, normalization: "none" }, new Team(1));
  const [words, base] = await jackknife(corpus, { base: "baseline", hasProfiles: true }, 4, context);
  const column = ({ types, tokens }, index) => Array.from(tokens, (type) => types.columns[index][type]);
  expect(column(words, 0)).toEqual(["a", "b", "a", "c", "a", "c", "b", "a"]);
  expect(column(words, 1)).toEqual(["X", "W", "X", "", "X", "", "Y", "X"]);
  expect(column(base, 0)).toEqual(["X", "W", "X", "X", "X", "X", "Y", "X"]);
});

test("the right tag comes to lead by about the margin", async () => {
  const lead = async (margin) => {
    const tagger = await fitHere(sentencesOf(...Array(20).fill(["a/X", "b/Y"]).flat()), {
      margin,
      dropout: 0,
      maxPasses: 12,
    });
    const [x, y] = engineOf(tagger).decoder.marginals(engineOf(tagger).prepare(toCorpus(sentencesOf("a/X"))));
    return Math.log(x / y) * temperatureOf(margin);
  };
  expect(await lead(10)).toBeGreaterThan(10);
  expect((await lead(10)) - (await lead(0))).toBeGreaterThan(6);
});

test.skipIf(!hasData)("is about as sure of its tags as it is right, on real text", async () => {
  const tagger = await fitHere(await readCorpus(dataPath("corpora/telugu/train.tsv")), {});
  const unseen = await readCorpus(dataPath("corpora/telugu/test.tsv"));
  const marginals = engineOf(tagger).decoder.marginals(engineOf(tagger).prepare(unseen));
  let excess = 0;
  for (const [token, label] of tagger.decode(unseen).entries()) {
    const isRight = tagger.labels[label] === unseen.labelNames[unseen.labels[token]];
    excess += marginals[token * tagger.labels.length + label] - Number(isRight);
  }
  expect(Math.abs(excess / unseen.tokens.length)).toBeLessThan(0.04);
});

test("copies of a corpus leave it no surer of itself", async () => {
  const [corpus, unseen] = [madeUpSentences(1, 150), wordsOf(madeUpSentences(2, 150)).flat()];
  const confidence = async (copies) => {
    const tagger = await fitHere(Array(copies).fill(corpus).flat(), {});
    return (
      tagger.marginals(unseen).reduce((sum, row) => sum + Math.max(...Object.values(row)), 0) / unseen.length
    );
  };
  expect(Math.abs((await confidence(5)) - (await confidence(1)))).toBeLessThan(0.01);
});

test.each([1, 2, 5])("remembers a corpus of %i sentences", async (count) => {
  const sentences = sentencesOf(
    "ka/M shnong/N ka/P long/A halor/S u/M lum/N ./X",
    "nga/P la/A kit/V",
    "u/P la/A kylla/V",
    "mynta/R ,/X shla/R",
    "phi/P baroh/J",
  ).slice(0, count);
  expect((await fitHere(sentences, {})).tagAll(wordsOf(sentences))).toEqual(tagsOf(sentences));
});

test("reads further columns", async () => {
  // The tags are random and the words all alike, so only the second column tells.
  const rows = toySentences(120, 1, 1).map((sentence) =>
    sentence.map(([, tag]) => ["word", tag.toLowerCase(), tag]),
  );
  const tagger = await load((await fitHere(rows, {})).save());
  const tags = ["VERB", "DET", "ADV"];
  expect(tagger.tag(tags.map((tag) => ["word", tag.toLowerCase()]))).toEqual(tags);
});

test.each(["none", "baseline", "ngram:trigram", "crf", "hybrid:khasi"])("can hold %s", async (held) => {
  const tagger = await load((await fitHere(TRAINING, { held, heldFolds: 2 })).save());
  expect(tagger.contents.model.base?.kind ?? "none").toBe(held.split(":")[0]);
  expect(tagger.tag(["the", "dog", "played", "slowly", "."])).toEqual([
    "DET",
    "NOUN",
    "VERB",
    "ADV",
    "PUNCT",
  ]);
});

test("the Khasi preset has the paper's features and no others", async () => {
  const { model } = (
    await fitHere(sentencesOf("Kane/D shnong/N", "Kane/D shnong/N"), { tagger: "hybrid:khasi" })
  ).contents;
  const expected = `capital:1 capital:0 prefix2:Ka prefix3:Kan prefix4:Kane prefix2:sh prefix3:shn prefix4:shno
    word-1:_B-1 word-1:Kane word+0:Kane word+0:shnong word+1:shnong word+1:_B+1 held-1:_B-1 held-1:D`;
  expect(spellNames(model.weights.names).sort()).toEqual(
    expected
      .split(/\s+/)
      .map((name) => `U${name}`)
      .sort(),
  );
  expect(model.base.guess).toBe("row");
});

test("uses a language pack's analyser, also after loading", async () => {
  const language = await loadLanguage("trp");
  const roots = [..."abcdefgh"].map((letter, index) => ({
    ...language.morphology.roots[0],
    form: `z${letter}${letter}q`,
    tag: index % 2 ? "NN" : "VM",
  }));
  language.morphology.roots = roots;
  const rows = roots.map(({ form, tag }) => [[form, tag]]);
  const tagger = await load((await fitHere(rows.slice(0, 6), { language })).save());
  expect(tagger.tagAll(wordsOf(rows.slice(6)))).toEqual(tagsOf(rows.slice(6)));
});

test("c1 removes weights, and c2 shrinks them", async () => {
  const weights = async (options) => (await fitHere(TRAINING, options)).contents.model.weights.values;
  const norm = (values) => values.reduce((sum, value) => sum + value * value, 0);
  expect((await weights({ c1: 2 })).length).toBeLessThan((await weights({})).length / 2);
  expect(norm(await weights({ c2: 5 }))).toBeLessThan(norm(await weights({})) / 2);
});

test("progress never runs backwards", async () => {
  const fractions = [];
  await fitHere(TRAINING, {}, ({ fraction }) => fractions.push(fraction));
  expect(fractions).toEqual(fractions.toSorted((first, second) => first - second));
  expect(fractions.at(-1)).toBe(1);
});

test.each([
  { heldFolds: 0 },
  { dropout: 1 },
  { margin: 1e6 },
  { held: "nothing" },
  { algorithm: "lbfgs", margin: 1 },
  { tagger: "hybrid:khasi", held: "none" },
])("refuses %o", async (options) => expect(fitHere(TRAINING, options)).rejects.toThrow(UsageError));
