import { describe, expect, test } from "vitest";
import { load } from "../../src/load.ts";
import { parseLanguage } from "../../src/morphology/language.ts";
import { TRAINERS } from "../../src/taggers/fitting/trainers.ts";
import { spelledBy } from "../support/engine.ts";
import { fitHere } from "../support/fit-here.ts";
import { sentencesOf } from "../support/toy-language.ts";

const rows = (text) => sentencesOf(...text.split("; "));
const CORPUS = Array(6)
  .fill(
    rows(
      `"/Q dogs/N don't/A bark/V "/Q ./S; 12/M cats/N ,/C 3/M dogs/N run/V ./S; $/Y 3/M -/D cats/N run/V ./S`,
    ),
  )
  .flat();
const packWith = (...lines) =>
  parseLanguage(["code: x", "name: X", "tagset: [N, V, M, Y]", ...lines].join("\n"));

test.each([...TRAINERS.keys()])(
  "%s tags variant spellings and unseen marks as those it saw",
  async (name) => {
    const tagger = await load((await fitHere(CORPUS, { tagger: name })).save());
    const tags = (text) => tagger.tag(text.split(" "));
    expect(tags("« ｄｏｇｓ don’t bark ” ।")).toEqual(["Q", "N", "A", "V", "Q", "S"]);
    expect(tags("१२ cats ، ৩ dogs run !")).toEqual(["M", "N", "C", "M", "N", "V", "S"]);
    expect(tags("₹ ３ — cats run 。")).toEqual(["Y", "M", "D", "N", "V", "S"]);
  },
);

test("a corpus that writes quotes and dashes as digraphs has them stand for the typographic ones", async () => {
  const penn = rows("``/O dogs/N --/D '/P bark/V ''/C; ``/O cats/N --/D -/H run/V ''/C");
  const tagger = await load((await fitHere(penn, { tagger: "hmm" })).save());
  expect(tagger.tag("“ dogs — ’ bark ”".split(" "))).toEqual(["O", "N", "D", "P", "V", "C"]);
  expect(tagger.tag("« cats – - run »".split(" "))).toEqual(["O", "N", "D", "H", "V", "C"]);
});

test("a word of 300,000 combining marks is trained on and tagged", async () => {
  const word = `x${"\u0301\u0323".repeat(150_000)}`;
  const tagger = await fitHere([...CORPUS, ...Array(3).fill([[word, "L"]])], {});
  expect(tagger.tagText(word)[0].map(({ tag }) => tag)).toEqual(["L"]);
}, 30_000);

describe("a mark is not unseen if it is named by", () => {
  test("a lexicon, whose entry then says nothing of other marks", async () => {
    const tagger = (await fitHere(CORPUS, { tagger: "hmm" })).withLexicon(new Map([[";", ["D"]]]).entries());
    expect(tagger.tag(["cats", ";", "cats", ",", "3"])).toEqual(["N", "D", "N", "C", "M"]);
  });

  test("another column", async () => {
    const tagger = await fitHere(rows("a/x+/A ,/x/B; a/x|/B ,/x/B"), { template: "U:%x[0,1]" });
    expect(tagger.tagAll([[["a", "x+"]], [["a", "x|"]]])).toEqual([["A"], ["B"]]);
  });

  test("a pack", async () => {
    const language = await packWith("morphology: { unknown: N, roots: [{ form: §, tag: Y }] }");
    const tagger = await fitHere(CORPUS, { tagger: "hmm", language });
    expect(tagger.tag(["cats", "§", "3"])[1]).toBe("Y");
    expect(spelledBy(tagger, "§¶")).toBe('§"');
  });

  test("a pattern", async () => {
    const tagger = await fitHere(CORPUS, { tagger: "ngram", patterns: "[०-९]+% Y" });
    expect(tagger.tag(["४५%", "45％"])).toEqual(["Y", "Y"]);
  });

  test("either corpus of a model that is carried on", async () => {
    const first = await fitHere(CORPUS, { tagger: "crf" });
    const tagger = await fitHere(rows("cats/N §/Y dogs/N"), { from: first.contents });
    expect(spelledBy(tagger, "$§€")).toBe("$§$");
  });
});

test.each(["standard", "none"])(
  "a pack's words match text that is written like them under %s",
  async (normalization) => {
    const language = await packWith(
      `patterns: [{ pattern: "[०-९]", tag: M }]`,
      "morphology: { unknown: N, roots: [{ form: a’b, tag: V }] }",
    );
    const tagger = await fitHere([], { tagger: "rules", language, normalization });
    expect(tagger.tag(["a’b", "४", "c"])).toEqual(["V", "M", "N"]);
  },
);

test("a pack's older spelling of a chillu matches both spellings", async () => {
  const language = await packWith("morphology: { unknown: N, roots: [{ form: അവന\u0d4d\u200d, tag: V }] }");
  const tagger = await fitHere([], { tagger: "rules", language });
  expect(tagger.tag(["അവൻ", "അവന\u0d4d\u200d", "അവന\u0d4d"])).toEqual(["V", "V", "N"]);
});

test("carrying on from a format 1 model keeps its normalisation", async () => {
  const { contents } = await load("test/fixtures/models/1/crf.tagloom");
  expect(spelledBy(await fitHere(CORPUS, { from: contents }), "१’e\u0301")).toBe("१’é");
});
