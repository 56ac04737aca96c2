import { type Corpus, selectSentences, sentenceCount, typeCount } from "../../corpus/corpus.ts";
import { StringInterner } from "../../corpus/interner.ts";
import { UsageError } from "../../errors.ts";
import type { Table } from "../../table.ts";
import { countLabelled } from "../count-word-tags.ts";
import type { Model } from "../model.ts";
import type { Trained, Trainer, TrainingContext } from "../trainer.ts";
import { RuleLearner } from "./learner.ts";
import type { BrillModel, BrillOptions, Rule } from "./model.ts";
import { TEMPLATE_SETS, templatesOf } from "./templates.ts";
import { PROPERTIES, propertiesOf, RuleText, TAG, WORD } from "./text.ts";

function labelledWords({ types, tokens, labels }: Corpus): Set<string> {
  const frequencies = countLabelled(tokens, labels, typeCount(types));
  return new Set(types.columns[0].filter((_, type) => frequencies[type] > 0));
}

/**
 * The initial tags of the training text, and which tokens were unknown. Each fold is tagged by a model of the
 * other folds, so that rules learn from the mistakes made on new text.
 */
async function tagByFolds(
  corpus: Corpus,
  whole: Model,
  initial: string,
  folds: number,
  context: TrainingContext,
): Promise<{ tags: Int32Array; isUnknown: Uint8Array }> {
  const { types, tokens, sentenceStarts } = corpus;
  const sentences = [...Array(sentenceCount(corpus)).keys()];
  const tags = new Int32Array(tokens.length);
  const isUnknown = new Uint8Array(tokens.length);
  for (let fold = 0; fold < folds; fold++) {
    const [first, end] = [fold, fold + 1].map((edge) => Math.floor((edge * sentences.length) / folds));
    const rest = selectSentences(corpus, [...sentences.slice(0, first), ...sentences.slice(end)]);
    const hasRest = rest.labelNames.length > 0;
    const model = hasRest ? (await context.train(rest, initial)).model : whole;
    const known = labelledWords(hasRest ? rest : corpus);
    const start = sentenceStarts[first];
    const part = tokens.subarray(start, sentenceStarts[end]);
    const starts = sentenceStarts.slice(first, end + 1).map((token) => token - start);
    const found = context.open(model).decode({ types, tokens: part, sentenceStarts: starts });
    const ids = model.labels.map((name) => Math.max(0, whole.labels.indexOf(name)));
    const isNew = Uint8Array.from(types.columns[0], (word) => Number(!known.has(word)));
    for (let token = 0; token < part.length; token++) {
      tags[start + token] = ids[found[token]];
      isUnknown[start + token] = isNew[part[token]];
    }
  }
  return { tags, isUnknown };
}

async function train(
  corpus: Corpus,
  options: BrillOptions,
  context: TrainingContext,
): Promise<Trained<BrillModel>> {
  const { initial: name = "baseline", ruleTemplates = ["fntbl37", "affixes"], initialFolds = 5 } = options;
  const { maxRules = 1000, minScore = 2, minAccuracy = 0 } = options;
  if (minAccuracy > 1) throw new UsageError(`the option minAccuracy must be from 0 to 1, not ${minAccuracy}`);
  const templates = templatesOf([ruleTemplates].flat());
  const initial = (await context.train(corpus, name)).model;
  const folds = Math.max(1, Math.min(initialFolds, sentenceCount(corpus)));
  const { tags, isUnknown } = await tagByFolds(corpus, initial, name, folds, context);
  const values = new StringInterner();
  const words = corpus.types.columns[0];
  // [type × 2 + whether unknown] → its values.
  const valueLists = new Array<number[]>(2 * words.length);
  const listOf = (token: number): number => 2 * corpus.tokens[token] + isUnknown[token];
  for (let token = 0; token < tags.length; token++) {
    valueLists[listOf(token)] ??= propertiesOf(words[corpus.tokens[token]], isUnknown[token] > 0).map(
      (text) => values.add(text),
    );
  }
  const text = new RuleText(
    corpus.sentenceStarts,
    tags,
    values.strings.length,
    (token) => valueLists[listOf(token)],
  );
  const learner = new RuleLearner(text, corpus.labels, templates);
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
  return {
    model: {
      kind: "brill",
      labels,
      columnCount,
      initial,
      templates,
      rules,
      values: named.strings,
      knownWords,
    },
    figures: { rules: rules.length },
  };
}

function describeRules({ labels, templates, rules, values }: BrillModel, top: number): Table {
  const rows = rules.slice(0, top).map((rule) => {
    const conditions = templates[rule.template].map(({ property, offsets }, index) => {
      const value = rule.values[index];
      const where = offsets.map((offset) => (offset > 0 ? `+${offset}` : offset)).join(" or ");
      if (property === TAG) return `the tag at ${where} is ${labels[value]}`;
      const quoted = JSON.stringify(values[value]);
      if (property === WORD) return `the word ${where === "0" ? "" : `at ${where} `}is ${quoted}`;
      return `the word is unknown with the ${PROPERTIES[property].replace(/\d/, "")} ${quoted}`;
    });
    return [labels[rule.from], labels[rule.to], conditions.join(" and "), rule.fixed, rule.broken];
  });
  return {
    title: `Rules, in order (${rows.length} of ${rules.length})`,
    columns: ["change", "to", "if", "fixed", "broken"],
    rows,
  };
}

export const brillTrainer: Trainer<BrillModel, BrillOptions> = {
  summary: "learned rules that correct another tagger",
  settings: {
    initial: {
      type: "string",
      help: "the tagger or preset whose tags the rules correct (default: baseline)",
    },
    ruleTemplates: {
      type: "list",
      choices: Object.keys(TEMPLATE_SETS),
      help: "the sets of rule templates (default: fntbl37,affixes)",
    },
    maxRules: { type: "integer", help: "the most rules to learn (default: 1000)" },
    minScore: { type: "integer", help: "the least that a rule must fix, less what it breaks (default: 2)" },
    minAccuracy: { type: "number", help: "the least that fixed / (fixed + broken) may be (default: 0)" },
    initialFolds: {
      type: "integer",
      help: "tag each of this many parts of the training text with a model of the others (default: 5)",
    },
  },
  presets: {
    nltk: { ruleTemplates: ["fntbl37"], maxRules: 200, initialFolds: 1 },
    tnt: { initial: "hmm:tnt", minScore: 3 },
  },
  train,
  describe: (model, top, inner) => [describeRules(model, top), ...inner(model.initial)],
};
