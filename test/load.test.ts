import { load } from "tagloom";
import { expect, test } from "vitest";
import { tagloom } from "./support/cli.ts";

test("en gives UPOS alone, unless more is asked for", async () => {
  const plain = await load("en");
  expect(plain.targets).toEqual(["UPOS"]);
  expect(() => plain.tagText("Mice ran.", { columns: "lemma" })).toThrow(/load en or hi with/);
  expect(tagloom(["tag"], { input: "Mice ran." }).stdout).toBe("Mice/NOUN ran/VERB ./PUNCT\n");
  const [[, ran]] = (await load("en", { columns: "all" })).tagText("We ran.");
  expect(ran).toMatchObject({
    tag: "VERB",
    xpos: "VBD",
    lemma: "run",
    feats: expect.stringContaining("Tense=Past"),
  });
  expect(tagloom(["tag", "--column", "xpos"], { input: "We ran." }).stdout).toBe("We/PRP ran/VBD ./.\n");
});

test("en saved with all its columns opens with them", async () => {
  const copy = await load((await load("en", { columns: "all" })).save());
  expect(copy.annotate(["children"], { columns: "LEMMA" })).toEqual([{ tag: "NOUN", lemma: "child" }]);
});

test("hi knows the closed classes that news lacks", async () => {
  const hindi = await load("hi", { columns: ["LEMMA"] });
  const words = hindi.tagText("तुम कहाँ जा रहे हो? कृपया तुम्हारा नाम बताओ।").flat();
  const found = Object.fromEntries(words.map(({ text, tag, lemma }) => [text, `${tag} ${lemma}`]));
  expect(found).toMatchObject({ तुम: "PRON तुम", कहाँ: "PRON कहाँ", कृपया: "INTJ कृपया", तुम्हारा: "PRON तुम" });
});
