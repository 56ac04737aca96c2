import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ModelError } from "../../src/errors.ts";
import { RuleLearner } from "../../src/taggers/brill/learner.ts";
import { isTemplate } from "../../src/taggers/brill/model.ts";
import { TEMPLATE_SETS, templatesOf } from "../../src/taggers/brill/templates.ts";
import { RuleText } from "../../src/taggers/brill/text.ts";
import { describeModel } from "../../src/taggers/describe.ts";
import { readModel } from "../../src/taggers/stored.ts";
import { Tagger } from "../../src/taggers/tagger.ts";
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

test("every template has the shape that the learner and the decoder rely on", () => {
  expect(templatesOf(Object.keys(TEMPLATE_SETS)).filter((template) => !isTemplate(template))).toEqual([]);
});

describe("a model with made-up rules", async () => {
  const known = ["a", "b", "ab"];
  const { contents } = await fitHere([known.map((word, label) => [word, `T${label}`])], { tagger: "brill" });
  const { labels, initial } = contents.model;
  const templates = templatesOf(Object.keys(TEMPLATE_SETS));
  const values = [...known, "𐐀", "1", "plain", "capital", "digit", "hyphen", "symbol"];
  const taggerOf = (changes) =>
    new Tagger({
      ...contents,
      model: { ...contents.model, templates, values, knownWords: known, ...changes },
    });

  function propertiesOf(word) {
    const shapes = { digit: /\p{Nd}/u, capital: /^\p{Lu}/u, hyphen: /-/, plain: /\p{L}/u, symbol: /^/ };
    const letters = [...word];
    const affixes = [1, 2, 3, 4]
      .filter((length) => length < letters.length)
      .flatMap((length) => [letters.slice(-length).join(""), letters.slice(0, length).join("")]);
    const spellings = [Object.keys(shapes).find((name) => shapes[name].test(word)), ...affixes];
    return [word, ...(known.includes(word) ? [] : spellings)].map((text) => values.indexOf(text));
  }

  test("tags as if each rule were applied in turn to the whole text, within the hints", () => {
    const rule = fc
      .tuple(fc.nat(2), fc.nat(2), fc.nat(templates.length - 1), fc.array(fc.nat(89), { minLength: 3 }))
      .map(([from, to, template, draws]) => ({
        from,
        to,
        template,
        values: templates[template].map(({ property }, at) => draws[at] % (property < 2 ? 3 : values.length)),
      }));
    const word = fc.constantFrom(...known, ...known, "", "ba", "𐐀b", "b𐐀", "a-b", "abab1", "abbbab", "?");
    const token = fc.tuple(word, fc.option(fc.subarray(labels, { minLength: 1 }), { freq: 2 }));
    const text = fc.array(fc.array(token, { maxLength: 12 }), { minLength: 1, maxLength: 4 });
    const baseline = new Tagger({ ...contents, model: initial });
    const check = (rules, given) => {
      const [words, hints] = [0, 1].map((part) => given.map((tokens) => tokens.map((pair) => pair[part])));
      const sentences = baseline.tagAll(words, { hints }).map((tags, sentence) =>
        tags.map((tag, at) => ({
          hint: hints[sentence][at] ?? labels,
          values: [labels.indexOf(tag), ...propertiesOf(words[sentence][at])],
        })),
      );
      for (const rule of rules) {
        for (const match of matchesOf(rule, templates, sentences))
          if (match.hint.includes(labels[rule.to])) match.values[0] = rule.to;
      }
      const expected = sentences.map((tokens) => tokens.map(({ values: [label] }) => labels[label]));
      expect(taggerOf({ rules }).tagAll(words, { hints })).toEqual(expected);
    };
    fc.assert(fc.property(fc.array(rule, { minLength: 100, maxLength: 150 }), text, check), {
      seed: 1,
      numRuns: 60,
    });
  });

  const sound = { from: 0, to: 1, template: 0, values: [0], fixed: 1, broken: 0 };
  const tag = (...offsets) => ({ property: 0, offsets });
  test.each([
    { rules: [{ ...sound, template: templates.length }] },
    { rules: [{ ...sound, to: 3 }] },
    { rules: [{ ...sound, values: [3] }] },
    { rules: [{ ...sound, values: [] }] },
    { rules: [{ ...sound, values: [] }], templates: [[]] },
    { templates: [[tag()]] },
    { templates: [[tag(4)]] },
    { templates: [[{ property: 2, offsets: [1] }]] },
    { rules: [{ ...sound, values: [0, 0] }], templates: [[tag(1), tag(-1, -2)]] },
  ])("is refused if a rule cannot be run, case %#", async (changes) => {
    await readModel(taggerOf({ rules: [sound] }).save());
    await expect(readModel(taggerOf({ rules: [sound], ...changes }).save())).rejects.toThrow(ModelError);
  });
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
