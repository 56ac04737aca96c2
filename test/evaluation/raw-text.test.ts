import { readFileSync } from "node:fs";
import { InputError, parseCorpus, scoreText } from "tagloom";
import { expect, test } from "vitest";
import { scratchFolder, tagloom } from "../support/cli.ts";
import { PATTERNS, sentencesLike, treebankOf } from "../support/made-up-treebank.ts";

const path = scratchFolder();
const read = (sentences) => parseCorpus(treebankOf(sentences), { column: "all" });
const countsOf = ({ counts }) =>
  Object.fromEntries(counts.map(({ name, gold, found, right }) => [name, [gold, found, right]]));

// These counts are those of Universal Dependencies' eval.py.
test.each([
  [["a b ^.", "c"], ["a b.", "c"], { Tokens: [4, 3, 2], Sentences: [2, 2, 2], Words: [4, 3, 2] }],
  [["a b", "c d"], ["a", "b", "c d"], { Tokens: [4, 4, 4], Sentences: [2, 3, 1], Words: [4, 4, 4] }],
  [["abc=A+B+C d"], ["a b c d"], { Tokens: [2, 4, 1], Words: [4, 4, 4] }],
  [["abc=a+x+c d"], ["a bcd=b+c+d"], { Tokens: [2, 2, 0], Words: [4, 4, 3] }],
  [["del=de+el mar"], ["del mar"], { Tokens: [2, 2, 2], Words: [3, 2, 1] }],
  [["a bc=b+c d"], ["ab cd"], { Words: [4, 2, 0] }],
  [["New~York x"], ["NewYork x"], { Tokens: [2, 2, 2], Words: [2, 2, 2], UPOS: [2, 2, 1], LEMMA: [2, 2, 1] }],
])("%j is aligned with %j", (gold, found, expected) => {
  expect(countsOf(scoreText(read(gold), read(found)))).toMatchObject(expected);
});

test("only universal features count, in any order, and any lemma is right where the gold has none", () => {
  const corpus = (...rows) =>
    parseCorpus(
      rows.map(([lemma, feats], at) => `${at + 1}\tw\t${lemma}\tX\t_\t${feats}\t_\t_\t_\t_\n`).join(""),
      { column: "all" },
    );
  const gold = corpus(["_", "Case=Nom|Number=Sing"], ["a", "Typo=Yes"], ["a", "Case=Nom"]);
  const found = corpus(["b", "Number=Sing|Case=Nom"], ["a", "_"], ["b", "Case=Acc"]);
  expect(scoreText(gold, found).columns).toEqual({ UPOS: 1, FEATS: 2 / 3, LEMMA: 2 / 3 });
});

test("another text is refused", () => {
  expect(() => scoreText(read(["a b"]), read(["a c"]))).toThrow(InputError);
});

test("the command scores a model as it scores that model's output", () => {
  const gold = path("gold.conllu", treebankOf(["Un gato va al=a+el bar ^.", "Va al bar", "Ya ^."]));
  const training = path("train.conllu", treebankOf(sentencesLike(PATTERNS, 100)));
  const model = ["-m", path("model")];
  expect(tagloom(["train", training, "--column", "all", "-o", model[1]]).stdout).toMatch(
    /learned tokenizer beat the rules/,
  );
  const text = path("text.txt", "Un gato va al bar. Va al bar Ya.");
  tagloom(["tag", text, ...model, "--to", "conllu", "--placeholder-heads", "-o", path("out.conllu")]);
  const heads = [...readFileSync(path("out.conllu"), "utf8").matchAll(/^[12]\t(?:[^\t]*\t){5}(\w+\t\w+)/gm)];
  expect(heads.map(([, head]) => head)).toEqual(["0\troot", "1\tdep", "0\troot", "1\tdep"]);
  const [own, other] = [model, ["--predictions", path("out.conllu")]].map((args) =>
    JSON.parse(tagloom(["eval", gold, "--raw-text", "--json", ...args]).stdout),
  );
  expect(own).toEqual(other);
  expect(countsOf(own)).toMatchObject({ Tokens: [11, 11, 11], Sentences: [3, 2, 1], Words: [12, 13, 11] });
  expect(Object.keys(own.columns)).toEqual(["UPOS", "LEMMA"]);
  expect(tagloom(["eval", gold, "--raw-text", ...model]).stdout).toMatch(
    /Sentences +3 +2 +1 +50(\.00)? +33\.33 +40/,
  );
});

test("a column that the predictions leave empty is not scored", () => {
  const gold = treebankOf(["Un gato va ^."]);
  const onlyCut = parseCorpus(gold.replace(/\tT\d/g, "\t_"));
  expect(scoreText(parseCorpus(gold), onlyCut)).toMatchObject({ wordF1: 1 });
  expect(scoreText(parseCorpus(gold), onlyCut).columns).toEqual({});
});

test.each([[[]], [["--raw-text"]]])("eval %j says when the model has other tags than the column", (how) => {
  const gold = path("few.conllu", treebankOf(["Un gato va ^."]));
  tagloom(["train", gold, "--tagger", "baseline", "-o", path("tags.model")]);
  const isNoted = (...args) =>
    /gold tags are not among/.test(tagloom(["eval", gold, ...how, ...args]).stderr);
  expect(isNoted("-m", "en")).toBe(true);
  expect(isNoted("-m", path("tags.model"), "--column", "LEMMA")).toBe(true);
  expect(isNoted("-m", path("tags.model"))).toBe(false);
  expect(isNoted("-m", "en", "--column", "LEMMA")).toBe(false);
});
