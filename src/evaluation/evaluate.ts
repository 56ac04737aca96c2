import { type AnyCorpusInput, toAnyCorpus } from "../corpus/attribute-corpus.ts";
import { type Corpus, type Sentences, UNLABELLED } from "../corpus/corpus.ts";
import { StringInterner } from "../corpus/interner.ts";
import { normalizeCorpus } from "../corpus/normalized.ts";
import { JOINER, targetsIn } from "../corpus/targets.ts";
import { InputError } from "../errors.ts";
import { ownKey } from "../formats/jsonl/keys.ts";
import type { Vocabulary } from "../taggers/contents.ts";
import { vocabularyOf } from "../taggers/fitting/vocabulary.ts";
import type { Tagger } from "../taggers/tagger.ts";
import { engineOf } from "../taggers/tagging/engine.ts";
import { JoinedLabeller } from "../taggers/targets/joined-labeller.ts";
import { normalize, normalizerOf } from "../text/normalize.ts";
import { occurrenceOf } from "./contexts.ts";
import { FAMILIARITY, type Predictions } from "./predictions.ts";
import { type Evaluation, type ScoreOptions, score } from "./score.ts";

/** The prediction for a token that another tool left without a tag. */
const NO_TAG = "(none)";

function familiarityOf(text: Sentences, vocabulary: Vocabulary, spell: (word: string) => string): Uint8Array {
  const kinds = new Map<string, number>();
  for (const word of vocabulary.words) kinds.set(word, FAMILIARITY.known);
  for (const word of vocabulary.ambiguous) kinds.set(word, FAMILIARITY.ambiguous);
  const kindOfType = text.types.columns[0].map((word) => kinds.get(spell(word)) ?? FAMILIARITY.unknown);
  const familiarity = new Uint8Array(text.tokens.length);
  for (let token = 0; token < familiarity.length; token++)
    familiarity[token] = kindOfType[text.tokens[token]];
  return familiarity;
}

/** A tagger's values for the targets of a corpus. Its first target answers for a column that it does not name. */
export function predict(tagger: Tagger, corpus: Corpus): Predictions {
  const { targets } = tagger;
  if (!tagger.contents.further) return { labels: tagger.decode(corpus), labelNames: tagger.labels };
  const [first, ...others] = targetsIn(corpus).map(({ name }) => name);
  const names = [
    targets.includes(first) ? first : targets[0],
    ...others.filter((name) => targets.includes(name)),
  ];
  const joined = new JoinedLabeller(engineOf(tagger), names).label(corpus);
  const cells = joined.labelNames.map((label) => label.split(JOINER));
  const [{ labels, labelNames }, ...further] = names.map((name, index) => {
    const values = new StringInterner();
    const own = cells.map((each) => values.add(each[index]));
    return { name, labels: joined.labels.map((label) => own[label]), labelNames: values.strings };
  });
  return { labels, labelNames, further };
}

/** [token] → what a tagger knew of its word, if it remembers its training words. */
export function familiarityTo({ contents }: Tagger, sentences: Sentences): Uint8Array | undefined {
  const { vocabulary, normalization } = contents;
  return vocabulary && familiarityOf(sentences, vocabulary, normalizerOf(normalization));
}

export interface EvaluateOptions extends ScoreOptions {
  /** The training data, which tells known words from unknown. A tagloom model remembers its own. */
  training?: AnyCorpusInput;
}

function familiarityFrom(training: AnyCorpusInput, gold: Corpus): Uint8Array {
  return familiarityOf(gold, vocabularyOf(normalizeCorpus(toAnyCorpus(training))), normalize);
}

/** JSON Lines holds a model's first target under a key such as `tags`. Scores are given under the target's own name. */
export function withTargetOf({ contents: { target } }: Tagger, gold: Corpus): Corpus {
  const isOwn = target !== undefined && gold.target === ownKey(target);
  return isOwn && !gold.further?.some(({ name }) => name === target) ? { ...gold, target } : gold;
}

/** Tags a corpus and scores the result against the corpus's own tags. */
export function evaluate(tagger: Tagger, input: AnyCorpusInput, options: EvaluateOptions = {}): Evaluation {
  const gold = withTargetOf(tagger, toAnyCorpus(input));
  const predictions = predict(tagger, gold);
  predictions.familiarity = options.training
    ? familiarityFrom(options.training, gold)
    : familiarityTo(tagger, gold);
  return score(gold, predictions, { ...options, tagset: options.tagset ?? tagger.contents.language?.tagset });
}

function checkSameWords(gold: Corpus, predicted: Corpus): void {
  const [goldWords, words] = [gold, predicted].map(({ types }) => types.columns[0].map(normalize));
  const shared = Math.min(gold.tokens.length, predicted.tokens.length);
  const remedy = "both must hold the same tokens in the same order";
  for (let token = 0; token < shared; token++) {
    if (words[predicted.tokens[token]] === goldWords[gold.tokens[token]]) continue;
    const place = occurrenceOf(gold, token);
    throw new InputError(
      `the predictions have ${JSON.stringify(occurrenceOf(predicted, token).word)} where the gold corpus has ${JSON.stringify(place.word)} (sentence ${place.sentence}, token ${place.token}); ${remedy}`,
    );
  }
  if (gold.tokens.length !== predicted.tokens.length) {
    throw new InputError(
      `the predictions have ${predicted.tokens.length} tokens and the gold corpus ${gold.tokens.length}; ${remedy}`,
    );
  }
}

/** Scores another tool's tagging of the same words. */
export function scorePredictions(
  goldInput: AnyCorpusInput,
  predictedInput: AnyCorpusInput,
  options: EvaluateOptions = {},
): Evaluation {
  const [gold, predicted] = [toAnyCorpus(goldInput), toAnyCorpus(predictedInput)];
  checkSameWords(gold, predicted);
  const further = targetsIn(predicted).map(({ name, labels, labelNames }) => ({
    name,
    labels: labels.map((label) => (label === UNLABELLED ? labelNames.length : label)),
    labelNames: [...labelNames, NO_TAG],
  }));
  const predictions: Predictions = {
    ...(further.find(({ name }) => name === gold.target) ?? further[0]),
    further,
  };
  if (options.training) predictions.familiarity = familiarityFrom(options.training, gold);
  return score(gold, predictions, options);
}
