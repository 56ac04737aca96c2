import { type AnyCorpusInput, toAnyCorpus } from "../corpus/attribute-corpus.ts";
import { type Corpus, type Labelling, selectSentences, type Target } from "../corpus/corpus.ts";
import { StringInterner } from "../corpus/interner.ts";
import { checkCount, UsageError } from "../errors.ts";
import { withResources } from "../formats/resources/read.ts";
import type { Thread } from "../runtime/thread.ts";
import { usableThreads } from "../runtime/with-threads.ts";
import { placeFold } from "../taggers/fitting/folds.ts";
import { withTrainers } from "../taggers/fitting/with-trainers.ts";
import { type ModelOptions, type RunOptions, toFitOptions } from "../taggers/options/library-options.ts";
import { type Comparison, spreadOf, type TaggerResult } from "./comparison.ts";
import { countTags, meanOf, sumOf } from "./counting.ts";
import { numberedLike, type Predictions, type Tagging } from "./predictions.ts";
import { checkScorable, type ScoreOptions, score } from "./score.ts";
import { pairedPValue } from "./significance.ts";
import { dealFolds, findOverlap, type Split, sampleSentences, taggedSentences } from "./splits.ts";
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

/** What every tagger is trained and tested on. */
interface Experiment {
  corpus: Corpus;
  gold: Corpus;
  splits: Split[];
  /** Ascending, and ending with null for all the training data. */
  sizes: (number | null)[];
  seed: number;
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
  const gather = (valuesOf: (predictions: Predictions) => ArrayLike<number>): Int32Array => {
    const whole = new Int32Array(gold.tokens.length);
    for (const { split, predictions } of outcomes) placeFold(whole, gold, split.test, valuesOf(predictions));
    return whole;
  };
  const poolLabels = (targetOf: (predictions: Predictions) => Tagging): Labelling => {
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
    familiarity:
      familiarity && new Uint8Array(gather((predictions) => predictions.familiarity as Uint8Array)),
    further: further?.map(({ name }, index) => ({
      name,
      ...poolLabels((predictions) => (predictions.further as Target[])[index]),
    })),
  };
}

/** [sentence] → how many of its tokens have their gold tag. */
function correctBySentence(gold: Corpus, predictions: Tagging): Int32Array {
  const starts = gold.sentenceStarts;
  const { labels } = numberedLike(gold, predictions);
  return starts.slice(1).map((end, sentence) => {
    let correct = 0;
    for (let token = starts[sentence]; token < end; token++)
      if (labels[token] === gold.labels[token]) correct++;
    return correct;
  });
}

function accuracyOf(gold: Corpus, predictions: Tagging): number {
  const correct = correctBySentence(gold, predictions).reduce((sum, count) => sum + count, 0);
  return correct / sumOf(countTags(gold), ({ count }) => count);
}

function curveOf(outcomes: Outcome[], sizes: (number | null)[]): TaggerResult["curve"] {
  return sizes.map((size) => {
    const folds = outcomes.filter((outcome) => outcome.size === size);
    const tokens = Math.round(meanOf(folds, ({ trainingTokens }) => trainingTokens));
    return { size, tokens, ...spreadOf(folds.map(({ accuracy }) => accuracy)) };
  });
}

/** Trains and tests each contender at each size on each split. `onDone` hears of a contender and the share done. */
async function runTrials(
  { corpus, gold, splits, sizes, seed }: Experiment,
  contenders: Contender[],
  workers: Thread[],
  onDone: (tagger: number, fraction: number) => void,
): Promise<Outcome[]> {
  // Trials are taken from the end. The largest, and usually the last named, are slowest and so start first.
  const trials = sizes.flatMap((size) =>
    contenders.flatMap((_, tagger) => splits.map((split) => ({ tagger, size, split }))),
  );
  const outcomes = new Array<Outcome>(trials.length);
  let finished = 0;
  const keepBusy = async (worker: Thread): Promise<void> => {
    for (let trial = trials.pop(); trial; trial = trials.pop()) {
      const { tagger, size, split } = trial;
      const place = trials.length;
      const chosen = size === null ? split.training : sampleSentences(corpus, split.training, size, seed);
      const [training, test] = [selectSentences(corpus, chosen), selectSentences(gold, split.test)];
      const weigh = size === null && split === splits[0];
      const request: TrialRequest = { step: "try", training, test, ...contenders[tagger], weigh };
      const result = await worker.call<TrialResult>("trial", request);
      const accuracy = accuracyOf(test, result.predictions);
      outcomes[place] = { ...trial, ...result, accuracy, trainingTokens: training.tokens.length };
      onDone(tagger, ++finished / outcomes.length);
    }
  };
  await Promise.all(workers.map(keepBusy));
  return outcomes;
}

/** One tagger's result from its outcomes, and [sentence] → how many tokens it got right. */
function summarise(
  { gold, sizes }: Experiment,
  tagger: string,
  outcomes: Outcome[],
  scoring: ScoreOptions,
): { result: TaggerResult; correct: Int32Array } {
  const whole = outcomes.filter(({ size }) => size === null);
  const foldAccuracies = whole.map(({ accuracy }) => accuracy);
  const predictions = pool(gold, whole);
  const result = {
    tagger,
    ...spreadOf(foldAccuracies),
    foldAccuracies,
    trainingSeconds: meanOf(whole, ({ trainingSeconds }) => trainingSeconds),
    tokensPerSecond:
      sumOf(whole, (fold) => fold.predictions.labels.length) / sumOf(whole, (fold) => fold.taggingSeconds),
    modelBytes: whole[0].modelBytes,
    curve: curveOf(outcomes, sizes),
    evaluation: score(gold, predictions, scoring),
  };
  return { result, correct: correctBySentence(gold, predictions) };
}

/** Trains and tests several taggers on the same splits, in worker threads. */
export async function compare(input: AnyCorpusInput, options: CompareOptions): Promise<Comparison> {
  checkOptions(options);
  const { taggers, folds = 10, test, sizes: asked = [], tune = false, ...others } = options;
  const { threads, signal, onProgress, tagset, maxErrors, ...training } = others;
  const { seed = 1 } = training;
  const mostTrials = taggers.length * (test ? 1 : folds) * (asked.length + 1);
  return withTrainers(Math.min(usableThreads(threads), mostTrials), signal, async (workers) => {
    const corpus = toAnyCorpus(input);
    const gold = test ? toAnyCorpus(test) : corpus;
    checkScorable(corpus, "corpus");
    checkScorable(gold, "test corpus");
    const fitOptions = await withResources(corpus, await toFitOptions(training), options, taggers);
    const dealt = test ? undefined : dealFolds(corpus, seed);
    const splits: Split[] = dealt ? [] : [{ training: taggedSentences(corpus), test: taggedSentences(gold) }];
    while (dealt && splits.length < folds) splits.push(dealt.split(splits.length, folds));
    const fewest = splits.reduce(
      (least, split) => Math.min(least, tokensIn(corpus, split.training)),
      Infinity,
    );
    const sizes = [...[...new Set(asked)].filter((size) => size < fewest).sort((a, b) => a - b), null];
    const experiment = { corpus, gold, splits, sizes, seed };

    const plan: TrialRequest = { step: "plan", taggers: [...taggers], options: fitOptions, tune };
    const contenders = await workers[0].call<Contender[]>("trial", plan);
    const outcomes = await runTrials(experiment, contenders, workers, (tagger, fraction) =>
      onProgress?.({ stage: taggers[tagger], fraction }),
    );
    const scoring = { tagset: tagset ?? fitOptions.language?.tagset, maxErrors };
    const summaries = taggers.map((name, index) => {
      const own = outcomes.filter(({ tagger }) => tagger === index);
      return summarise(experiment, name, own, scoring);
    });
    return {
      folds: dealt ? folds : null,
      seed,
      overlap: dealt ? { sentences: 0, tokens: 0, numbers: [] } : findOverlap(corpus, gold),
      repeats: dealt?.repeats ?? 0,
      results: summaries.map(({ result }) => result),
      pairs: summaries.flatMap((second, later) =>
        summaries.slice(0, later).map((first) => ({
          first: first.result.tagger,
          second: second.result.tagger,
          gain: second.result.accuracy - first.result.accuracy,
          pValue: pairedPValue(
            second.correct.map((count, sentence) => count - first.correct[sentence]),
            seed,
          ),
        })),
      ),
    };
  });
}
