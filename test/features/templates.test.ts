import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { toCorpus } from "../../src/corpus/builder.ts";
import { InputError } from "../../src/errors.ts";
import { FeatureSet } from "../../src/features/feature-set.ts";
import { indexFeatures } from "../../src/features/indexer.ts";
import { spellNames } from "../../src/features/names.ts";
import { PAPER_PRESETS } from "../../src/features/paper-templates.ts";
import { prepareTemplates } from "../../src/features/prepare-templates.ts";
import { parseTemplates } from "../../src/features/templates.ts";
import { functionsWith } from "../../src/features/word-knowledge.ts";
import { loadLanguage } from "../../src/morphology/language.ts";

const parse = (source) => parseTemplates(source, 2, functionsWith());
const sentenceOf = (...words) => toCorpus([words.map((word) => [word, "X"])]);
const manual = readFileSync(new URL("../../docs/templates.md", import.meta.url), "utf8");

/** The distinct attributes that the templates give on a corpus. */
function attributesOf(source, corpus, language = undefined) {
  const { templates, functions } = prepareTemplates(source, corpus, language);
  const input = { sentenceStarts: corpus.sentenceStarts, groups: [corpus] };
  const index = indexFeatures(new FeatureSet(templates, [1], functions), input);
  const { listOfToken, starts, attributes, attributeCount } = index.lists;
  const names = spellNames(index.names(new Uint8Array(attributeCount).fill(1)));
  const found = [...listOfToken].flatMap((list) => [...attributes.subarray(starts[list], starts[list + 1])]);
  return [...new Set(found)].map((attribute) => names[attribute]);
}

describe("parsing", () => {
  test.each([
    ["X00:%x[0,0]", /start it with U or B/],
    ["U:%x", /is not a macro/],
    ["U:%x[0]", /is not a macro/],
    ["U:%x[0,0", /is not a macro/],
    ["U:%x[0,-1]", /is not a macro/],
    ["U:%x[a,0]", /is not a macro/],
    ["U:%stem[0,0]", /no function "stem"; choose from x, lower/],
    ["U:%constructor[0,0]", /no function "constructor"/],
    ["U:%lower.[0,0]", /no function ""/],
    ["U:%x[9,0]", /looks too far/],
    ["U:%x[-9,0]", /looks too far/],
    ["U:%suffix[0,0]", /needs a length/],
    ["U:%suffix[0,0,0]", /needs a length/],
    ["U:%lower[0,0,2]", /takes only two numbers/],
    ["U:%x[0,2]", /reads column 2, but the corpus has columns 0 to 1/],
  ])("%s is refused with its line", (text, reason) => {
    const attempt = () => parse(`# words\n\nU0:%x[0,0]\n${text}\nB`);
    expect(attempt).toThrow(InputError);
    expect(attempt).toThrow(reason);
    expect(attempt).toThrow(/^template:4: /);
  });

  test.each(["", "\n \n", "# nothing"])("%j has no templates", (source) => {
    expect(() => parse(source)).toThrow(/there are no templates/);
  });

  test.each([
    "\ufeffU0:%x[-1,0]\r\nB\r\n",
    "U0:%x[-1,0]\rB",
    "  U0:%x[-1,0]\t\nB \n\n",
    "U0:%X[ -1 , 0 ]\nB",
  ])("%j reads as the clean file does", (source) => {
    const meaning = (text) => parse(text).map(({ text: _, ...template }) => template);
    expect(meaning(source)).toEqual(meaning("U0:%x[-1,0]\nB"));
  });
});

test("places outside the sentence have CRF++'s names, whatever the function", () => {
  const found = attributesOf("U:%lower.suffix[-2,0,1]/%x[1,0]", sentenceOf("ONE", "TWO", "SIX"));
  expect(found).toEqual(["U:_B-2/TWO", "U:_B-1/SIX", "U:e/_B+1"]);
});

test("the manual lists every function, and its examples are right", async () => {
  const examples = [...manual.matchAll(/^\| `(%(\w+)\[.*?\])` \|.*\| `(.*)` → `(.*)` \|$/gm)];
  expect(examples.map(([, , name]) => name.toLowerCase())).toEqual([...functionsWith().keys()]);
  const language = await loadLanguage("trp");
  for (const [, macro, , word, value] of examples)
    expect(attributesOf(`U${macro}`, sentenceOf(word), language)).toEqual([`U${value}`]);
});

test("a frequent word occurs more than 10 times, in any case", () => {
  const corpus = sentenceOf(...Array(10).fill("ten"), ...Array(10).fill("__proto__"), "__PROTO__");
  expect(attributesOf("U%x[0,0]=%frequent[0,0]", corpus)).toEqual(["Uten=0", "U__proto__=1", "U__PROTO__=1"]);
});

test("only the knowledge that templates use is kept", () => {
  const kept = (preset) =>
    Object.keys(prepareTemplates(PAPER_PRESETS[preset].template, sentenceOf("a")).knowledge);
  expect(Object.keys(PAPER_PRESETS).map(kept)).toEqual([[], [], ["frequent"], ["frequent", "morphology"]]);
});

test("the default templates use the analyser only if the pack has dictionaries", async () => {
  const corpus = sentenceOf("chakha");
  expect(attributesOf(undefined, corpus, await loadLanguage("trp"))).toContain("UmorphTag:VBD");
  expect(attributesOf(undefined, corpus, await loadLanguage("en"))).toEqual(attributesOf(undefined, corpus));
});

test("an induced dictionary does not give away a word's own tag", () => {
  const stems = ["walk", "jump", "play", "look", "kick", "pull", "push", "turn", "call", "open"];
  const regular = stems.flatMap((stem) => [
    [stem, "VERB"],
    [`${stem}ed`, "PAST"],
  ]);
  const corpus = toCorpus([[...regular, ["wick", "VERB"], ["wicked", "ODD"], ["zzz", "LONE"]]]);
  const found = attributesOf("U%x[0,0]=%morphTag[0,0]\nU%x[0,0]=%rootTag[0,0]", corpus);
  expect(found).toContain("Uwicked=PAST");
  expect(found.filter((name) => /ODD|LONE/.test(name))).toEqual([]);
});

test("the Hindi paper's preset gives the word, 7 prefixes, 4 suffixes and the length", () => {
  const values = attributesOf(PAPER_PRESETS.hindi.template, sentenceOf("भारत")).map(
    (name) => name.split(":")[1],
  );
  expect(values).toEqual(["भारत", "भ", "भा", "भार", "भारत", "", "", "", "त", "रत", "ारत", "भारत", "4"]);
});
