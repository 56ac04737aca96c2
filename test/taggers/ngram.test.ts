import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ModelError } from "../../src/errors.ts";
import { readModel } from "../../src/taggers/stored.ts";
import { Tagger } from "../../src/taggers/tagger.ts";
import { fitHere } from "../support/fit-here.ts";
import { sentencesOf } from "../support/toy-language.ts";

const recorded = JSON.parse(readFileSync(new URL("../fixtures/nltk-ngram.json", import.meta.url), "utf8"));
const training = sentencesOf(...recorded.training);
const sentences = recorded.test.map((line) => line.split(" "));

test.each(recorded.cases)("the chain $options gives NLTK's tags", async ({ options, tags }) => {
  const patterns = options.links.includes("patterns") ? "[pq]\tA\r\n\r\n.*n$ B" : undefined;
  const tagger = await fitHere(training, {
    tagger: "ngram",
    affixLength: options.links.some((link) => link.endsWith("fix")) ? 2 : undefined,
    defaultTag: "X",
    patterns,
    ...options,
  });
  expect(
    tagger
      .tagAll(sentences)
      .map((found) => found.join(""))
      .join(" "),
  ).toBe(tags);
});

test("the baseline is the unigram chain, and breaks ties by first appearance", async () => {
  const tagsBy = async (tagger) => (await fitHere(training, { tagger })).tagAll(sentences);
  expect(await tagsBy("baseline")).toEqual(await tagsBy("ngram:unigram"));
  const tagger = await fitHere(
    [["A", "B", "B", "A", "C"].map((tag) => ["x", tag]), ["B", "A"].map((tag) => ["y", tag])],
    { tagger: "baseline" },
  );
  expect(tagger.tag(["x", "y", "z"])).toEqual(["A", "B", "A"]);
  expect(tagger.tag(["x"], { hints: [["C", "B"]] })).toEqual(["B"]);
});

test("a bad pattern is refused with its line", async () => {
  const fit = (patterns) => fitHere(training, { tagger: "ngram", patterns });
  await expect(fit("a A\n(b B")).rejects.toThrow(/^patterns:2: .*regular expression/);
  await expect(fit("lonely")).rejects.toThrow(/^patterns:1: expected/);
});

test.each(["suffix", "prefix"])("a %s is counted in code points, and leaves two over", async (link) => {
  const spell = (word) => (link === "prefix" ? word : [...word].reverse().join(""));
  const options = { tagger: "ngram", links: [link], affixLength: 1, defaultTag: "X" };
  const tagger = await fitHere([[[spell("𐐀bc"), "A"]], [[spell("𐐁bc"), "B"]]], options);
  expect(tagger.tag(["𐐀xy", "𐐁𐐀𐐀", "𐐀𐐀", "𐐂bc"].map(spell))).toEqual(["A", "B", "X", "X"]);
});

test.each([
  (link) => ({ keys: link.keys.map(() => -1) }),
  (link) => ({ labels: link.labels.map(() => 999) }),
  (link) => ({ histories: link.histories.subarray(1) }),
  () => ({ name: "suffix" }),
])("a link that points past its tables is refused, case %#", async (change) => {
  const { contents } = await fitHere(training, { tagger: "ngram:unigram" });
  const links = contents.model.links.map((link) => ({ ...link, ...change(link) }));
  const bytes = new Tagger({ ...contents, model: { ...contents.model, links } }).save();
  await expect(readModel(bytes)).rejects.toThrow(ModelError);
});
