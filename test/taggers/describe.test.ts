import { expect, test } from "vitest";
import { describeTagger } from "../../src/taggers/describe.ts";
import { fitHere } from "../support/fit-here.ts";

const SENTENCES = ["the/D dog/N barks/V", "a/D bark/N falls/V", "dogs/N bark/V"].map((sentence) =>
  sentence.split(" ").map((token) => token.split("/")),
);

const factsOf = (tagger) => Object.fromEntries(describeTagger(tagger)[0].rows);

test.each(["crf", "maxent"])(
  "a %s tells the weights that it kept from those that it trained",
  async (tagger) => {
    const trained = await fitHere(SENTENCES, { tagger, c1: 0.1, minCount: 1 });
    const listed = describeTagger(trained, 1e6).filter(({ columns }) => columns.includes("Weight"));
    const facts = factsOf(trained);
    expect(Number(facts["weights kept"])).toBe(listed.flatMap(({ rows }) => rows).length);
    expect(Number(facts["weights trained"])).toBeGreaterThan(Number(facts["weights kept"]));
  },
);

test("a model of counts says nothing of weights", async () => {
  const facts = factsOf(await fitHere(SENTENCES, { tagger: "hmm" }));
  expect(Object.keys(facts).filter((name) => name.startsWith("weights"))).toEqual([]);
});
