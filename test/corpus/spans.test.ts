import fc from "fast-check";
import { findEntities, findPhrases, load } from "tagloom";
import { describe, expect, test } from "vitest";
import { phraseFinder } from "../../src/corpus/tag-pattern.ts";
import { UsageError } from "../../src/errors.ts";
import { trainHere } from "../support/fit-here.ts";
import { sentencesOf } from "../support/toy-language.ts";

const modelOf = (line) => trainHere(sentencesOf(line), { tagger: "baseline" });
const english = await load("en");

describe("entities", () => {
  test.each([
    ["BIO", "to/O New/B-LOC Delhi/I-LOC Agra/B-LOC Asha/B-PER"],
    ["IOB1", "to/O New/I-LOC Delhi/I-LOC Agra/B-LOC Asha/I-PER"],
    ["IOBES", "to/O New/B-LOC Delhi/E-LOC Agra/S-LOC Asha/S-PER"],
    ["BILOU", "to/O New/B_LOC Delhi/L_LOC Agra/U_LOC Asha/U_PER"],
  ])("are read from %s tags, with the text's own spacing", async (_, line) => {
    expect(findEntities(await modelOf(line), "to New\n Delhi Agra Asha")).toEqual([
      { text: "New\n Delhi", label: "LOC", start: 3, end: 13 },
      { text: "Agra", label: "LOC", start: 14, end: 18 },
      { text: "Asha", label: "PER", start: 19, end: 23 },
    ]);
  });

  test("end with their sentence", async () => {
    const spans = findEntities(await modelOf("to/O New/B-LOC Delhi/I-LOC"), "New\n\nDelhi");
    expect(spans.map(({ text }) => text)).toEqual(["New", "Delhi"]);
  });

  test("are refused for parts of speech, with the way to get phrases", () => {
    expect(() => findEntities(english, "Delhi")).toThrow(/B-PER.*findPhrases/);
  });
});

describe("patterns", () => {
  const TAGS = ["A", "B", "C"];
  const { pattern } = fc.letrec((tie) => ({
    pattern: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...TAGS, "<[AB]>", "<.>"),
      fc.tuple(tie("pattern"), fc.constantFrom(" ", "|"), tie("pattern")).map((parts) => parts.join("")),
      fc
        .tuple(tie("pattern"), fc.constantFrom("", "*", "+", "?", "{2}", "{2,}", "{0,2}"))
        .map(([inner, count]) => `(${inner})${count}`),
    ),
  }));

  test("match what JavaScript's expressions do when every stretch is tried, leftmost and longest first", () => {
    fc.assert(
      fc.property(pattern, fc.array(fc.constantFrom(...TAGS), { maxLength: 9 }), (source, tags) => {
        const whole = new RegExp(`^(${source.replace(/[ <>]/g, "")})$`);
        const expected = [];
        for (let first = 0; first < tags.length; first++) {
          const last = tags.findLastIndex(
            (_, at) => at >= first && whole.test(tags.slice(first, at + 1).join("")),
          );
          if (last < 0) continue;
          expected.push({ label: "PHRASE", first, end: last + 1 });
          first = last;
        }
        expect(phraseFinder(source, TAGS)(tags)).toEqual(expected);
      }),
      { seed: 15, numRuns: 1500 },
    );
  });

  test.each([
    ["(A+)+ B", 0],
    ["A* B | A", 50_000],
  ])("%s reads each tag once", (source, count) => {
    let reads = 0;
    const get = (tags, key) => {
      reads += Number(key !== "length");
      return tags[key];
    };
    expect(phraseFinder(source, TAGS)(new Proxy(Array(50_000).fill("A"), { get }))).toHaveLength(count);
    expect(reads).toBe(50_000);
  });

  test("name tags that hold marks", () => {
    const tags = ["PRP$", ":", "(", "A|B", "-LRB-"];
    expect(phraseFinder(String.raw`X: PRP$ : <\(> <A\|B> -LRB-`, tags)(tags)).toEqual([
      { label: "X", first: 0, end: 5 },
    ]);
  });

  test.each([
    ["", /its end where a tag belongs/],
    ["A |", /its end where a tag belongs/],
    ["A**", /"\*" where a tag belongs/],
    ["(A", /never closed/],
    ["A)", /closes nothing/],
    ["A{3,2}", /the count \{3,2\}/],
    ["A{x}", /the count \{x\}/],
    ["A D", /D, which is no tag of this model; choose from A B C/],
    ["<D.*>", /no tag of this model/],
    ["<[>", /no regular expression/],
  ])("%j is refused", (source, message) => {
    expect(() => phraseFinder(source, TAGS)).toThrow(message);
    expect(() => phraseFinder(source, TAGS)).toThrow(UsageError);
  });

  test("give labelled phrases in order", () => {
    const spans = findPhrases(english, "The old dog chased a cat.", ["NP: DET? ADJ* NOUN+", "V: VERB"]);
    expect(spans.map(({ label, text }) => `${label} ${text}`)).toEqual([
      "NP The old dog",
      "V chased",
      "NP a cat",
    ]);
  });
});

test("every span's offsets slice to its text, and the spans hold the tokens that their tags call for", async () => {
  const tagger = await modelOf("to/O New/B-LOC Delhi/I-LOC 😀/B-FACE ./O दिल्ली/I-LOC");
  const parts = fc.constantFrom(
    "to",
    "New",
    "Delhi",
    "😀",
    "𝒜",
    "दिल्ली",
    "e\u0301",
    ".",
    " ",
    " ",
    "\r\n",
    "\n\n",
  );
  const unspaced = (pieces) => pieces.map(({ text }) => text.replace(/\s/g, "")).join("");
  fc.assert(
    fc.property(fc.array(parts, { maxLength: 40 }), (pieces) => {
      const text = pieces.join("");
      const marked = tagger.tagText(text).flatMap((tokens) => tokens.filter(({ tag }) => tag !== "O"));
      for (const spans of [findEntities(tagger, text), findPhrases(tagger, text, "<[BI]-.*>+")]) {
        for (const span of spans) expect(text.slice(span.start, span.end)).toBe(span.text);
        expect(unspaced(spans)).toBe(unspaced(marked));
      }
    }),
    { seed: 15 },
  );
});
