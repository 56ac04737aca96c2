import { readFileSync } from "node:fs";
import { evaluate, load, loadLanguage, parseLanguage, train } from "tagloom";
import { readCorpus } from "tagloom/node";
import { describe, expect, test } from "vitest";
import { scratchFolder, tagloom } from "../support/cli.ts";
import { dataPath, hasData } from "../support/data.ts";
import { trainHere } from "../support/fit-here.ts";
import { sentencesOf } from "../support/toy-language.ts";

const path = scratchFolder();
const kokborok = await train([], { tagger: "rules", lang: "trp" });
const rows = (text) => sentencesOf(...text.split("\n"));

// Table 1 of the paper. Its "O (to)" and "o (this)" differ only by context, and are tested below. It puts
// "bebak (every)" under "DTS, DTP" without saying which.
test.each(
  Object.entries({
    NNP: "Aguli yachakrai",
    NNC: "Chwla bwrwi charai charairok",
    NNV: "khaina phaina",
    PRP: "Ang Nwng Bo Ani",
    JJ: "Naithok kwchwng",
    DTS: "Khoroksa",
    DTP: "Joto bebak",
    PDT: "Aa o",
    CC: "Bai tei",
    VB: "Cha khai",
    VBP: "Chao khaio",
    VBD: "Chakha phaikha",
    VBG: "Chawi khaiwi",
    PROG: "Tongo tongmani",
    VBF: "Chanai khainai",
    "*D": "Rok",
    QF: "Kisa kwbang",
    CD: "Sa nwi",
    RB: "Twrwk dakti",
    UH: "Bah uh",
    ID: "Haiphano Abonibagwi",
    ON: "Sini-sini sek-sek sep-sep",
    QW: "boh sabo Saboni",
    CW: "Khwmlwng",
    SYM: "` ~ @ # $ % ^ & * _ + - = < > . '",
  }),
)("the Kokborok pack gives %s to %s", (tag, words) => {
  const sentences = words.split(" ").map((word) => [word]);
  expect(kokborok.tagAll(sentences)).toEqual(sentences.map(() => [tag]));
});

test("context rules choose among a word's own tags, within the sentence", () => {
  expect(
    kokborok.tagAll([
      ["Uttor", "Bharato"],
      ["uttor"],
      ["Bharato", "o"],
      ["chwla"],
      ["o", "chwla", "Aguli"],
      [],
    ]),
  ).toEqual([["JJ", "NNP"], ["NNC"], ["NNP", "*D"], ["NNC"], ["PDT", "NNC", "NNP"], []]);
});

test("hints outrank dictionaries and rules, and are context for the neighbours", () => {
  expect(kokborok.tag(["uttor", "Bharato"], { hints: [["NNC", "RB"]] })).toEqual(["NNC", "NNP"]);
  expect(kokborok.tag(["uttor", "chakha"], { hints: [null, "NNP"] })).toEqual(["JJ", "NNP"]);
});

test("each condition of a context rule is obeyed, and the first rule that holds wins", async () => {
  const lang = await parseLanguage(`
code: x
name: X
tagset: [{ tag: A }, { tag: B }, { tag: C }, { tag: U }]
morphology:
  unknown: U
  roots: [{ form: [x, y], tag: A }, { form: [x, y], tag: B }, { form: [x, y], tag: C }]
  context:
    - { choose: A, nextWord: keep }
    - { choose: B, word: x, previousWord: The }
    - { choose: C, position: last, previousTag: A }
    - { choose: B, position: first, word: y }
`);
  const tagger = await trainHere([], { tagger: "rules", lang });
  const tags = (text) => tagger.tag(text.split(" ")).join(" ");
  expect(["the x", "the y", "the x keep", "x x x", "y x", "x"].map(tags)).toEqual([
    "U B",
    "U A",
    "U A U",
    "A A C",
    "B C",
    "A",
  ]);
});

test("tagText gives the user's own text, with offsets, before and after saving", async () => {
  const expected = [
    [
      { text: "Ang", tag: "PRP", start: 1, end: 4 },
      { text: "cha\u200ckha", tag: "VBD", start: 5, end: 12 },
      { text: ".", tag: "SYM", start: 12, end: 13 },
    ],
    [{ text: "Sek-sek", tag: "ON", start: 14, end: 21 }],
  ];
  for (const tagger of [kokborok, await load(kokborok.save())]) {
    expect(tagger.tagText(" Ang cha\u200ckha. Sek-sek")).toEqual(expected);
    expect(tagger.tagText("")).toEqual([]);
  }
});

test("without a pack, raw text is cut like the training words", async () => {
  const cut = async (corpus) =>
    (await trainHere(rows(corpus), { tagger: "baseline" })).tagText("don't x-ray")[0].map(({ text }) => text);
  expect(await cut("do/V n't/R")).toEqual(["do", "n't", "x", "-", "ray"]);
  expect(await cut("well-known/J")).toEqual(["don't", "x-ray"]);
});

const VERBS = ["walk", "jump", "talk", "kick", "pull"];
const CORPUS = [
  ...VERBS.flatMap((verb) => [`we/P ${verb}/V`, `we/P ${verb}ed/D`, `the/T ${verb}/N`, `you/P ${verb}/V`]),
  "we/P lift/V 12/C __proto__/constructor",
  "we/P ?/S #/S 7/C",
].join("\n");

test("induction finds suffixes, shapes and context rules", async () => {
  const tagger = await trainHere(rows(CORPUS), { tagger: "rules" });
  expect(tagger.contents.model.morphology.suffixes).toContainEqual(
    expect.objectContaining({ form: "ed", takes: ["V"], gives: "D" }),
  );
  expect(tagger.tag("we lifted the kick 99 __proto__".split(" "))).toEqual([
    "P",
    "D",
    "T",
    "N",
    "C",
    "constructor",
  ]);
});

test("a corpus adds to a pack's entries, and outweighs them", async () => {
  const tagger = await trainHere(rows("nok/NNC sa/DTS\nsa/DTS\nsa/DTS"), { tagger: "rules", lang: "trp" });
  expect(tagger.tag(["nokrok", "chakha", "sa"])).toEqual(["NNC", "VBD", "DTS"]);
});

test("what cannot make a tagger is refused with the remedy", async () => {
  await expect(train([], { tagger: "rules" })).rejects.toThrow(/needs a corpus, or a pack/);
  await expect(train([], { tagger: "rules", lang: "hi" })).rejects.toThrow(/"hi" has no morphology/);
  await expect(train(rows("a/X"), { tagger: "rules", lang: "trp" })).rejects.toThrow(/is in the tagset/);
});

test("one label, and empty words, make a working model", async () => {
  for (const word of ["", "a"])
    expect((await trainHere([[[word, "X"]]], { tagger: "rules" })).tag(["", "b"])).toEqual(["X", "X"]);
});

test("analyze prints every analysis", () => {
  const { stdout } = tagloom(["analyze", "o", "Bukumuini", "Aguli", "--lang", "trp", "--json"]);
  const summary = JSON.parse(stdout).words.map(({ tag, analyses }) => [tag, analyses.length]);
  expect(summary).toEqual([
    ["PDT", 2],
    ["NNC", 1],
    ["NNP", 0],
  ]);
  expect(tagloom(["analyze", "--lang", "trp"], { input: "chakha\n" }).stdout).toMatch(
    /VBD +affixed +cha \+ kha +eat +tense=past/,
  );
  expect(tagloom(["analyze", "word"]).status).toBe(2);
});

async function expectRoundTrip(file, corpus, unseen) {
  expect(tagloom(["analyze", "--induce", file, "-o", path("pack.yaml")]).status).toBe(0);
  const direct = await train(corpus, { tagger: "rules" });
  const edited = await train([], { tagger: "rules", lang: path("pack.yaml") });
  expect(edited.contents.model.morphology).toEqual(direct.contents.model.morphology);
  expect(edited.tagAll(unseen)).toEqual(direct.tagAll(unseen));
  return direct;
}

test("an induced pack, written out and read back, is the same tagger", async () => {
  const file = path("corpus.txt", CORPUS);
  const direct = await expectRoundTrip(file, rows(CORPUS), [["the", "walk", "lifted", "#", "5", "zzz"]]);
  expect(tagloom(["analyze", "-m", path("model", direct.save()), "-o", path("again.yaml")]).status).toBe(0);
  expect(await loadLanguage(path("again.yaml"))).toEqual(
    await parseLanguage(readFileSync(path("pack.yaml"), "utf8")),
  );
}, 30_000);

describe.skipIf(!hasData)("on real corpora", () => {
  test.each(["telugu", "bengali"])(
    "rules beats baseline on %s",
    async (name) => {
      const [corpus, held] = await Promise.all(
        ["train", "test"].map((split) => readCorpus(dataPath("corpora", name, `${split}.tsv`))),
      );
      const accuracy = async (tagger) => evaluate(await train(corpus, { tagger }), held).accuracy;
      expect(await accuracy("rules")).toBeGreaterThan(await accuracy("baseline"));
    },
    60_000,
  );

  test("the Telugu pack survives its file", async () => {
    const file = dataPath("corpora", "telugu", "train.tsv");
    const { types } = await readCorpus(dataPath("corpora", "telugu", "dev.tsv"));
    await expectRoundTrip(file, await readCorpus(file), [types.columns[0]]);
  }, 60_000);
});
