import { type AnyCorpusInput, toAnyCorpus } from "../corpus/attribute-corpus.ts";
import type { Corpus, Sentences } from "../corpus/corpus.ts";
import { normalizeCorpus } from "../corpus/normalized.ts";
import { InputError } from "../errors.ts";
import type { Vocabulary } from "../taggers/contents.ts";
import type { Tagger } from "../taggers/tagger.ts";
import { vocabularyOf } from "../taggers/vocabulary.ts";
import { normalize, normalizerOf } from "../text/normalize.ts";
import { occurrenceOf } from "./contexts.ts";
import { type Evaluation, FAMILIARITY, type Predictions, type ScoreOptions, score } from "./score.ts";

/** The prediction for a token that another tool left without a tag. */
const NO_TAG = "(none)";

function familiarityOf(text: Sentences, vocabulary: Vocabulary, spell: (word: string) => string): Uint8Array {
  const kinds = new Map<string, number>();
  for (const word of vocabulary.words) kinds.set(word, FAMILIARITY.known);
  for (const word of vocabulary.ambiguous) kinds.set(word, FAMILIARITY.ambiguous);
  const kindOfType = text.types.columns[0].map((word) => kinds.get(spell(word)) ?? FAMILIARITY.unknown);
  return new Uint8Array(text.tokens.map((type) => kindOfType[type]));
}

/** A tagger's labels for some sentences, with what it knew of each word. */
export function predictionsOf(tagger: Tagger, sentences: Sentences, labels: Int32Array): Predictions {
  const { vocabulary, normalization } = tagger.contents;
  const familiarity = vocabulary && familiarityOf(sentences, vocabulary, normalizerOf(normalization));
  return { labels, labelNames: tagger.labels, familiarity };
}

export interface EvaluateOptions extends ScoreOptions {
  /** The training data, which tells known words from unknown. A tagloom model remembers its own. */
  training?: AnyCorpusInput;
}

function familiarityFrom(training: AnyCorpusInput, gold: Corpus): Uint8Array {
  return familiarityOf(gold, vocabularyOf(normalizeCorpus(toAnyCorpus(training))), normalize);
}

/** Tags a corpus and scores the result against the corpus's own tags. */
export function evaluate(tagger: Tagger, input: AnyCorpusInput, options: EvaluateOptions = {}): Evaluation {
  const gold = toAnyCorpus(input);
  const predictions = predictionsOf(tagger, gold, tagger.decode(gold));
  if (options.training) predictions.familiarity = familiarityFrom(options.training, gold);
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
  const predictions: Predictions = {
    labels: predicted.labels.map((label) => (label < 0 ? predicted.labelNames.length : label)),
    labelNames: [...predicted.labelNames, NO_TAG],
  };
  if (options.training) predictions.familiarity = familiarityFrom(options.training, gold);
  return score(gold, predictions, options);
}
