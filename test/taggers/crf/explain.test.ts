import { expect, test } from "vitest";
import { attributeCorpus, explain, formatCorpus, previewTemplates } from "../../../src/index.ts";
import { scratchFolder, tagloom } from "../../support/cli.ts";
import { fitHere } from "../../support/fit-here.ts";
import { itemsOf, madeUpSentences, TEMPLATE } from "../../support/made-up-language.ts";
import { tagsOf, wordsOf } from "../../support/toy-language.ts";

const sentences = madeUpSentences(1, 200);
const unseen = madeUpSentences(2, 8);
const file = scratchFolder();
const withEndings = (rows) => rows.map((sentence) => sentence.map(([word, tag]) => [word, word.at(-1), tag]));

test.each([
  ["a crf", sentences, { tagger: "crf" }, wordsOf(unseen)],
  [
    "B macros and learned functions",
    sentences,
    { template: `${TEMPLATE}B1:%suffix[-1,0,1]\nU:%frequent[2,0]` },
    wordsOf(unseen),
  ],
  ["several columns", withEndings(sentences), { tagger: "crf" }, withEndings(unseen)],
  ["a hybrid", sentences, { tagger: "hybrid" }, wordsOf(unseen)],
  ["attributes", attributeCorpus(itemsOf(sentences), tagsOf(sentences)), {}, itemsOf(unseen)],
])(
  "for %s, the contributions add up to what the runner-up would cost",
  async (_, corpus, options, inputs) => {
    const tagger = await fitHere(corpus, options);
    for (const tokens of inputs) {
      const [tags, marginals] = [tagger.tag(tokens), tagger.marginals(tokens)];
      const explanations = explain(tagger, tokens);
      expect(explanations.map(({ tag }) => tag)).toEqual(tags);
      for (const [token, { tag, probability, runnerUp, margin, contributions }] of explanations.entries()) {
        const { [tag]: own, ...others } = marginals[token];
        expect([probability, runnerUp.probability]).toEqual([own, Math.max(...Object.values(others))]);
        const cost =
          tagger.logProbability(tokens, tags) - tagger.logProbability(tokens, tags.with(token, runnerUp.tag));
        expect(margin).toBeCloseTo(cost, 3);
        expect(contributions.reduce((sum, part) => sum + part.forTag - part.forRunnerUp, 0)).toBeCloseTo(
          cost,
          3,
        );
      }
    }
  },
);

test("one tag has no runner-up, and other families are refused", async () => {
  const [only] = explain(await fitHere([[["a", "X"]]], { tagger: "crf" }), ["a"]);
  expect(only).toMatchObject({ tag: "X", probability: 1, runnerUp: undefined });
  const hmm = await fitHere(sentences, { tagger: "hmm" });
  expect(() => explain(hmm, ["a"])).toThrow(/only crf and hybrid/);
});

test("a preview spells out a sentence, and counts the weights that training then has", async () => {
  const corpus = [
    [
      ["Dogs", "N"],
      ["bark", "V"],
    ],
    [["dogs", "V"]],
  ];
  expect(previewTemplates("U0:%lower[0,0]\n\nU1:%x[-2,0]/%x[1,0]\nB:%suffix[0,0,2]", corpus)).toEqual({
    templates: [
      { template: "U0:%lower[0,0]", line: 1, attributes: 2, weights: 3 },
      { template: "U1:%x[-2,0]/%x[1,0]", line: 3, attributes: 3, weights: 3 },
      { template: "B:%suffix[0,0,2]", line: 4, attributes: 1, weights: 4 },
    ],
    tokens: [
      { word: "Dogs", attributes: ["U0:dogs", "U1:_B-2/bark"] },
      { word: "bark", attributes: ["U0:bark", "U1:_B-1/_B+1", "B:rk"] },
    ],
  });
  const { templates } = previewTemplates(TEMPLATE, sentences);
  const { training } = (await fitHere(sentences, { template: TEMPLATE, maxPasses: 2 })).contents;
  expect(templates.reduce((sum, { weights }) => sum + weights, 0)).toBe(training.weights);
  expect(() => previewTemplates(TEMPLATE, corpus, { sentence: 3 })).toThrow(/no sentence 3/);
});

test("inspect explains and previews", async () => {
  const tagger = await fitHere(withEndings(sentences), { tagger: "crf" });
  const model = file("model", tagger.save());
  const { tokens } = JSON.parse(tagloom(["inspect", model, "--explain", "w/1a/a w2b/b", "--json"]).stdout);
  const expected = explain(tagger, [
    ["w/1a", "a"],
    ["w2b", "b"],
  ]);
  expect(tokens).toEqual([
    { word: "w/1a", ...expected[0] },
    { word: "w2b", ...expected[1] },
  ]);
  expect(tagloom(["inspect", model, "--explain", "w1a"])).toMatchObject({ status: 2 });

  const words = file("words", (await fitHere(sentences, { template: TEMPLATE })).save());
  expect(tagloom(["inspect", words, "--explain", "w1a w2b"]).stdout).toMatch(
    /^w1a: A \(0\.\d+\), not .*B before B.*w2b: B/s,
  );
  const corpus = file("corpus.tsv", formatCorpus(sentences, "columns"));
  const shown = tagloom(["inspect", "--template", file("template", TEMPLATE), corpus]).stdout;
  expect(shown).toMatch(/\(total\) +[\d,]+ +1,876\n.*U1:_B-1/s);
  expect(tagloom(["inspect", "--template", file("bad", "B\nU:%x[0,1]"), corpus]).stderr).toContain("bad:2: ");
});
