import { type AnyCorpusInput, toAnyCorpus } from "../corpus/attribute-corpus.ts";
import { type Corpus, selectSentences, type Target } from "../corpus/corpus.ts";
import { StringInterner } from "../corpus/interner.ts";
import { checkCount, UsageError } from "../errors.ts";
import { withResources } from "../formats/resources/read.ts";
import { usableThreads, withThreads } from "../runtime/with-threads.ts";
import { type ModelOptions, type RunOptions, toFitOptions } from "../taggers/library-options.ts";
import { type Comparison, meanOf, spreadOf, type TaggerResult } from "./comparison.ts";
import { checkScorable, type Predictions, type ScoreOptions, score } from "./score.ts";
import { pairedPValue } from "./significance.ts";
import { dealFolds, findOverlap, type Split, sampleSentences, taggedSentences } from "./splits.ts";
import { sumOf } from "./tag-scores.ts";
import type { Contender, TrialRequest, TrialResult } from "./trial-job.ts";

/** An option of particular taggers goes to those of `taggers` that take it. */
export type CompareOptions = Omit<ModelOptions, "tagger" | "dev"> &
  RunOptions &
  ScoreOptions & {
    /** Names, or `name:preset`. */
    taggers: readonly string[];
    /** Cross-validates, which is the default, with 10. */
    folds?: number;
    /** Trains on the whole corpus and tests on this instead. */
    test?: AnyCorpusInput;
    /** Training sizes in tokens, for learning curves. Those beyond the training data are left out. */
    sizes?: readonly number[];
    /** Tunes each model's regularisation on a held-out part of its own training data. */
    tune?: boolean;
  };

/** One model, trained and tested. */
interface Outcome extends TrialResult {
  tagger: number;
  size: number | null;
  split: Split;
  trainingTokens: number;
  accuracy: number;
}

function tokensIn({ sentenceStarts: starts }: Corpus, sentences: Int32Array): number {
  return sentences.reduce((sum, sentence) => sum + starts[sentence + 1] - starts[sentence], 0);
}

function checkOptions({ taggers, folds, test, sizes = [] }: CompareOptions): void {
  if (!Array.isArray(taggers) || taggers.length === 0)
    throw new UsageError("name at least one tagger to compare");
  const repeated = taggers.find((tagger, index) => taggers.indexOf(tagger) < index);
  if (repeated) throw new UsageError(`the tagger ${repeated} is named twice; name each once`);
  if (test && folds !== undefined) throw new UsageError("give folds or test data, not both");
  checkCount("folds", folds ?? 2, 2);
  for (const size of sizes) checkCount("each size", size);
}

/** The folds' predictions, put back in the order of the corpus. */
function pool(gold: Corpus, outcomes: Outcome[]): Predictions {
  const gather = (valuesOf: (predictions: Predictions) => ArrayLike<number> | undefined): Int32Array => {
    const whole = new Int32Array(gold.tokens.length);
    for (const { split, predictions } of outcomes) {
      const values = valuesOf(predictions);
      let next = 0;
      for (const sentence of split.test)
        for (let token = gold.sentenceStarts[sentence]; token < gold.sentenceStarts[sentence + 1]; token++)
          whole[token] = values?.[next++] ?? 0;
    }
    return whole;
  };
  const poolLabels = (targetOf: (predictions: Predictions) => Predictions): Omit<Target, "name"> => {
    const names = new StringInterner();
    const labels = gather((predictions) => {
      const { labels, labelNames } = targetOf(predictions);
      const ids = labelNames.map((tag) => names.add(tag));
      return labels.map((label) => ids[label]);
    });
    return { labels, labelNames: names.strings };
  };
  const { familiarity, further } = outcomes[0].predictions;
  return {
    ...poolLabels((predictions) => predictions),
    familiarity: familiarity && new Uint8Array(gather((predictions) => predictions.familiarity)),
    further: further?.map(({ name }, index) => ({
      name,
      ...poolLabels((predictions) => (predictions.further as Target[])[index]),
    })),
  };
}

/** [sentence] → how many of its tokens have their gold tag. */
function correctBySentence(gold: Corpus, { labels, labelNames }: Predictions): Int32Array {
  const starts = gold.sentenceStarts;
  return starts.slice(1).map((end, sentence) => {
    let correct = 0;
    for (let token = starts[sentence]; token < end; token++)
      if (gold.labels[token] >= 0 && gold.labelNames[gold.labels[token]] === labelNames[labels[token]])
        correct++;
    return correct;
  });
}

function curveOf(outcomes: Outcome[], sizes: (number | null)[]): TaggerResult["curve"] {
  return sizes.map((size) => {
    const folds = outcomes.filter((outcome) => outcome.size === size);
    const tokens = Math.round(meanOf(folds, ({ trainingTokens }) => trainingTokens));
    return { size, tokens, ...spreadOf(folds.map(({ accuracy }) => accuracy)) };
  });
}

/** Trains and tests several taggers on the same splits, in worker threads. */
export async function compare(input: AnyCorpusInput, options: CompareOptions): Promise<Comparison> {
  checkOptions(options);
  const { taggers, folds = 10, test, sizes: asked = [], tune = false, ...others } = options;
  const { threads, signal, onProgress, tagset, maxErrors, ...training } = others;
  const { seed = 1 } = training;
  const corpus = toAnyCorpus(input);
  const gold = test ? toAnyCorpus(test) : corpus;
  checkScorable(corpus, "corpus");
  checkScorable(gold, "test corpus");
  const fitOptions = await withResources(corpus, await toFitOptions(training), options, taggers);
  const dealt = test ? undefined : dealFolds(corpus, seed);
  const splits: Split[] = dealt ? [] : [{ training: taggedSentences(corpus), test: taggedSentences(gold) }];
  while (dealt && splits.length < folds) splits.push(dealt.split(splits.length, folds));
  const fewest = splits.reduce((least, split) => Math.min(least, tokensIn(corpus, split.training)), Infinity);
  const sizes = [...[...new Set(asked)].filter((size) => size < fewest).sort((a, b) => a - b), null];

  // Trials are taken from the end. The largest, and usually the last named, are slowest and so start first.
  const trials = sizes.flatMap((size) =>
    taggers.flatMap((_, tagger) => splits.map((split) => ({ tagger, size, split }))),
  );
  const outcomes = new Array<Outcome>(trials.length);
  await withThreads(Math.min(usableThreads(threads), trials.length), signal, async (workers) => {
    const plan: TrialRequest = { step: "plan", taggers: [...taggers], options: fitOptions, tune };
    const contenders = await workers[0].call<Contender[]>("trial", plan);
    let finished = 0;
    await Promise.all(
      workers.map(async (worker) => {
        for (let trial = trials.pop(); trial; trial = trials.pop()) {
          const { tagger, size, split } = trial;
          const place = trials.length;
          const chosen = size === null ? split.training : sampleSentences(corpus, split.training, size, seed);
          const request: TrialRequest = {
            step: "try",
            training: selectSentences(corpus, chosen),
            test: selectSentences(gold, split.test),
            ...contenders[tagger],
            weigh: size === null && split === splits[0],
          };
          const result = await worker.call<TrialResult>("trial", request);
          const { accuracy } = score(request.test, result.predictions, { maxErrors: 0 });
          outcomes[place] = { ...trial, ...result, accuracy, trainingTokens: request.training.tokens.length };
          onProgress?.({ stage: taggers[tagger], fraction: ++finished / outcomes.length });
        }
      }),
    );
  });

  const correct: Int32Array[] = [];
  const results = taggers.map((tagger, index): TaggerResult => {
    const own = outcomes.filter((outcome) => outcome.tagger === index);
    const whole = own.filter(({ size }) => size === null);
    const foldAccuracies = whole.map(({ accuracy }) => accuracy);
    const predictions = pool(gold, whole);
    correct.push(correctBySentence(gold, predictions));
    return {
      tagger,
      ...spreadOf(foldAccuracies),
      foldAccuracies,
      trainingSeconds: meanOf(whole, ({ trainingSeconds }) => trainingSeconds),
      tokensPerSecond:
        sumOf(whole, (fold) => fold.predictions.labels.length) / sumOf(whole, (fold) => fold.taggingSeconds),
      modelBytes: whole[0].modelBytes,
      curve: curveOf(own, sizes),
      evaluation: score(gold, predictions, { tagset: tagset ?? fitOptions.language?.tagset, maxErrors }),
    };
  });
  return {
    folds: dealt ? folds : null,
    seed,
    overlap: dealt ? { sentences: 0, tokens: 0, numbers: [] } : findOverlap(corpus, gold),
    repeats: dealt?.repeats ?? 0,
    results,
    pairs: results.flatMap((second, later) =>
      results.slice(0, later).map((first, earlier) => ({
        first: first.tagger,
        second: second.tagger,
        gain: second.accuracy - first.accuracy,
        pValue: pairedPValue(
          correct[later].map((count, sentence) => count - correct[earlier][sentence]),
          seed,
        ),
      })),
    ),
  };
}
