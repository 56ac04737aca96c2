import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { load } from "../../src/load.ts";
import { describeTagger } from "../../src/taggers/describe.ts";
import { TRAINERS } from "../../src/taggers/fitting/trainers.ts";
import { spelledBy } from "../support/engine.ts";

const FOLDER = "test/fixtures/models";
const recorded = readdirSync(FOLDER).flatMap((version) =>
  readFileSync(`${FOLDER}/${version}/answers.jsonl`, "utf8")
    .trim()
    .split("\n")
    .map((line) => ({ version, ...JSON.parse(line) })),
);

test.each(recorded)(
  "$name, saved in format $version, gives the answers that it gave then",
  async (record) => {
    const tagger = await load(`${FOLDER}/${record.version}/${record.name}.tagloom`);
    expect(tagger.tagAll(record.probes)).toEqual(record.tags);
    for (const [at, expected] of record.logProbabilities.entries()) {
      expect(tagger.logProbability(record.probes[at], record.tags[at])).toBeCloseTo(expected, 4);
    }
    if (record.text) expect(tagger.tagText(record.text[0], { columns: "all" })).toEqual(record.text[1]);
    expect(describeTagger(tagger, 3).length).toBeGreaterThan(2);
  },
);

test("every family is recorded in the format that is written today", async () => {
  const version = String((await load("en")).save()[8]);
  const names = recorded.filter((record) => record.version === version).map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining([...TRAINERS.keys()]));
});

test.each(recorded)("$name, saved in format $version, is the same model once saved again", async (record) => {
  const tagger = await load(`${FOLDER}/${record.version}/${record.name}.tagloom`);
  expect((await load(tagger.save())).contents).toEqual(tagger.contents);
});

test("a format 1 model keeps the normalisation that it was trained with", async () => {
  const tagger = await load((await load(`${FOLDER}/1/crf.tagloom`)).save());
  expect(spelledBy(tagger, "“१\u200de\u0301§")).toBe("“१é§");
});
