/** The loop of every optimiser that updates the weights as it goes through the corpus. */

import { Random } from "../random.ts";
import { range } from "../runtime/range.ts";
import type { Progress, RunContext } from "./optimiser.ts";

/** A segment's steps are all taken from one point, so they add up, and past this length they overshoot. */
const LONGEST_SEGMENT = 200;
/** The length of a usual sentence, for which the rates are made. */
const USUAL_SEGMENT = 25;

/**
 * [segment + 1] → first token. A segment is a sentence or, of one that is longer than `longest`, a part of the usual
 * length. Its tokens keep the attributes that they have in the whole sentence.
 */
export function segmentsOf(sentenceStarts: Int32Array, longest = LONGEST_SEGMENT): Int32Array {
  const starts = [0];
  for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
    const first = sentenceStarts[sentence - 1];
    const length = sentenceStarts[sentence] - first;
    const parts = length > longest ? Math.ceil(length / USUAL_SEGMENT) : 1;
    for (let part = 1; part <= parts; part++) starts.push(first + Math.floor((part * length) / parts));
  }
  return Int32Array.from(starts);
}

export interface Schedule {
  stage: string;
  segmentCount: number;
  /** There is always at least one. */
  epochs: number;
  keepsOrder?: boolean;
}

/** Visits the segments in `order`, for an epoch from 0. It may add to the progress report, and end the run. */
export type Epoch = (
  order: Int32Array,
  epoch: number,
) => Partial<Progress> & { objective: number; isLast?: boolean };

export function runEpochs(
  { stage, segmentCount, epochs, keepsOrder }: Schedule,
  { seed, report }: Omit<RunContext, "team">,
  runEpoch: Epoch,
): { objective: number; passes: number } {
  const random = new Random(seed);
  for (let passes = 1; ; passes++) {
    const order = keepsOrder ? range(segmentCount) : random.permutation(segmentCount);
    const { isLast, ...progress } = runEpoch(order, passes - 1);
    report({ stage, fraction: Math.min(1, passes / epochs), passes, ...progress });
    if (isLast || passes >= epochs) return { objective: progress.objective, passes };
  }
}
