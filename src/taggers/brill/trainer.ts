import * as v from "valibot";
import { type Corpus, selectSentences, typeCount } from "../../corpus/corpus.ts";
import { StringInterner } from "../../corpus/interner.ts";
import { binary } from "../../generated/brill.ts";
import { WordStore } from "../../words/store.ts";
import { countLabelled, lookUp } from "../counting/count-word-tags.ts";
import { dealSegments, placeFold, withoutFold } from "../fitting/folds.ts";
import type { OptionsOf, Trained, Trainer, TrainingContext } from "../fitting/trainer.ts";
import type { Model } from "../model.ts";
import { between, count, name, number, schemaOf, someOf } from "../options/schema.ts";
import { bindKernels } from "../tagging/bind-kernels.ts";
import { RuleLearner } from "./learner.ts";
import { type BrillModel, type Rule, TAG, WORD } from "./model.ts";
import { TEMPLATE_SETS, templatesOf } from "./templates.ts";
import { RuleText } from "./text.ts";

const schema = schemaOf({
  initial: v.optional(name("the tagger or preset whose tags the rules correct"), "baseline"),
  ruleTemplates: v.optional(someOf(Object.keys(TEMPLATE_SETS), "the sets of rule templates"), [
    "fntbl37",
    "affixes",
  ]),
  maxRules: v.optional(count("the most rules to learn"), 1000),
  minScore: v.optional(count("the least that a rule must fix, less what it breaks"), 2),
  minAccuracy: v.optional(between(0, 1, number("the least that fixed / (fixed + broken) may be")), 0),
  initialFolds: v.optional(
    count("tag each of this many parts of the training text with a model of the others"),
    5,
  ),
});

function labelledWords({ types, tokens, labels }: Corpus): Set<string> {
  const frequencies = countLabelled(tokens, labels, typeCount(types));
  return new Set(types.columns[0].filter((_, type) => frequencies[type] > 0));
}

/**
 * The initial tags of the training text, and which tokens were unknown. Each fold is tagged by a model of the
 * other folds, so that rules learn from the mistakes made on new text.
 */
async function tagByFolds(
  text: Corpus,
  whole: Model,
  { initial, initialFolds }: OptionsOf<typeof schema>,
  context: TrainingContext,
): Promise<{ tags: Int32Array; isUnknown: Uint8Array }> {
  const { corpus, folds } = dealSegments(text, Math.max(1, initialFolds), false);
  const tags = new Int32Array(corpus.tokens.length);
  const isUnknown = new Uint8Array(corpus.tokens.length);
  for (const fold of folds) {
    const [rest, part] = [withoutFold(corpus, fold), selectSentences(corpus, fold)];
    const model = rest === corpus ? whole : (await context.train(rest, initial)).model;
    const known = labelledWords(rest);
    const ids = model.labels.map((tag) => Math.max(0, whole.labels.indexOf(tag)));
    const isNew = part.types.columns[0].map((word) => Number(!known.has(word)));
    placeFold(tags, corpus, fold, lookUp(ids, context.open(model).decode(part)));
    placeFold(isUnknown, corpus, fold, lookUp(isNew, part.tokens));
  }
  return { tags, isUnknown };
}

/** The text with its initial tags. `values` numbers its words, and the spellings of those that were unknown. */
function textOf(corpus: Corpus, tags: Int32Array, isUnknown: Uint8Array, values: StringInterner): RuleText {
  const [texts] = corpus.types.columns;
  const words = new WordStore();
  const ids = words.idsOf(texts);
  const { listSpellings } = bindKernels(binary, words, { isAllowed: () => true });
  const spellingsOf = (type: number): string[] => {
    const list = listSpellings(words.pointer, ids[type]);
    return Array.from({ length: words.arena.integers[list / 4] }, (_, at) => words.textAt(list + 8 + 8 * at));
  };
  /** [type × 2 + whether unknown] → its values. */
  const lists = new Array<number[]>(2 * texts.length);
  return new RuleText(corpus.sentenceStarts, tags, (token) => {
    const type = corpus.tokens[token];
    const list = 2 * type + isUnknown[token];
    lists[list] ??= [texts[type], ...(isUnknown[token] ? spellingsOf(type) : [])].map((text) =>
      values.add(text),
    );
    return lists[list];
  });
}

async function train(
  corpus: Corpus,
  options: OptionsOf<typeof schema>,
  context: TrainingContext,
): Promise<Trained<BrillModel>> {
  const { initial: name, ruleTemplates, maxRules, minScore, minAccuracy } = options;
  const templates = templatesOf(ruleTemplates);
  const initial = (await context.train(corpus, name)).model;
  const { tags, isUnknown } = await tagByFolds(corpus, initial, options, context);
  const values = new StringInterner();
  const learner = new RuleLearner(textOf(corpus, tags, isUnknown, values), corpus.labels, templates);
  const named = new StringInterner();
  const rules: Rule[] = [];
  while (rules.length < maxRules) {
    const rule = learner.best(Math.max(minScore, 1), minAccuracy);
    if (!rule) break;
    learner.apply(rule);
    const rename = (value: number, index: number): number =>
      templates[rule.template][index].property === TAG ? value : named.add(values.strings[value]);
    rules.push({ ...rule, values: rule.values.map(rename) });
    context.report({ stage: "rules", fraction: rules.length / maxRules });
  }
  const readsSpelling = rules.some((rule) =>
    templates[rule.template].some(({ property }) => property > WORD),
  );
  const knownWords = readsSpelling ? [...labelledWords(corpus)] : [];
  const { labels, columnCount } = initial;
  const learned = { templates, rules, values: named.strings, knownWords };
  return {
    model: { kind: "brill", labels, columnCount, initial, ...learned },
    figures: { rules: rules.length },
  };
}

export const brillTrainer: Trainer<BrillModel, typeof schema> = {
  summary: "learned rules that correct another tagger",
  schema,
  presets: {
    nltk: { ruleTemplates: ["fntbl37"], maxRules: 200, initialFolds: 1 },
    tnt: { initial: "hmm:tnt", minScore: 3 },
  },
  train,
};
