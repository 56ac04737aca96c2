import fc from "fast-check";
import { expect, test } from "vitest";
import { RuleLearner } from "../../src/taggers/brill/learner.ts";
import { TEMPLATE_SETS, templatesOf } from "../../src/taggers/brill/templates.ts";
import { RuleText } from "../../src/taggers/brill/text.ts";
import { describeModel } from "../../src/taggers/describe.ts";
import { fitHere } from "../support/fit-here.ts";
import { tagsOf, toySentences, wordsOf } from "../support/toy-language.ts";

/** The values that a condition sees. A token is `{ gold, values }`, with its current tag first among the values. */
const seenBy = ({ property, offsets }, sentence, at) => [
  ...new Set(
    offsets.map((offset) => sentence[at + offset]?.values[property]).filter((value) => value !== undefined),
  ),
];

function matchesOf({ from, template, values }, templates, sentences) {
  return sentences.flatMap((sentence) =>
    sentence.filter(
      (token, at) =>
        token.values[0] === from &&
        templates[template].every((condition, index) =>
          seenBy(condition, sentence, at).includes(values[index]),
        ),
    ),
  );
}

function scoreOf(rule, templates, sentences) {
  const matches = matchesOf(rule, templates, sentences);
  return {
    fixed: matches.filter(({ gold }) => gold === rule.to).length,
    broken: matches.filter(({ gold }) => gold === rule.from).length,
  };
}

/** Scores from scratch every rule that would fix some token. */
function naiveScores(templates, sentences) {
  const rules = sentences.flatMap((sentence) =>
    sentence.flatMap(({ gold, values: [from] }, at) =>
      (gold < 0 || gold === from ? [] : templates).flatMap((conditions, template) =>
        conditions
          .reduce(
            (lists, condition) =>
              lists.flatMap((list) => seenBy(condition, sentence, at).map((value) => [...list, value])),
            [[]],
          )
          .map((values) => ({ from, to: gold, template, values })),
      ),
    ),
  );
  return rules.map((rule) => scoreOf(rule, templates, sentences));
}

test("the incremental learner picks a best rule at every step, as a naive one does", () => {
  const small = fc.nat(2);
  const token = fc.record({
    gold: fc.integer({ min: -1, max: 2 }),
    values: fc.oneof(fc.tuple(small, fc.nat(3)), fc.tuple(small, fc.nat(3), small, small)),
  });
  const text = fc.array(fc.array(token, { minLength: 1, maxLength: 9 }), { minLength: 3, maxLength: 7 });
  const check = (given, set, minScore, minAccuracy) => {
    const sentences = structuredClone(given);
    const templates = templatesOf([set]);
    const tokens = sentences.flat();
    const starts = Int32Array.from([...sentences, []], (_, index) => sentences.slice(0, index).flat().length);
    const ruleText = new RuleText(
      starts,
      Int32Array.from(tokens, ({ values }) => values[0]),
      (at) => tokens[at].values.slice(1),
    );
    const learner = new RuleLearner(
      ruleText,
      Int32Array.from(tokens, ({ gold }) => gold),
      templates,
    );
    for (;;) {
      const scores = naiveScores(templates, sentences)
        .filter(({ fixed, broken }) => fixed - broken >= minScore && fixed / (fixed + broken) >= minAccuracy)
        .sort(
          (one, other) => other.fixed - other.broken - (one.fixed - one.broken) || one.broken - other.broken,
        );
      const rule = learner.best(minScore, minAccuracy);
      expect(rule && { fixed: rule.fixed, broken: rule.broken }).toEqual(scores[0]);
      if (!rule) break;
      expect(scoreOf(rule, templates, sentences)).toEqual(scores[0]);
      for (const match of matchesOf(rule, templates, sentences)) match.values[0] = rule.to;
      learner.apply(rule);
      expect([...ruleText.cells.filter((_, place) => ruleText.tokens[place] >= 0)]).toEqual(
        tokens.map(({ values }) => values[0]),
      );
    }
  };
  const sets = fc.constantFrom(...Object.keys(TEMPLATE_SETS));
  fc.assert(fc.property(text, sets, fc.constantFrom(1, 2), fc.constantFrom(0, 0.8), check), {
    seed: 1,
    numRuns: 50,
  });
});

test("the standard template sets have their published sizes", () => {
  const sizes = ["nltkdemo18", "nltkdemo18plus", "brill24", "fntbl37"].map(
    (name) => templatesOf([name]).length,
  );
  // Two of fntbl37's repeat others.
  expect(sizes).toEqual([18, 23, 24, 35]);
});

test("every template has the shape that the learner's probes can hold", () => {
  for (const [first, ...others] of templatesOf(Object.keys(TEMPLATE_SETS))) {
    expect(first.offsets.length).toBeLessThanOrEqual(3);
    expect([[], [1], [1, 1]]).toContainEqual(others.map(({ offsets }) => offsets.length));
  }
});

test("tagging the training text gains exactly the rules' scores", async () => {
  const corpus = toySentences(1500, 1, 0.1);
  const gold = tagsOf(corpus).flat();
  const correct = (tagger) =>
    tagger
      .tagAll(wordsOf(corpus))
      .flat()
      .filter((tag, token) => tag === gold[token]).length;
  const brill = await fitHere(corpus, { tagger: "brill:nltk" });
  const gain = brill.contents.model.rules.reduce((total, { fixed, broken }) => total + fixed - broken, 0);
  expect(gain).toBeGreaterThan(100);
  expect(correct(brill) - correct(await fitHere(corpus, { tagger: "baseline" }))).toBe(gain);
});

test("affix rules apply to unknown words only, and print readably", async () => {
  const corpus = [..."bcdfghjkmn"].flatMap((letter) => [
    [[`${letter}oly`, "ADV"]],
    [
      ["fly", "NOUN"],
      [letter.repeat(4), "NOUN"],
    ],
  ]);
  const tagger = await fitHere(corpus, { tagger: "brill", ruleTemplates: ["affixes"] });
  expect(tagger.tagAll([["softly"], ["fly"], ["soft"]])).toEqual([["ADV"], ["NOUN"], ["NOUN"]]);
  expect(describeModel(tagger.contents.model, 5)[0].rows).toEqual([
    ["NOUN", "ADV", 'the word is unknown with the suffix "y"', 10, 0],
  ]);
});
