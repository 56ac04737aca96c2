import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { AttributeList, readAttributes } from "../../../src/corpus/attributes.ts";
import { attributeCorpus, evaluate, InputError, load, parseCorpus, train } from "../../../src/index.ts";
import { loadCodeFor } from "../../../src/taggers/lazy-code.ts";
import { scratchFolder, tagloom } from "../../support/cli.ts";
import { fitHere } from "../../support/fit-here.ts";
import { handBuilt } from "../../support/lattices.ts";
import { itemsOf, madeUpSentences } from "../../support/made-up-language.ts";
import { tagsOf } from "../../support/toy-language.ts";

await loadCodeFor({ input: "attributes" });

const sentences = madeUpSentences(1, 200);
const [items, tags] = [itemsOf(sentences), tagsOf(sentences)];
const corpus = attributeCorpus(items, tags);
const file = scratchFolder();

function pairsIn(input, token = 0) {
  const list = new AttributeList();
  readAttributes(list, input, token, token + 1);
  return list.entries;
}

test.each([
  [
    ["a", "b:2"],
    [
      ["a", 1],
      ["b:2", 1],
    ],
  ],
  [
    { k: "v", e: "" },
    [
      ["k:v", 1],
      ["e:", 1],
    ],
  ],
  [
    { k: 2.5, n: -3, yes: true, no: false, absent: undefined },
    [
      ["k", 2.5],
      ["n", -3],
      ["yes", 1],
      ["no", 0],
    ],
  ],
  [
    { k: ["a", "b"], s: new Set(["c"]) },
    [
      ["k:a", 1],
      ["k:b", 1],
      ["s:c", 1],
    ],
  ],
  [
    new Map([["k", { j: "v", n: 2 }]]),
    [
      ["k:j:v", 1],
      ["k:n", 2],
    ],
  ],
  [
    { "a\tb\n": 2, "\0": "0", "": 1 },
    [
      ["a\tb\n", 2],
      ["\0:0", 1],
      ["", 1],
    ],
  ],
  [JSON.parse('{"__proto__": "x"}'), [["__proto__:x", 1]]],
  [[], []],
])("%j has python-crfsuite's names, in a corpus and in tagging", (item, expected) => {
  const packed = attributeCorpus([[item]], [["a"]]);
  expect(pairsIn(packed)).toEqual(expected);
  const rows = expected.map(([name], index) => [name, { 0: index + 1 }]);
  const tagger = handBuilt(["a", "b"], rows, [], { input: "attributes", templates: [] });
  const odds = tagger.logProbability([item], ["a"]) - tagger.logProbability([item], ["b"]);
  expect(odds).toBeCloseTo(
    expected.reduce((sum, [, value], index) => sum + value * (index + 1), 0),
    4,
  );
});

// python-crfsuite 0.9.12 on the same objects, with possible_transitions and with negative features kept.
test.each([
  [{ c2: 0.5 }, 217.407697, 0.926397],
  [{ c1: 0.2, c2: 0.1 }, 189.022563, 0.966921],
])("%j reaches python-crfsuite's minimum", async (options, minimum, probability) => {
  const tagger = await load((await fitHere(corpus, { ...options, tolerance: 1e-6 })).save());
  expect(tagger.contents.training.weights).toBe(834);
  expect(tagger.contents.training.objective / minimum).toBeCloseTo(1, 4);
  expect(Math.exp(tagger.logProbability(items[0], tags[0]))).toBeCloseTo(probability, 2);
  const predicted = tagger.tagAll(items).flat();
  expect(Array.from(tagger.decode(corpus), (label) => tagger.labels[label])).toEqual(predicted);
  const right = tags.flat().filter((tag, token) => tag === predicted[token]).length;
  expect(evaluate(tagger, corpus).accuracy).toBe(right / predicted.length);
});

test("the default stop is within 0.1% of the minimum when a value repeats what the word says", async () => {
  const many = madeUpSentences(3, 2500);
  const itemOf = ([word]) => ({ bias: 1, word, ending: word.at(-1), size: (word.charCodeAt(1) % 5) / 2 });
  const input = attributeCorpus(
    many.map((rows) => rows.map(itemOf)),
    tagsOf(many),
  );
  const reach = async (tolerance) => (await fitHere(input, { c2: 1, tolerance })).contents.training.objective;
  expect((await reach(undefined)) / (await reach(1e-7))).toBeLessThan(1.001);
});

describe.each(["lbfgs", "sgd", "perceptron"])("%s", (algorithm) => {
  test.each([1e4, -1e9, 1e20, 1e30])(
    "learns from values as large as %d, beside ordinary ones",
    async (size) => {
      const itemOf = (tag, at) => ({
        huge: (tag < "D" ? size : -size) / (1 + (at % 3)),
        third: `${tag.charCodeAt(0) % 3}`,
      });
      const shuffled = tags.map((row) => row.map((tag, at) => "ABCDEF"[(tag.charCodeAt(0) * (at + 1)) % 6]));
      const huge = shuffled.map((row) => row.map(itemOf));
      const tagger = await fitHere(attributeCorpus(huge, shuffled), { algorithm });
      expect(tagger.tagAll(huge)).toEqual(shuffled);
      for (const row of tagger.marginals(huge[0]))
        expect(Object.values(row).reduce((sum, share) => sum + share)).toBeCloseTo(1, 4);
    },
  );
});

test("train also takes rows of attributes and a tag", async () => {
  const rows = items.map((tokens, sentence) => tokens.map((item, token) => [item, tags[sentence][token]]));
  expect((await train([[], ...rows], { maxPasses: 5 })).save()).toEqual(
    (await fitHere(corpus, { maxPasses: 5 })).save(),
  );
});

test("faults are refused with their position", async () => {
  const tagger = await fitHere(corpus, { maxPasses: 5 });
  for (const [item, message] of [
    [{ a: { b: Number.NaN } }, 'the attribute "a:b" is NaN'],
    [{ a: -Infinity }, 'the attribute "a" is -Infinity'],
    [{ a: null }, 'the attribute "a" has null'],
    [{ a: ["x", 1] }, 'the attribute "a" has 1'],
    ["word", 'the token has "word"'],
  ]) {
    const input = [[["x"]], [], [["x"], item]];
    expect(() => tagger.tagAll(input)).toThrow(`sentence 3, token 2: ${message}`);
    expect(() => attributeCorpus(input, [["A"], [], ["A", "A"]])).toThrow(`sentence 3, token 2: ${message}`);
  }
  expect(() => attributeCorpus([[["x"]]], [[]])).toThrow(InputError);
  expect(() => evaluate(tagger, sentences)).toThrow(/takes tokens as attributes/);
  expect(() => tagger.tagText("Some words.")).toThrow(/takes tokens as attributes/);
  const ofWords = await fitHere(sentences, { tagger: "crf", maxPasses: 5 });
  expect(() => evaluate(ofWords, corpus)).toThrow(/takes words/);
  await expect(train(corpus, { tagger: "hmm" })).rejects.toThrow(/hmm needs words/);
  await expect(train(corpus, { template: "B" })).rejects.toThrow(/templates are for words/);
});

describe("CRFsuite's data files", () => {
  const read = (text) => parseCorpus(text, { format: "crfsuite" });

  test.each([
    [
      "w=a b\t\tc\r",
      [
        ["w=a b", 1],
        ["c", 1],
      ],
    ],
    [
      "a:2.5\tb:\tc:x\td:-1e2y",
      [
        ["a", 2.5],
        ["b", 1],
        ["c", 0],
        ["d", -100],
      ],
    ],
    [
      "a\\:b:2\tc\\\\:3\td\\e\tf\\",
      [
        ["a:b", 2],
        ["c\\", 3],
        ["d\\e", 1],
        ["f\\", 1],
      ],
    ],
    [
      "w=12:30:5",
      [
        ["w=12", 30],
        ["", 5],
      ],
    ],
  ])("%j is read as CRFsuite reads it", (fields, expected) => {
    expect(pairsIn(read(`TAG\t${fields}\n`))).toEqual(expected);
  });

  test("tags, sentence ends and faults", () => {
    const { labelNames, sentenceStarts } = read("\ufeff\\:\ta\n@\nB\tb\n\n\n@weight:1\nB\tc");
    expect([labelNames, [...sentenceStarts]]).toEqual([
      [":", "@", "B"],
      [0, 3, 4],
    ]);
    expect(() => read("A\ta\nA\ta:nan\n")).toThrow('line 2: the attribute "a" is NaN');
    expect(() => read("@weight:2\nA\ta\n")).toThrow("line 1: sentences cannot be weighted");
    expect(() => read("A a=1 b=2\n")).toThrow("line 1: this line has no tab");
  });

  test("columns of words with features are not taken for them", () => {
    expect(parseCorpus("I\tCase=Nom\tPerson=1\tPRON\nI\tCase=Nom\tPerson=1\tPRON\n").labelNames).toEqual([
      "PRON",
    ]);
    expect(parseCorpus("I\tCase=Nom\n").labelNames).toEqual(["Case=Nom"]);
  });

  test("train, eval and tag recognise them, and agree with the library", async () => {
    const write = (rows) => {
      let token = 0;
      const fields = () =>
        pairsIn(corpus, token++).map(([name, value]) => `\t${name.replaceAll(":", "\\:")}:${value}`);
      return rows.map((row) => `${row.map((tag) => `${tag}${fields().join("")}\n`).join("")}\n`).join("");
    };
    const text = write(tags);
    const data = file("train.txt", text);
    expect(tagloom(["train", data, "-o", file("model")]).stderr).toBe(`tagloom: ${data}: read as crfsuite\n`);
    const tagger = await train(corpus);
    const { accuracy } = JSON.parse(tagloom(["eval", data, "-m", file("model"), "--json"]).stdout);
    expect(accuracy).toBe(evaluate(tagger, corpus).accuracy);
    const { stdout } = tagloom(["tag", "-m", file("model")], { input: text.replace(/^\w+/gm, "?") });
    expect(stdout).toBe(write(tagger.tagAll(items)));
  });
});

test("tokens whose fields differ in order, kind and number are scored as their packed forms are", () => {
  const names = ["a", "a:", "a:b", "a:a", "b", "b:a", "b:a:b", "é:😀"];
  const rows = names.map((name, index) => [name, { [index % 2]: 1 + index / 4 }]);
  const tagger = handBuilt(["x", "y"], rows, [], { input: "attributes", templates: [] });
  const field = fc.tuple(
    fc.constantFrom("a", "b", "b:a", "é"),
    fc.constantFrom("", "a", "b", "😀", 2, false),
  );
  const item = fc.oneof(fc.array(field).map(Object.fromEntries), fc.array(fc.constantFrom(...names)));
  fc.assert(
    fc.property(fc.array(item, { minLength: 1 }), (tokens) => {
      const packed = attributeCorpus([tokens], [tokens.map(() => "x")]);
      const expected = tokens.map((_, token) =>
        pairsIn(packed, token).reduce((odds, [name, value]) => {
          const index = names.indexOf(name);
          return index < 0 ? odds : odds + value * (index % 2 ? -1 : 1) * (1 + index / 4);
        }, 0),
      );
      for (const [token, { x }] of tagger.marginals(tokens).entries())
        expect(x).toBeCloseTo(1 / (1 + Math.exp(-expected[token])), 4);
    }),
    { seed: 1 },
  );
});

test("tag --marginals gives a file of attributes its tags and their probabilities", () => {
  const tagger = handBuilt(["x", "y"], [["a", { 0: Math.log(3) }]], [], {
    input: "attributes",
    templates: [],
  });
  const [model, input] = [file("odds.tagloom", tagger.save()), file("odds.txt", "x\ta\nx\ta:-2\n")];
  expect(tagloom(["tag", "--marginals", "-m", model, input]).stdout).toBe("x\t0.750000\ny\t0.900000\n\n");
});
