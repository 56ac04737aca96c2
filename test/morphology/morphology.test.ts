import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  Analyzer,
  formatLanguage,
  InputError,
  loadLanguage,
  parseLanguage,
  UsageError,
} from "../../src/index.ts";
import { morphologyFunctions } from "../../src/morphology/features.ts";

const trp = await loadLanguage("trp");
const analyzer = new Analyzer(trp.morphology);
const partsOf = ({ morphemes }) => morphemes.map(({ entry, text }) => entry?.form ?? text).join("+");

describe("the seven kinds of word in section 2 of the Kokborok paper", () => {
  test.each([
    ["Naithok", "naithok", "root"],
    ["Bupha", "bu+pha", "affixed"],
    ["Brajano", "Braja+no", "affixed"],
    ["Bukumuini", "bu+kumui+ni", "affixed"],
    ["Mathanglainai", "ma+thang+lai+nai", "affixed"],
    // The paper spells the root "Khwn" alone, and "Khwm" in the compound.
    ["Khwmlwng", "khwn+lwng", "compound"],
    // The paper spells the root "Hui" in its analysis, and "Hu" in the word. Both spellings are analysed.
    ["Hujakhujakwi", "hui+jak+hui+jak+wi", "reduplication"],
    ["Huijakhuijakwi", "hui+jak+hui+jak+wi", "reduplication"],
  ])("%s is %s", (word, parts, kind) => {
    expect(analyzer.analyze(word).map((analysis) => [partsOf(analysis), analysis.kind])).toEqual([
      [parts, kind],
    ]);
  });
});

test("inflected forms are built, not listed", () => {
  const built =
    "khaina phaina ani chao khaio chakha phaikha chawi khaiwi tongo tongmani chanai khainai charairok saboni sek-sek";
  for (const word of built.split(" ")) {
    expect(analyzer.lookUp(word)).toEqual([]);
    expect(analyzer.analyze(word)).toHaveLength(1);
  }
});

test("features come from every affix", () => {
  expect(analyzer.analyze("charairokni")[0].features).toEqual({ number: "plural", case: "genitive" });
});

test("bound roots, variants and affixes do not stand alone, and an affix checks its stem", () => {
  for (const word of ["tong", "hu", "kha", "chwlakha", "chakhakha", ""])
    expect(analyzer.analyze(word)).toEqual([]);
});

const TAGS = ["A", "B"];
const forms = fc.string({ unit: fc.constantFrom("a", "b"), minLength: 1, maxLength: 2 });
const affixes = fc.array(
  fc.record(
    { form: forms, takes: fc.subarray(TAGS, { minLength: 1 }), gives: fc.constantFrom(...TAGS) },
    { requiredKeys: ["form"] },
  ),
  { maxLength: 3 },
);

test("it finds exactly the words that its dictionaries generate", () => {
  const LENGTH = 4;
  const roots = fc.array(fc.record({ form: forms, tag: fc.constantFrom(...TAGS) }), { maxLength: 3 });
  const attach = (words, list, join) =>
    words.flatMap(([parts, tag]) => {
      if (parts.join("").length > LENGTH) return [];
      const longer = list
        .filter(({ takes }) => !takes || takes.includes(tag))
        .map(({ form, gives }) => [join(parts, form), gives ?? tag]);
      return [[parts, tag], ...attach(longer, list, join)];
    });
  const words = fc.string({ unit: fc.constantFrom("a", "b"), minLength: 1, maxLength: LENGTH });
  fc.assert(
    fc.property(roots, affixes, affixes, words, (roots, prefixes, suffixes, word) => {
      const stems = attach(
        roots.map(({ form, tag }) => [[form], tag]),
        prefixes,
        (parts, form) => [form, ...parts],
      );
      const expected = attach(stems, suffixes, (parts, form) => [...parts, form])
        .filter(([parts]) => parts.join("") === word)
        .map(([parts, tag]) => `${parts.join("+")} ${tag}`);
      const found = new Analyzer({ unknown: "A", roots, prefixes, suffixes, context: [] })
        .analyze(word)
        .filter(({ kind }) => kind === "root" || kind === "affixed");
      expect(found.map((analysis) => `${partsOf(analysis)} ${analysis.tag}`).sort()).toEqual(expected.sort());
    }),
    { seed: 4, numRuns: 500 },
  );
});

test("a dictionary with exponentially many analyses still finishes", () => {
  const list = ["a", "aa", "aaa"].map((form) => ({ form }));
  const roots = list.map(({ form }) => ({ form, tag: "A" }));
  const greedy = new Analyzer({ unknown: "A", roots, prefixes: list, suffixes: list, context: [] });
  expect(greedy.tagsOf("a".repeat(60))).toEqual(["A"]);
  expect(greedy.tagsOf(`${"a".repeat(60)}b`)).toEqual([]);
  expect(greedy.analyze("a".repeat(1e6))).toEqual([]);
});

test("two spellings of a letter, and joiners, are one word", async () => {
  const pack = await parseLanguage(
    "code: x\nname: X\ntagset: { tag: N }\nmorphology: { unknown: N, roots: { form: ल\u095cका, tag: N } }",
  );
  for (const word of ["ल\u095cका", "ल\u0921\u093cका", "ल\u095c\u200dका"])
    expect(new Analyzer(pack.morphology).tagsOf(word)).toEqual(["N"]);
});

test("template functions read the best analysis, but not an induced word's own entry", () => {
  const read = (morphology, word) =>
    morphologyFunctions(morphology)
      .map(([name, apply]) => `${name}=${apply(word)}`)
      .join(" ");
  expect(read(trp.morphology, "mathanglainai")).toBe(
    "root=thang rootTag=VB prefixes=ma suffixes=lai+nai changesTag=1 morphTag=VBF",
  );
  expect(read(trp.morphology, "cha")).toContain("morphTag=VB");
  expect(read({ ...trp.morphology, induced: true }, "cha")).toContain("morphTag=-");
});

describe("language packs", () => {
  test.each([
    ["kha", 33],
    ["trp", 26],
    ["hi", 17],
    ["gu", 28],
    ["bn", 41],
    ["en", 17],
  ])("%s has %d described tags, and is the same when written and read", async (code, count) => {
    const pack = await loadLanguage(code);
    expect(pack.tagset.filter(({ description }) => description)).toHaveLength(count);
    expect(await parseLanguage(await formatLanguage(pack))).toEqual(pack);
    expect(await loadLanguage(pack)).toEqual(pack);
  });

  test("Bangla's coarse level has 14 tags", async () => {
    expect(new Set((await loadLanguage("bn")).tagset.map(({ coarse }) => coarse)).size).toBe(14);
  });

  const HEAD = "code: x\nname: X\ntagset:\n  - { tag: N }\n";
  const ROOTS = `${HEAD}morphology:\n  unknown: N\n  roots:\n    - { form: [a, b, c], tag: N }\n`;

  test.each([
    ["", /^x\.yaml:1: a language pack must be written as/],
    ["code: x\rname: X\rtag: N\r", /^x\.yaml:3: tag is not a field here/],
    ["code: x\nname:\u00a0X\ntagset: []\n", /^x\.yaml:2: .*no-break space/],
    ["code: x\n", /^x\.yaml:1: name is missing/],
    [`${HEAD}  - { tag: N }\n`, /^x\.yaml:5: the tag "N" is in the tagset twice/],
    [`${HEAD}tokeniser: {}\n`, /^x\.yaml:5: tokeniser is not a field here; the fields are .*tokenizer/],
    [`${HEAD}name: Y\n`, /^x\.yaml:5: this is not valid YAML/],
    [
      `${HEAD}patterns:\n  - { pattern: "(", tag: N }\n`,
      /^x\.yaml:6: pattern is not a JavaScript regular expression/,
    ],
    [`${HEAD}tokenizer:\n  abbreviations: [Dr]\n`, /^x\.yaml:6: .*"Dr".* must end with its full stop/],
    [`${ROOTS}    - { form: d, tag: V }\n`, /^x\.yaml:9: the tag "V" is not in the tagset/],
    [`${ROOTS}    - { form: d }\n`, /^x\.yaml:9: tag is missing/],
    [`${ROOTS}    - { form: d, tag: N, weight: "0,5" }\n`, /^x\.yaml:9: weight must be a number/],
    [`${ROOTS}    - { form: d, tag: *D }\n`, /^x\.yaml:9: put quotes around "\*D"/],
    [`${ROOTS}    - { form: !d e, tag: N }\n`, /^x\.yaml:9: this is not valid YAML/],
    [`${ROOTS}\t- { form: d, tag: N }\n`, /^x\.yaml:9: .*indent with spaces/],
  ])("a faulty pack is refused with its line: %#", async (text, message) => {
    const error = await parseLanguage(text, "x.yaml").catch((error) => error);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });

  test("words that mean something to YAML or JavaScript are words, in a file with a BOM and CRLF", async () => {
    const words = ["no", "null", "true", "007", "1e3", "~", "__proto__", "constructor"];
    const text = `\ufeff${ROOTS}    - { form: [${words.join(", ")}], tag: N }\n`.replaceAll("\n", "\r\n");
    const { morphology } = await parseLanguage(text);
    expect(morphology.roots.slice(3).map(({ form }) => form)).toEqual(words);
    expect(words.map((word) => new Analyzer(morphology).tagsOf(word))).toEqual(words.map(() => ["N"]));
  });

  test("an unknown code names the shipped ones", async () => {
    await expect(loadLanguage("xx")).rejects.toThrow(UsageError);
    await expect(loadLanguage("xx")).rejects.toThrow(/bn, en, gu, hi, kha, trp/);
  });
});
