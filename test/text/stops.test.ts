import { tokenize } from "tagloom";
import { expect, test } from "vitest";

test.each([
  ["the sign that is typed for a Bengali danda", "আমি ভাত খাই৷ সে স্কুলে যায়৷"],
  ["a Tibetan shad", "ང་བོད་པ་ཡིན། ཁྱེད་རང་སུ་ཡིན།"],
])("%s ends a sentence", (_, text) => {
  expect(tokenize(text).map((tokens) => tokens.at(-1).text)).toEqual([text.at(-1), text.at(-1)]);
});
