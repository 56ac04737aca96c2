/** Packs, patterns and dictionaries as people type them. */
import { expect, test } from "vitest";
import { toCorpus } from "../../src/corpus/builder.ts";
import { formatLanguage, parseLanguage } from "../../src/morphology/language.ts";
import { normalizePattern } from "../../src/morphology/normalize-pattern.ts";
import { compilePattern } from "../../src/morphology/pack.ts";
import { normalize } from "../../src/text/normalize.ts";
import { fitHere } from "../support/fit-here.ts";

const packWith = (...lines) => parseLanguage(["code: x", "name: X", "tagset: N, V", ...lines].join("\n"));
const RRA = "\u095c";

test.each([
  [`${RRA}$`, [RRA, "\u0921\u093c"], ["\u0921"]],
  [`a${RRA}?b`, ["ab", `a${RRA}b`], ["a\u0921b"]],
  [`[x${RRA}]$`, ["x", RRA], ["\u0921", "\u093c"]],
  [`[^x${RRA}]`, ["y", "\u0921"], ["x", RRA]],
  ["[\u0958-\u095fa-c]$", ["b"], ["d"]],
  ["i\u0308a|[e\u0301]$", ["ïa", "é"], ["ia", "e"]],
  ["[०-९]+$", ["१२", "12"], ["क"]],
  ["[^\\u0966-\\u096f]", ["क"], ["१"]],
  ["[“”…]$|n’t|\\u2014", ["“", '"', "…", "n’t", "—"], ["abc", "."]],
  ["（a）|[？^]$", ["（a）", "？", "^"], ["a"]],
  ["[\\u0080-\\uffff]", ["é"], ["e"]],
  [".*ന\u0d4d\u200d$", ["അവൻ", "അവന\u0d4d\u200d"], ["അവന\u0d4d"]],
  ["a\u200d?b", ["a\u200db", "ab"], ["b"]],
  ["\\[\\p{Lu}[\\]]", ["[A]"], ["[a]"]],
])("the pattern %s matches words in any spelling", (pattern, matching, others) => {
  const spelled = normalizePattern(pattern);
  const matches = (word) => compilePattern(spelled).test(normalize(word));
  expect([...matching, ...others].filter(matches)).toEqual(matching);
  expect(normalizePattern(spelled)).toBe(spelled);
});

test("patterns are respelled in packs and in pattern files", async () => {
  const language = await packWith(`patterns: [{ pattern: ${RRA}, tag: V }, { pattern: ., tag: N }]`);
  expect((await fitHere([], { tagger: "rules", language })).tag([RRA, "a"])).toEqual(["V", "N"]);
  const corpus = ["aN", "bN", "cV"].map((pair) => [[...pair]]);
  const ngram = await fitHere(corpus, { tagger: "ngram", patterns: `[${RRA}] V` });
  expect(ngram.tag([RRA, "\u0921"])).toEqual(["V", "N"]);
});

test("a pack's pseudo-words match in any case", async () => {
  const language = await packWith("pseudoWords: [{ name: J, prefix: Jing, except: Jingle }]");
  const corpus = ["jinga N", "b V", "c V"].map((row) => [row.split(" ")]);
  const tagger = await fitHere(corpus, { tagger: "baseline", rareCount: 1, language });
  expect(tagger.tag(["Jingb", "jingb", "jingle"])).toEqual(["N", "N", "V"]);
});

test("lists need no brackets, and quotes keep a comma", async () => {
  const pack = await packWith(
    "tokenizer:\n  units: kg, pm",
    "morphology:\n  unknown: N\n  roots:",
    "    - form: a, b\n      tag: N\n      gloss: one, two\n      features:\n        form: long, bare",
    '    - { form: "c, d", tag: V }',
  );
  expect(pack.tagset.map(({ tag }) => tag)).toEqual(["N", "V"]);
  expect(pack.tokenizer.units).toEqual(["kg", "pm"]);
  expect(pack.morphology.roots.map(({ form }) => form)).toEqual(["a", "b", "c, d"]);
  expect(pack.morphology.roots[0]).toMatchObject({ gloss: "one, two", features: { form: "long, bare" } });
  expect(await parseLanguage(await formatLanguage(pack))).toEqual(pack);
});

test("a section that is commented out is absent", async () => {
  expect(await packWith("source:", "tokenizer:", "#  units: kg", "morphology:")).toEqual(await packWith());
});

test.each(["N V", "N,V", "N, V"])("a dictionary's entry may list its tags as %s", async (tags) => {
  const rows = Object.entries({ run: tags, dog: "N", and: "J,-", ",": "," });
  const { labels } = await fitHere([], { tagger: "hmm", dictionary: toCorpus([rows]) });
  expect(labels).toEqual(["N", "V", "J,-", ","]);
});

test.each([
  [{ tagger: "hmm", maxPasses: 3 }, /option raw/],
  [{ tagger: "ngram:trigram", patterns: "a X" }, /ignore the option patterns.*among the links/],
  [{ tagger: "brill", minAccuracy: 95 }, /minAccuracy must be 1 or less/],
])("%o would do nothing, and is refused", async (options, message) => {
  await expect(fitHere([[["a", "X"]]], options)).rejects.toThrow(message);
});
