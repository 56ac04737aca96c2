import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { expanderOf } from "../../src/features/expand.ts";
import { FeatureSet } from "../../src/features/feature-set.ts";
import { BUILT_IN_FUNCTIONS } from "../../src/features/functions.ts";
import { parseTemplate } from "../../src/features/templates.ts";
import { load } from "../../src/index.ts";
import { TRAINERS } from "../../src/taggers/fitting/trainers.ts";
import { engineOf } from "../../src/taggers/tagging/engine.ts";
import { normalizerOf } from "../../src/text/normalize.ts";
import { WordStore } from "../../src/words/store.ts";
import { fitHere } from "../support/fit-here.ts";
import { toySentences } from "../support/toy-language.ts";

const SETTINGS = { seed: 5, numRuns: 400 };

/** Letters with awkward cases, marks that compose or vanish, and characters beyond 16 bits. */
const AWKWARD = [
  ..."aZeE09-.'ßİıΣσςǅǆŉéÉЖж’—€½ﬁＡ٣३",
  ..."कड़ि्ােতണ്\u0301\u0307\u0323\u00ad\u200c\u200d\ufe0f\u1100\u1161\u11a8",
  ..."𝐀𐐀𐐨😀",
  "\ud800",
];
const character = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...AWKWARD) },
  { weight: 1, arbitrary: fc.string({ unit: "binary", minLength: 1, maxLength: 1 }) },
);
const word = fc.array(character, { maxLength: 24, size: "max" }).map((characters) => characters.join(""));
const shortWord = fc.array(character, { maxLength: 4 }).map((characters) => characters.join(""));
const anyWord = fc.oneof(word, shortWord);

test("two texts have one id only if they are equal", () => {
  const words = new WordStore();
  const seen = new Map();
  const check = (texts) => {
    for (const [index, id] of words.idsOf(texts).entries()) {
      expect(seen.get(id) ?? texts[index]).toBe(texts[index]);
      seen.set(id, texts[index]);
    }
    expect(new Set(seen.values()).size).toBe(seen.size);
  };
  fc.assert(fc.property(fc.array(anyWord), check), SETTINGS);
});

test("ids outlast the growth of the table", () => {
  const words = new WordStore();
  const texts = Array.from(
    { length: 300_000 },
    (_, index) => `${index % 2 ? "a-long-common-opening-" : ""}${index}`,
  );
  const ids = words.idsOf(texts);
  expect(new Set(ids).size).toBe(texts.length);
  expect(words.idsOf(texts).every((id, index) => id === ids[index])).toBe(true);
});

test.each([
  ["none", "none"],
  ["canonical", "canonical"],
  ["standard", { known: ".,'-", standIns: ".,-", digraphs: ["--"] }],
])("a word spelled cluster by cluster is its %s normal form", (_, normalization) => {
  const normalize = normalizerOf(normalization);
  const words = new WordStore(normalize);
  const check = (text) => void expect(words.textOf(words.idsOf([text])[0])).toBe(normalize(text));
  fc.assert(fc.property(anyWord, check), { ...SETTINGS, numRuns: 3000 });
});

describe("templates' functions, against their definitions", () => {
  const flag = (isSo) => (isSo ? "1" : "0");
  const classOf = (letter) => {
    const classes = [/[\p{Lu}\p{Lt}]/u, /\p{Ll}/u, /[\p{L}\p{M}]/u, /\p{Nd}/u];
    return "Aax0"[classes.findIndex((test) => test.test(letter))] ?? letter;
  };
  const DEFINITIONS = {
    "lower[0,0]": (text) => text.toLowerCase(),
    "prefix[0,0,3]": (_, all) => (all.length < 3 ? "" : all.slice(0, 3).join("")),
    "suffix[0,0,2]": (_, all) => (all.length < 2 ? "" : all.slice(-2).join("")),
    "shape[0,0]": (_, all) =>
      all
        .map(classOf)
        .filter((name, index, names) => name !== names[index - 1])
        .join(""),
    "length[0,0]": (_, all) => String(all.length),
    "short[0,0,3]": (_, all) => flag(all.length <= 3),
    "capital[0,0]": (text) => flag(/^[\p{Lu}\p{Lt}]/u.test(text)),
    "digit[0,0]": (text) => flag(/\p{Nd}/u.test(text)),
    "symbol[0,0]": (text) => flag(/^[\p{P}\p{S}]+$/u.test(text)),
    "hyphen[0,0]": (text) => flag(/\p{Pd}/u.test(text)),
  };

  test.each(Object.entries(DEFINITIONS))("%s", (macro, define) => {
    const words = new WordStore();
    const expand = expanderOf(
      words,
      new FeatureSet([parseTemplate(`U%${macro}`, 1, BUILT_IN_FUNCTIONS)], [1]),
    );
    const check = (text) =>
      void expect(expand([words.idsOf([text])])[0][0].name).toBe(`U${define(text, [...text])}`);
    fc.assert(fc.property(anyWord, check), SETTINGS);
  });
});

describe("what the store remembers changes no tag", () => {
  const sentences = toySentences(60);
  const probes = sentences.map((sentence, at) =>
    sentence.map(([text], index) => (index === at % 4 ? `${text}x` : text)),
  );

  test.each([...TRAINERS.keys()])("%s", async (name) => {
    const tagger = await fitHere(sentences, { tagger: name });
    const fresh = await load(tagger.save());
    const expected = probes.map((tokens) => {
      engineOf(fresh).words.clear();
      return fresh.tag(tokens);
    });
    const text = probes.map((tokens) => tokens.join(" ")).join("\n\n");
    const fromText = fresh.tagText(text);
    expect(tagger.tagAll(probes.toReversed()).toReversed()).toEqual(expected);
    expect(tagger.tagText(text)).toEqual(fromText);
    // The next batch finds the store past its limit.
    const { words } = engineOf(tagger);
    const { generation } = words;
    words.charge(2 ** 30);
    expect(tagger.tagText(text)).toEqual(fromText);
    expect(words.generation).toBe(generation + 1);
    expect(tagger.tagAll(probes)).toEqual(expected);
  });
});

test("rows in 16 bits give the scores that rows in 32 bits give", async () => {
  const sentences = toySentences(60);
  const narrow = await fitHere(sentences, { tagger: "crf", algorithm: "margin" });
  const { model } = narrow.contents;
  expect(model.weights.values.every((value) => Number.isInteger(64 * value))).toBe(true);
  // One weight that is no multiple of 1/64 makes all rows wide.
  const values = model.weights.values.slice();
  values[0] += 2 ** -18;
  const wide = new narrow.constructor({
    ...narrow.contents,
    model: { ...model, weights: { ...model.weights, values } },
  });
  for (const sentence of sentences) {
    const tokens = sentence.map(([text]) => text);
    const tags = sentence.map((_, index) => narrow.labels[index % narrow.labels.length]);
    expect(narrow.logProbability(tokens, tags)).toBeCloseTo(wide.logProbability(tokens, tags), 3);
  }
});
