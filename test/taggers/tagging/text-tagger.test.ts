import { expect, test } from "vitest";
import { load, tokenize } from "../../../src/index.ts";

const en = await load("en");
/** Several windows long, with a sentence that is longer than one. */
const TEXT = Array.from(
  { length: 900 },
  (_, index) => `Dr. Zoë can't fish ${"and ".repeat(index === 400 ? 6000 : index % 5)}w${index} 😀 today.`,
).join("\n");
const wordsOf = (tokens) => tokens.map((token) => token.text);

test.each([
  ["a model", en],
  ["a model with a lexicon", en.withLexicon({ fish: ["ADJ"] })],
])("%s gives a long text the tokens of tokenize and the tags of tagAll", (_, tagger) => {
  const sentences = tokenize(TEXT, en.contents.language);
  const tags = tagger.tagAll(sentences.map(wordsOf));
  expect(sentences).toHaveLength(900);
  expect(tagger.tagText(TEXT)).toEqual(
    sentences.map((tokens, sentence) => tokens.map((token, at) => ({ ...token, tag: tags[sentence][at] }))),
  );
});

test("a token's confidence is the marginal of its tag", () => {
  for (const tokens of en.tagText(TEXT, { confidence: true })) {
    const marginals = en.marginals(wordsOf(tokens));
    expect(tokens.map((token) => token.confidence)).toEqual(tokens.map(({ tag }, at) => marginals[at][tag]));
  }
});
