import { expect, test } from "vitest";
import { fitHere } from "../support/fit-here.ts";
import { range } from "../support/numbers.ts";

/** A thousand tags, in ten categories, each with a word of its own. */
const TOKENS = range(1000).map((index) => [`w${index}`, `C${index % 10}|Value=${index}`]);
const SENTENCES = range(200).map((sentence) => TOKENS.slice(5 * sentence, 5 * sentence + 5));
const categoryOf = (tag) => tag.split("|")[0];

test.each([{ tagger: "maxent" }, { tagger: "memory" }, { tagger: "tree" }, { tagger: "lstm", maxPasses: 1 }])(
  "$tagger keeps every token of a long batch within its own hundred of a thousand tags",
  async (options) => {
    const tagger = await fitHere(SENTENCES, options);
    const categories = range(10).map((index) =>
      tagger.labels.filter((tag) => categoryOf(tag) === `C${index}`),
    );
    const sentences = range(30).map((sentence) =>
      range(sentence).map((token) => `w${37 * (sentence + token)}`),
    );
    const hints = sentences.map((words) =>
      words.map((_, token) => categories[(3 * token + words.length) % 10]),
    );
    const tags = tagger.tagAll(sentences, { hints });
    expect(tags.flat().map(categoryOf)).toEqual(hints.flat().map(([tag]) => categoryOf(tag)));
    expect(tagger.tag(sentences[29], { hints: hints[29] })).toEqual(tags[29]);
  },
);
