/** Every score of one set of predictions, whoever made them. */

import { areChunkTags } from "../corpus/chunk-tags.ts";
import { type Corpus, sentenceCount, type Target, UNLABELLED } from "../corpus/corpus.ts";
import { LEMMA, targetsIn } from "../corpus/targets.ts";
import { InputError } from "../errors.ts";
import { type Occurrence, occurrenceOf } from "./contexts.ts";
import { byText, countOne, sumOf } from "./counting.ts";
import { type EntityScores, scoreEntities } from "./entities.ts";
import { FAMILIARITY, numberedLike, type Predictions } from "./predictions.ts";
import { averageRates, type Rates, type TagScore, TagTally } from "./tag-scores.ts";
import { allRight, scoreFeatures } from "./target-scores.ts";

export interface Confusion {
  gold: string;
  predicted: string;
  count: number;
  /** Of all errors. */
  share: number;
}

export interface TaggingError extends Occurrence {
  gold: string;
  predicted: string;
  /** Whether the word was seen in training, if that is known. */
  known: boolean | null;
}

/** Fractions run from 0 to 1. One of no tokens is null, as are those that need a missing training vocabulary. */
export interface TargetEvaluation {
  /** Scored tokens: those with a gold tag. */
  tokens: number;
  unlabelled: number;
  correct: number;
  accuracy: number;
  knownTokens: number | null;
  knownAccuracy: number | null;
  unknownTokens: number | null;
  unknownAccuracy: number | null;
  /** Known words that had several tags in training. */
  ambiguousTokens: number | null;
  ambiguousAccuracy: number | null;
  sentences: number;
  /** The share of sentences without an error. */
  sentenceAccuracy: number;
  /** Null if the tags have no coarse level. */
  coarseAccuracy: number | null;
  /** Null unless the gold tags are chunk tags such as `B-NP`. */
  entities: EntityScores | null;
  /** Each tag that is gold or predicted somewhere, commonest first. */
  tags: TagScore[];
  macro: Rates;
  weighted: Rates;
  /** The confusion matrix's cells off the diagonal, largest first. Its diagonal is the tags' true positives. */
  confusions: Confusion[];
  errors: TaggingError[];
}

/** The first target's scores, and those of the others. */
export interface Evaluation extends TargetEvaluation {
  /** Each target's accuracy, by its name. */
  columns: Record<string, number>;
  /** The share of tokens with every target right. */
  allAccuracy: number;
  /** The targets after the first, without their lists of tags. */
  further: (Pick<
    TargetEvaluation,
    "tokens" | "accuracy" | "knownAccuracy" | "unknownAccuracy" | "confusions" | "errors"
  > & {
    name: string;
  })[];
  /** The features of FEATS, one by one; null if that is not scored. */
  features: TagScore[] | null;
}

export interface ScoreOptions {
  /** Gives the coarse level. Otherwise that of a tag such as `N_NN` is `N`. */
  tagset?: readonly { tag: string; coarse: string }[];
  /** How many errors to list for each target; all by default. */
  maxErrors?: number;
}

export function checkScorable({ labelNames, tokens }: Corpus, role: string): void {
  if (labelNames.length > 0) return;
  const fault = tokens.length === 0 ? "is empty" : "has no tags";
  throw new InputError(`the ${role} ${fault}; scoring needs at least one tagged sentence`);
}

/** The errors that stay errors at the coarse level, or null if that level merges no tags. */
function coarseErrors(tags: TagScore[], confusions: Confusion[], options: ScoreOptions): number | null {
  const listed = new Map(options.tagset?.map(({ tag, coarse }) => [tag, coarse]));
  const coarseOf = (tag: string): string => listed.get(tag) ?? (tag.split("_")[0] || tag);
  if (new Set(tags.map(({ tag }) => coarseOf(tag))).size === tags.length) return null;
  const errors = confusions.filter(({ gold, predicted }) => coarseOf(gold) !== coarseOf(predicted));
  return sumOf(errors, ({ count }) => count);
}

interface Answers extends Pick<TargetEvaluation, "sentences" | "confusions" | "errors"> {
  /** [one of FAMILIARITY] → tokens. */
  seen: number[];
  right: number[];
  rightByLabel: Int32Array;
  rightSentences: number;
}

/** One pass over the tokens that have a gold tag. */
function countAnswers(gold: Corpus, predictions: Predictions, maxErrors = Number.POSITIVE_INFINITY): Answers {
  const { familiarity } = predictions;
  const { labels, labelNames: names } = numberedLike(gold, predictions);
  const rightByLabel = new Int32Array(gold.labelNames.length);
  /** gold × names.length + predicted → count. */
  const mistakes = new Map<number, number>();
  const seen = [0, 0, 0];
  const right = [0, 0, 0];
  const errors: TaggingError[] = [];
  let sentences = 0;
  let rightSentences = 0;
  for (let sentence = 0; sentence < sentenceCount(gold); sentence++) {
    let isScored = false;
    let isRight = true;
    for (let token = gold.sentenceStarts[sentence]; token < gold.sentenceStarts[sentence + 1]; token++) {
      const label = gold.labels[token];
      if (label === UNLABELLED) continue;
      const kind = familiarity?.[token] ?? FAMILIARITY.unknown;
      seen[kind]++;
      isScored = true;
      if (labels[token] === label) {
        right[kind]++;
        rightByLabel[label]++;
        continue;
      }
      isRight = false;
      countOne(mistakes, label * names.length + labels[token]);
      if (errors.length >= maxErrors) continue;
      const known = familiarity ? kind !== FAMILIARITY.unknown : null;
      const mistake = { gold: names[label], predicted: names[labels[token]], known };
      errors.push(Object.assign(occurrenceOf(gold, token), mistake));
    }
    if (isScored) sentences++;
    if (isScored && isRight) rightSentences++;
  }
  const errorCount = sumOf(seen, Number) - sumOf(right, Number);
  const confusions = Array.from(mistakes, ([cell, count]) => ({
    gold: names[Math.floor(cell / names.length)],
    predicted: names[cell % names.length],
    count,
    share: count / errorCount,
  })).sort(
    (first, second) =>
      second.count - first.count ||
      byText(first.gold, second.gold) ||
      byText(first.predicted, second.predicted),
  );
  return { seen, right, rightByLabel, sentences, rightSentences, confusions, errors };
}

function scoreTarget(gold: Corpus, predictions: Predictions, options: ScoreOptions): TargetEvaluation {
  checkScorable(gold, "gold corpus");
  const { familiarity } = predictions;
  const { unknown, known, ambiguous } = FAMILIARITY;
  const { seen, right, rightByLabel, sentences, rightSentences, confusions, errors } = countAnswers(
    gold,
    predictions,
    options.maxErrors,
  );
  const tokens = sumOf(seen, Number);
  const correct = sumOf(right, Number);
  const tally = new TagTally();
  for (const [label, count] of rightByLabel.entries())
    if (count > 0) tally.of(gold.labelNames[label]).truePositives = count;
  for (const confusion of confusions) {
    tally.of(confusion.gold).falseNegatives += confusion.count;
    tally.of(confusion.predicted).falsePositives += confusion.count;
  }
  const tags = tally.scores();
  const isChunked = areChunkTags(gold.labelNames);
  const coarse = isChunked || gold.target === LEMMA ? null : coarseErrors(tags, confusions, options);
  const tokensOf = (...kinds: number[]): number | null =>
    familiarity ? sumOf(kinds, (kind) => seen[kind]) : null;
  const accuracyOf = (...kinds: number[]): number | null => {
    const total = tokensOf(...kinds);
    return total ? sumOf(kinds, (kind) => right[kind]) / total : null;
  };
  return {
    tokens,
    unlabelled: gold.tokens.length - tokens,
    correct,
    accuracy: correct / tokens,
    knownTokens: tokensOf(known, ambiguous),
    knownAccuracy: accuracyOf(known, ambiguous),
    unknownTokens: tokensOf(unknown),
    unknownAccuracy: accuracyOf(unknown),
    ambiguousTokens: tokensOf(ambiguous),
    ambiguousAccuracy: accuracyOf(ambiguous),
    sentences,
    sentenceAccuracy: rightSentences / sentences,
    coarseAccuracy: coarse === null ? null : 1 - coarse / tokens,
    entities: isChunked ? scoreEntities(gold, predictions) : null,
    tags,
    macro: averageRates(tags, () => 1),
    weighted: averageRates(tags, ({ support }) => support),
    confusions,
    errors,
  };
}

export function score(gold: Corpus, predictions: Predictions, options: ScoreOptions = {}): Evaluation {
  const [first, ...others] = targetsIn(gold);
  const pairs: [Target, Predictions][] = [[first, predictions]];
  for (const target of others) {
    const predicted = predictions.further?.find(({ name }) => name === target.name);
    // A fold may have no value of a column that is annotated only in part.
    if (predicted && target.labelNames.length > 0)
      pairs.push([target, { ...predicted, familiarity: predictions.familiarity }]);
  }
  const result = scoreTarget(gold, predictions, options);
  const further = pairs.slice(1).map(([{ name, ...target }, predicted]) => {
    const { tokens, accuracy, knownAccuracy, unknownAccuracy, confusions, errors } = scoreTarget(
      { ...gold, ...target, target: name },
      predicted,
      { maxErrors: options.maxErrors },
    );
    return { name, tokens, accuracy, knownAccuracy, unknownAccuracy, confusions, errors };
  });
  const feats = pairs.find(([{ name }]) => name === "FEATS");
  return {
    ...result,
    columns: Object.fromEntries([
      [first.name, result.accuracy],
      ...further.map(({ name, accuracy }) => [name, accuracy]),
    ]),
    allAccuracy: further.length > 0 ? allRight(pairs) : result.accuracy,
    further,
    features: feats ? scoreFeatures(...feats) : null,
  };
}
