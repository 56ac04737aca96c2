/** The results of comparing taggers. */

import { meanOf, sumOf } from "./counting.ts";
import type { Evaluation } from "./score.ts";
import type { Overlap } from "./splits.ts";

export interface Spread {
  /** The mean over the folds. */
  accuracy: number;
  /** The folds' sample standard deviation; null for a single test set. */
  deviation: number | null;
}

export interface CurvePoint extends Spread {
  /** The size asked for, or null for all the training data. */
  size: number | null;
  /** The tokens trained on, as a mean over the folds. Sentences are never cut. */
  tokens: number;
}

export interface TaggerResult extends Spread {
  tagger: string;
  foldAccuracies: number[];
  /** The mean for one fold, on one thread, without any tuning. */
  trainingSeconds: number;
  /** On one thread, with a model that has tagged nothing yet. */
  tokensPerSecond: number;
  /** The size of the first fold's model file. */
  modelBytes: number;
  /** Accuracy by training size, ending with all the training data. */
  curve: CurvePoint[];
  /** The folds' predictions, scored together. */
  evaluation: Evaluation;
}

export interface PairResult {
  first: string;
  second: string;
  /** The second's accuracy less the first's. */
  gain: number;
  /** From a two-sided paired randomisation test over sentences. It is never below 0.0001. */
  pValue: number;
}

export interface Comparison {
  /** Null if a test set was given. */
  folds: number | null;
  seed: number;
  /** Test sentences that also occur in the training data. Folds have none. */
  overlap: Overlap;
  /** Sentences that repeat an earlier one, and were put in its fold. */
  repeats: number;
  results: TaggerResult[];
  /** Every pair, in the order in which the taggers were named. */
  pairs: PairResult[];
}

export function spreadOf(accuracies: number[]): Spread {
  const accuracy = meanOf(accuracies, Number);
  const squares = sumOf(accuracies, (each) => (each - accuracy) ** 2);
  return { accuracy, deviation: accuracies.length > 1 ? Math.sqrt(squares / (accuracies.length - 1)) : null };
}

export interface ConfusionChange {
  gold: string;
  predicted: string;
  before: number;
  after: number;
  /** (before - after) / before, which is negative for an increase; null for a confusion that is new. */
  reduction: number | null;
}

/** How each confusion changes from one tagger to another on the same text, the first one's commonest first. */
export function confusionChanges(first: Evaluation, second: Evaluation): ConfusionChange[] {
  const changes = new Map<string, Omit<ConfusionChange, "reduction">>();
  for (const [side, { confusions }] of Object.entries({ before: first, after: second })) {
    for (const { gold, predicted, count } of confusions) {
      const key = JSON.stringify([gold, predicted]);
      changes.set(key, { gold, predicted, before: 0, after: 0, ...changes.get(key), [side]: count });
    }
  }
  return [...changes.values()].map((change) => {
    const { before, after } = change;
    return { ...change, reduction: before ? (before - after) / before : null };
  });
}
