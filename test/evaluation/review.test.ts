import { readFileSync } from "node:fs";
import fc from "fast-check";
import { leastCertain, load } from "tagloom";
import { describe, expect, test } from "vitest";
import { inVariedOrder } from "../../src/evaluation/review-order.ts";
import { scratchFolder, tagloom } from "../support/cli.ts";
import { read } from "../support/formats.ts";

const file = scratchFolder();

describe("the order of a review", () => {
  const PROSE = [
    "The weaver opened her shop early in the morning .",
    "They talked about the price of cotton .",
    "A small boat moved slowly across the water .",
    "He bought two cups of hot tea .",
    "Her friend met them at the gate .",
  ].map((line) => line.split(" "));

  test.each([
    ["digits", ["1", "2", "3", "4", "5", "16", "17", "18", "19", "20"]],
    ["Roman numerals", ["XI", "XII", "XIII", "XIV", "XV", "XVI", "XVII", "XVIII", "XIX", "XXI"]],
  ])("headings that differ in %s do not fill a batch", async (_, numbers) => {
    const headings = numbers.map((number) => ["CANTO", number, "cont"]);
    const reviewed = leastCertain(await load("en"), [...headings, ...PROSE]);
    const headingsAmong = (batch) => batch.slice(0, 5).filter(({ number }) => number <= 10).length;
    expect(headingsAmong(reviewed.toSorted((a, b) => a.confidence - b.confidence))).toBe(5);
    expect(headingsAmong(reviewed)).toBe(1);
    expect(reviewed).toHaveLength(15);
  });

  test("is that of a search through every sentence at every step", () => {
    const token = fc.record({
      text: fc.constantFrom(..."abcdefgh"),
      confidence: fc.integer({ min: 1, max: 8 }).map((eighths) => eighths / 8),
    });
    const sentence = fc
      .constantFrom(1, 2, 4)
      .chain((length) => fc.array(token, { minLength: length, maxLength: length }))
      .map((tokens) => ({
        tokens,
        confidence: tokens.reduce((sum, each) => sum + each.confidence, 0) / tokens.length,
      }));
    const keysOf = (tokens, at) => [tokens[at].text, `${tokens[at - 1]?.text}_${tokens[at + 1]?.text}`];
    fc.assert(
      fc.property(fc.array(sentence, { maxLength: 12 }), (sentences) => {
        const left = sentences.toSorted((a, b) => a.confidence - b.confidence);
        const expected = [];
        while (left.length > 0) {
          const shown = expected.flatMap(({ tokens }) => tokens.flatMap((_, at) => keysOf(tokens, at)));
          const worths = left.map(({ tokens }) =>
            tokens
              .filter((_, at) => !keysOf(tokens, at).some((key) => shown.includes(key)))
              .reduce((sum, each) => sum + (1 - each.confidence) / tokens.length, 0),
          );
          expected.push(...left.splice(worths.indexOf(Math.max(...worths)), 1));
        }
        expect(inVariedOrder(sentences)).toEqual(expected);
      }),
      { seed: 1 },
    );
  });
});

describe("review --to", () => {
  const input = 'Zebras gallop , " =SUM(A1) " .\nनदी flows .\n';
  const review = (...args) => tagloom(["review", "--format", "tokens", ...args], { input });

  test.each(["csv", "columns", "jsonl", "inline"])("%s has the words and tags of CoNLL-U", (format) => {
    const rows = (...args) => read(review("--threshold", "1", ...args).stdout);
    expect(rows("--to", format)).toEqual(rows());
  });

  test("a sheet marks doubts, runs no formula, and trains once a spreadsheet has saved it", async () => {
    review("--to", "csv", "--threshold", "1", "-o", file("batch.csv"));
    const sheet = readFileSync(file("batch.csv"), "utf8");
    expect(sheet).toMatch(/^\ufeffsentence,check,word,\w+\n/);
    expect(sheet).toMatch(/^1,CHECK=0\.\d\d\|Or=[A-Z]+,gallop,[A-Z]+$/m);
    expect(sheet).toContain(",'=SUM(A1),");
    const saved = sheet
      .replace(/,gallop,\w+/, ",gallop,MINE")
      .replace(/,(?!")|,(?="[,"])/g, ";")
      .replaceAll("\n", "\r\n");
    const corpus = file("corpus.tsv", "the\tDET\ndog\tNOUN\n");
    const { stderr } = tagloom(["train", corpus, file("saved.csv", saved), "-o", file("model")]);
    expect(stderr).toContain("words in column 3");
    expect((await load(file("model"))).tag(["Zebras", "gallop"])[1]).toBe("MINE");
  });

  test("refuses a format without tags, and says what another leaves out", () => {
    expect(review("--to", "text").stderr).toMatch(/Allowed choices/);
    expect(review("--to", "jsonl").stderr).toMatch(/no place to mark.*words and tags alone/s);
  });
});
