import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ModelError } from "../../../src/errors.ts";
import { packFile, unpackFile } from "../../../src/model/file.ts";
import { storedLemmas } from "../../../src/model/stored-lemmas.ts";
import { Lemmatizer } from "../../../src/morphology/lemmas/lemmatizer.ts";
import { trainLemmas } from "../../../src/morphology/lemmas/trainer.ts";

const examplesOf = (rows) => rows.map(([word, tag, lemma, count = 1]) => ({ word, tag, lemma, count }));
const modelOf = (rows, language?) => trainLemmas(examplesOf(rows), { seed: 1, language });
const learn = (rows, language?) => new Lemmatizer(modelOf(rows, language), language);

/** Made-up stems, such as "balot". The tests ask about others. */
const STEMS = [..."bdklmps"].flatMap((first) =>
  ["alot", "irek", "onap", "edil", "atur", "ipon"].map((rest) => first + rest),
);
const capital = (word) => word[0].toUpperCase() + word.slice(1);
const NOUNS = STEMS.flatMap((stem) => [
  [stem, "NOUN\tNumber=Sing", stem],
  [`${stem}en`, "NOUN\tNumber=Plur", stem],
]);

describe("a known word", () => {
  const lemmatizer = learn([
    ...NOUNS,
    ...NOUNS.map(([word, tag, lemma]) => [capital(word), tag, lemma]),
    ["saw", "VERB\tTense=Past|Mood=Ind", "see", 5],
    ["saw", "VERB\tTense=Past|Mood=Ind", "saw", 2],
    ["saw", "VERB\tTense=Pres|Mood=Ind", "saw", 3],
    ["went", "VERB\tTense=Past", "go"],
    ["l'", "DET\t_", "le"],
    ["o'clocks", "NOUN\tNumber=Plur", "o'clock"],
    ["12", "NUM\t_", "12"],
    ["iphones", "NOUN\tNumber=Plur", "iPhone"],
    ["__proto__", "constructor", "toString"],
  ]);

  test.each([
    ["takes its commonest lemma", "saw", "VERB\tTense=Past|Mood=Ind", "see"],
    ["takes that of its tag", "saw", "VERB\tTense=Pres|Mood=Ind", "saw"],
    ["follows the nearest tag", "saw", "VERB\tTense=Pres|Mood=Sub", "saw"],
    ["follows the commonest of equally near tags", "saw", "VERB\t_", "see"],
    ["does not follow another part of speech", "saw", "NOUN\tNumber=Sing", "saw"],
    ["keeps the lemma's own capitals", "iphones", "NOUN\tNumber=Plur", "iPhone"],
    ["is found in another case", "Went", "VERB\tTense=Past", "go"],
    ["is found with another apostrophe", "l’", "DET\t_", "le"],
    ["keeps the writer's apostrophe", "o’clocks", "NOUN\tNumber=Plur", "o’clock"],
    ["keeps the writer's digits", "१२", "NUM\t_", "१२"],
    ["may mean something to the host", "__proto__", "constructor", "toString"],
  ])("%s", (_, word, tag, lemma) => {
    expect(lemmatizer.lemmaOf(word, tag)).toBe(lemma);
  });

  test("has the counts of its equivalent spellings summed", () => {
    const rows = [
      ["é", "", "a", 3],
      ["é", "", "b", 2],
      ["e\u0301", "", "b", 2],
    ];
    expect(learn(rows).lemmaOf("é", "")).toBe("b");
  });
});

describe("a new word", () => {
  test.each([
    ["a suffix", (stem) => `${stem}en`],
    ["a prefix", (stem) => `wa${stem}`],
    ["a prefix and a suffix", (stem) => `ge${stem}t`],
    ["an infix", (stem) => `${stem[0]}um${stem.slice(1)}`],
    ["an umlaut", (stem) => `${stem.replace("a", "ä")}e`],
    ["a suffix beyond the basic plane", (stem) => `${stem}𐐨`],
  ])("loses %s, if its tag says so", (_, inflect) => {
    const lemmatizer = learn(
      STEMS.flatMap((stem) => [
        [inflect(stem), "V\tForm=Long", stem],
        [inflect(stem), "N\t_", inflect(stem)],
      ]),
    );
    expect(lemmatizer.lemmaOf(inflect("zavik"), "V\tForm=Long")).toBe("zavik");
    expect(lemmatizer.lemmaOf(inflect("zavik"), "N\t_")).toBe(inflect("zavik"));
  });

  test("needs no tag", () => {
    expect(learn(NOUNS.map(([word, , lemma]) => [word, "", lemma])).lemmaOf("zaviken", "")).toBe("zavik");
  });

  test("loses a chain of suffixes that training never had, if that leaves a known lemma", () => {
    const chained = STEMS.map((stem, at) => [stem + STEMS.at(-at).slice(0, 2 + (at % 4)), "NOUN\t_", stem]);
    expect(learn([...NOUNS, ...chained]).lemmaOf("balotlerimizde", "NOUN\t_")).toBe("balot");
  });

  test("keeps or loses its capitals by its tag", () => {
    const lemmatizer = learn(
      STEMS.flatMap((stem) => [
        [`${capital(stem)}en`, "NOUN", stem],
        [`${capital(stem)}a`, "PROPN", `${capital(stem)}a`],
        [`Mc${capital(stem)}'s`, "PROPN", `Mc${capital(stem)}`],
        [`${stem.toUpperCase()}X's`, "PROPN", `${stem.toUpperCase()}X`],
      ]),
    );
    expect(lemmatizer.lemmaOf("Zaviken", "NOUN")).toBe("zavik");
    expect(["Zavika", "McZavik's", "ZVX's"].map((word) => lemmatizer.lemmaOf(word, "PROPN"))).toEqual([
      "Zavika",
      "McZavik",
      "ZVX",
    ]);
  });

  test("has the lower case of I that the corpus has", () => {
    const rows = STEMS.map((stem) => [capital(stem), "N", stem]);
    const turkish = learn([...rows, ["Irmak", "N", "ırmak"], ["İnce", "N", "ince"]]);
    expect(["Işık", "İzin"].map((word) => turkish.lemmaOf(word, "N"))).toEqual(["ışık", "izin"]);
    expect(learn([...rows, ["Ink", "N", "ink"]]).lemmaOf("Iron", "N")).toBe("iron");
  });

  test.each([
    ["NFC", "é", "e\u0301"],
    ["NFD", "e\u0301", "é"],
    ["letters that NFC takes apart", "\u095c", "\u0921\u093c"],
    ["those letters apart", "\u0921\u093c", "\u095c"],
  ])("is spelled as a corpus in %s spells", (_, own, other) => {
    const lemmatizer = learn(NOUNS.map(([word, tag, lemma]) => [own + word, tag, own + lemma]));
    for (const letter of [own, other])
      expect(lemmatizer.lemmaOf(`z${letter}ken`, "NOUN\tNumber=Plur")).toBe(`z${own}k`);
  });

  test("keeps its joiners and compatibility characters", () => {
    expect(learn(NOUNS).lemmaOf("ﬁ\u200cｚ’ken", "NOUN\tNumber=Plur")).toBe("ﬁ\u200cｚ’k");
  });

  test("takes the root that a language pack's analyser finds", () => {
    const roots = [...STEMS, "zavik"].map((form) => ({ form, tag: "N", variants: [`${form.slice(0, 3)}y`] }));
    const morphology = { unknown: "N", roots, prefixes: [], suffixes: [{ form: "en" }], context: [] };
    const rows = STEMS.map((stem) => [`${stem.slice(0, 3)}yen`, "N", stem]);
    expect(learn(rows, { morphology }).lemmaOf("zavyen", "N")).toBe("zavik");
    expect(learn(rows).lemmaOf("zavyen", "N")).not.toBe("zavik");
  });

  test("may be very long, and so may a training word", () => {
    const long = "ab".repeat(200_000);
    const lemmatizer = learn([...NOUNS, [`x${long}`, "X", `y${long}`]]);
    expect(lemmatizer.lemmaOf(`${long}oten`, "NOUN\tNumber=Plur") === `${long}ot`).toBe(true);
    expect(lemmatizer.lemmaOf(`X${long}`, "X").toLowerCase() === `y${long}`).toBe(true);
  });

  test("is its own lemma when there was nothing to learn from", () => {
    expect(["word", "Word", "WORD", "woRd"].map((word) => learn([]).lemmaOf(word, ""))).toEqual([
      "word",
      "Word",
      "WORD",
      "woRd",
    ]);
  });
});

test("any corpus gives a model that is repeatable, can be stored, and gives whole lemmas", async () => {
  const letter = fc.constantFrom(..."abAIİıßΣςé’-𐐀𐐨𐐩😀𠐨\u095c\u0301");
  const word = fc.string({ unit: letter, minLength: 1, maxLength: 5 });
  const tag = fc.constantFrom("", "A", "A\tx|y", "B\t_");
  const row = fc
    .tuple(word, tag, fc.constantFrom("", "a", "𐐨"), fc.constantFrom("", "b", "𐐩"), fc.option(word))
    .map(([stem, own, prefix, suffix, other]) => [prefix + stem + suffix, own, other ?? stem]);
  const corpus = fc.uniqueArray(row, { size: "medium", selector: ([text, own]) => text.normalize() + own });
  await fc.assert(
    fc.asyncProperty(corpus, fc.array(fc.tuple(word, tag)), async (rows, asked) => {
      const model = modelOf(rows);
      const stored = storedLemmas.read(await unpackFile(packFile(storedLemmas.write(model))));
      expect(packFile(stored)).toEqual(packFile(modelOf(rows)));
      const lemmatizer = new Lemmatizer(stored);
      for (const [text, own, lemma] of rows) expect(lemmatizer.lemmaOf(text, own)).toBe(lemma);
      for (const [text, own] of [...asked, ...rows.map(([text]) => [text.toUpperCase(), "A"])]) {
        const lemma = lemmatizer.lemmaOf(text, own);
        expect(lemma).toMatch(/^\P{Cs}+$/u);
        expect(lemmatizer.lemmaOf(text.normalize("NFD"), own)).toBe(lemma);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.each([
  ["a tag out of bounds", ({ entries }) => entries.tags.fill(9)],
  ["an ending out of bounds", ({ entries }) => entries.endings.fill(9)],
  ["too many entries", ({ entries }) => entries.sizes.fill(2)],
  ["a drop longer than its word", ({ entries }) => entries.drops.fill(99)],
  ["an empty lemma", ({ entries }) => entries.drops.fill(entries.words[0].length, 0, 1)],
  ["a head out of bounds", ({ rules }) => rules.headIndexes.fill(9)],
  ["a rule without its ending", ({ rules }) => rules.added.pop()],
  ["no weights", (stored) => Object.assign(stored, { weights: new Uint8Array(0) })],
])("a stored model with %s is refused", (_, damage) => {
  const stored = storedLemmas.write(modelOf(NOUNS));
  storedLemmas.read(stored);
  damage(stored);
  expect(() => storedLemmas.read(stored)).toThrow(ModelError);
});
