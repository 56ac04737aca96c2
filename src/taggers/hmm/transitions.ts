/** Estimates transition probabilities from sequences of states. */

import { PairTable } from "../../corpus/pair-table.ts";
import { stateCountOf, type Transitions } from "./model.ts";

/** The count of a state that never occurs. A hint may still ask for it. */
export const UNSEEN_COUNT = 0.5;
/** No context gives less than this to the shorter one, so that no path is impossible. */
const LEAST_BACKOFF = 1e-6;
/** Each different state after a context counts as this many unseen ones. */
const BIGRAM_NOVELTY = 3;
const TRIGRAM_NOVELTY = 5;
const TRIGRAM_DISCOUNT = 0.75;

/** Counts n-grams of up to `order + 1` states. Those that hold an unlabelled token (state -1) are left out. */
export function countTransitions(
  states: Int32Array,
  sentenceStarts: Int32Array,
  boundary: number,
  order: number,
): Transitions {
  const grams = new PairTable(states.length >> 2);
  const counts = new Int32Array(boundary + 2 + 2 * (states.length + sentenceStarts.length));
  for (let state = 0; state <= boundary; state++) grams.add(-1, state);
  const opening = grams.add(boundary, boundary);
  for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
    let previous = boundary;
    let context = opening;
    for (let token = sentenceStarts[sentence - 1], end = sentenceStarts[sentence]; token <= end; token++) {
      const state = token < end ? states[token] : boundary;
      const pair = state < 0 || previous < 0 ? -1 : grams.add(previous, state);
      if (state >= 0) counts[state]++;
      if (pair >= 0) counts[pair]++;
      if (pair >= 0 && context >= 0 && order === 2) counts[grams.add(context, state)]++;
      previous = state;
      context = pair;
    }
  }
  const estimated = new Float32Array(counts.subarray(0, grams.size));
  for (let state = 0; state <= boundary; state++) estimated[state] ||= UNSEEN_COUNT;
  return {
    parents: grams.firsts.slice(0, grams.size),
    states: new Uint16Array(grams.seconds.subarray(0, grams.size)),
    counts: estimated,
    backoffs: new Float32Array(grams.size).fill(1),
  };
}

/** [n-gram] → the sum of its children's counts, and how many of them were seen. */
function childrenOf({ parents, counts }: Transitions): { totals: Float64Array; kinds: Int32Array } {
  const totals = new Float64Array(parents.length);
  const kinds = new Int32Array(parents.length);
  for (let gram = 0; gram < parents.length; gram++) {
    if (parents[gram] < 0 || counts[gram] === 0) continue;
    totals[parents[gram]] += counts[gram];
    kinds[parents[gram]]++;
  }
  return { totals, kinds };
}

/**
 * Sets each context's backoff from how many different states follow it (Witten and Bell, 1991). Trigram counts are
 * first discounted, since most are 1 by chance.
 */
export function smoothByWittenBell(transitions: Transitions): void {
  const { parents, counts } = transitions;
  const stateCount = stateCountOf(transitions);
  for (let gram = stateCount; gram < parents.length; gram++) {
    if (parents[gram] >= stateCount) counts[gram] -= TRIGRAM_DISCOUNT;
  }
  const { totals, kinds } = childrenOf(transitions);
  for (let gram = 0; gram < totals.length; gram++) {
    const novel = (gram < stateCount ? BIGRAM_NOVELTY : TRIGRAM_NOVELTY) * kinds[gram];
    if (novel > 0) transitions.backoffs[gram] = novel / (novel + totals[gram]);
  }
}

/**
 * Sets the backoffs from one weight for each order, and gives the weights, unigram first (Brants, 2000, figure 1).
 * Each longest n-gram adds its count to the order that best predicts it once it is itself deleted; ties share it.
 * A context that was never seen passes its weight to the shorter ones.
 */
export function smoothByDeletedInterpolation(transitions: Transitions, order: number): number[] {
  const { parents, states, counts, backoffs } = transitions;
  const { totals } = childrenOf(transitions);
  const grams = PairTable.of(parents, states);
  const stateCount = stateCountOf(transitions);
  const tokenCount = counts.subarray(0, stateCount).reduce((sum, count) => sum + Math.floor(count), 0);
  const deleted = (gram: number): number => {
    const total = gram < stateCount ? tokenCount : totals[parents[gram]];
    return total > 1 ? (counts[gram] - 1) / (total - 1) : 0;
  };
  const votes = new Array<number>(order + 1).fill(0);
  for (let gram = stateCount; gram < parents.length; gram++) {
    const isTrigram = parents[gram] >= stateCount;
    if (order === 2 && !isTrigram) continue;
    const shorter = isTrigram ? [grams.find(states[parents[gram]], states[gram])] : [];
    const estimates = [states[gram], ...shorter, gram].map(deleted);
    const best = Math.max(...estimates);
    const winners = estimates.filter((estimate) => estimate === best).length;
    for (let length = 0; length <= order; length++) {
      if (estimates[length] === best) votes[length] += counts[gram] / winners;
    }
  }
  const total = votes.reduce((sum, vote) => sum + vote) || 1;
  const [unigram, bigram, trigram] = votes.map((vote) => vote / total);
  for (let gram = 0; gram < parents.length; gram++) {
    if (totals[gram] === 0) continue;
    const backoff = gram < stateCount ? unigram / (unigram + bigram || 1) : 1 - trigram;
    backoffs[gram] = Math.max(backoff, LEAST_BACKOFF);
  }
  return order === 2 ? [unigram, bigram, trigram] : [unigram, bigram];
}
