import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { toCorpus } from "../../../src/corpus/builder.ts";
import { load } from "../../../src/load.ts";
import { findSpellings, readCases } from "../../../src/taggers/hybrid/letter-case.ts";
import { fitHere } from "../../support/fit-here.ts";
import { dice, range } from "../../support/numbers.ts";

const corpusOf = (...lines) => toCorpus(lines.map((line) => line.split(" ").map((word) => [word, "X"])));
const textsOf = ({ types, tokens }) => Array.from(tokens, (type) => types.columns[0][type]);

function read(line, training = "a") {
  const [words, cases] = readCases(corpusOf(line), findSpellings(corpusOf(training)));
  return { text: textsOf(words).join(" "), cases: textsOf(cases) };
}

test.each([
  ["The Fed raises rates", "mixed", "The Fed raises rates"],
  ["I am in Paris", "mixed", "I am in Paris"],
  ["the fed raises rates", "lower", "the fed raises rates"],
  ["Fed Raises Rates in the Fall", "title", "fed raises rates in the fall"],
  ["US Raises Rates , 2024", "title", "us raises rates , 2024"],
  ["I AM A DOG !", "upper", "i am a dog !"],
  ["ЭТО ОЧЕНЬ ВАЖНО", "upper", "это очень важно"],
  ["𐐀𐐁 𐐂𐐃", "upper", "𐐨𐐩 𐐪𐐫"],
])("%s is in the style %s", (line, style, text) => {
  expect(read(line)).toMatchObject({ text, cases: line.split(" ").map(() => expect.stringMatching(style)) });
});

test.each([
  ["DIE GROSSE STRASSE", "die große Straße", "die große straße"],
  ["IŞIK İÇİN", "ışık için", "ışık için"],
  ["Işık İçin", "ışık İçin", "ışık için"],
  ["Ο ΔΡΟΜΟΣ ΕΙΝΑΙ", "ο δρόμος είναι", "ο δρόμος είναι"],
  ["Die Masse", "die Maße", "die masse"],
])("%s gets back the letters that capitals lose", (line, training, text) => {
  expect(read(line, training).text).toBe(text);
});

test("a corpus in a script without case is read as it stands", () => {
  expect(findSpellings(corpusOf("यह BBC की खबर है"))).toBeUndefined();
});

describe.each([
  ["Latin", "abcdefghij"],
  ["Cyrillic", "абвгдежзик"],
  ["Armenian", "աբգդեզէըթժ"],
])("in %s letters", (_, letters) => {
  const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
  const { below } = dice(1);
  const tags = ["NAME", "NOUN", "VERB", "ADJ"];
  const lexicon = tags.map(() =>
    range(20).map(() =>
      range(6)
        .map(() => letters[below(10)])
        .join(""),
    ),
  );
  // Only names have capitals, and the order of words says nothing.
  const sentences = range(500).map(() =>
    range(8).map(() => {
      const tag = below(4);
      const word = lexicon[tag][below(20)];
      return [tag === 0 ? capitalised(word) : word, tags[tag]];
    }),
  );

  test.each(["hybrid", "hybrid:fast"])("%s tags known words alike in every case", async (name) => {
    const tagger = await load((await fitHere(sentences.slice(50), { tagger: name })).save());
    for (const style of [String, capitalised, (word) => word.toLowerCase(), (word) => word.toUpperCase()]) {
      const unseen = sentences.slice(0, 50);
      expect(tagger.tagAll(unseen.map((rows) => rows.map(([word]) => style(word))))).toEqual(
        unseen.map((rows) => rows.map(([, tag]) => tag)),
      );
    }
  });
});

test("a headline keeps its other columns and its hints, and its tags do not depend on what is tagged with it", async () => {
  const rows = range(60).map((at) => [
    ["The", "d", "DET"],
    at % 2 ? ["record", "n", "NOUN"] : ["record", "v", "VERB"],
  ]);
  const tagger = await fitHere(rows, {});
  const headline = (column) => [
    ["THE", "d"],
    ["RECORD", column],
  ];
  expect(tagger.tagAll([headline("n"), [], headline("v")])).toEqual([["DET", "NOUN"], [], ["DET", "VERB"]]);
  expect(tagger.tag(headline("n"), { hints: [undefined, "VERB"] })).toEqual(["DET", "VERB"]);
  const token = fc.tuple(
    fc.constantFrom("THE", "Record", "record", "İ", "ß", "", "1"),
    fc.constantFrom("n", "v"),
  );
  fc.assert(
    fc.property(fc.array(fc.array(token)), (all) => {
      expect(tagger.tagAll(all)).toEqual(all.map((sentence) => tagger.tag(sentence)));
    }),
    { seed: 1, numRuns: 30 },
  );
});
