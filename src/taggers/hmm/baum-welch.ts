/**
 * Baum-Welch re-estimation on untagged text.
 *
 * A pass takes the expected counts from forward-backward, and moves every distribution part of the way to its
 * maximum-likelihood estimate: θ ← (1 - STEP) · θ + STEP · θ̂. The expected log-likelihood is concave in θ, so
 * this cannot lower it, nor therefore the likelihood of the text (generalised EM). Stopping short keeps a share
 * of the first model's smoothing, which a full step would wipe out.
 */

import { type Sentences, sentenceCount } from "../../corpus/corpus.ts";
import { PairTable } from "../../corpus/pair-table.ts";
import type { Allowed } from "../../words/batch.ts";
import { Engine } from "../tagging/engine.ts";
import type { HmmDecoder } from "./decoder.ts";
import type { HmmLattice } from "./lattice.ts";
import { type AdaptedWords, type HmmModel, sharesOf, type Transitions } from "./model.ts";

export type AdaptedHmm = HmmModel & { adapted: AdaptedWords };

const STEP = 0.5;
/** Smaller expected counts make no new n-gram. */
const LEAST_COUNT = 1e-4;
/** Keeps probabilities within single precision however many passes are run. */
const LEAST_PROBABILITY = 1e-15;

/** A model's lattice, with these sentences in it. */
function latticeOf(model: HmmModel, sentences: Sentences, allowed?: Allowed): HmmLattice {
  const engine = new Engine({ model, normalization: "none" });
  return (engine.decoder as HmmDecoder).load(Object.assign(engine.prepare(sentences), { allowed }));
}

/**
 * The same model with an emission table for these words, which must be distinct. A guess is a probability only up to
 * a factor, so the table is scaled until no state's emissions sum to more than 1.
 */
export function tabulateEmissions(model: HmmModel, words: string[], allowed: Allowed): AdaptedHmm {
  const tokens = Int32Array.from(words.keys());
  const sentenceStarts = new Int32Array(words.length + 1).map((_, word) => word);
  const lattice = latticeOf(model, { types: { columns: [words] }, tokens, sentenceStarts }, allowed);
  const rows = words.map((_, token) => lattice.candidatesAt(token));
  const starts = new Int32Array(rows.length + 1);
  for (const [row, { length }] of rows.entries()) starts[row + 1] = starts[row] + length;
  const entries = rows.flat();
  const sums = new Float64Array(lattice.boundary);
  for (const { state, emission } of entries) sums[state] += emission;
  const scale = Math.max(1, ...sums);
  const adapted: AdaptedWords = {
    words,
    starts,
    states: Uint16Array.from(entries, ({ state }) => state),
    labels: Uint16Array.from(entries, ({ label }) => label),
    emissions: Float32Array.from(entries, ({ emission }) => Math.max(emission / scale, LEAST_PROBABILITY)),
  };
  return { ...model, adapted };
}

function stepTransitions(old: Transitions, grams: PairTable, expected: number[]): Transitions {
  const parents = grams.firsts.slice(0, grams.size);
  const totals = new Float64Array(grams.size);
  for (let gram = 0; gram < grams.size; gram++)
    if (expected[gram] > 0) totals[parents[gram]] += expected[gram];
  const shares = sharesOf(old);
  const counts = new Float32Array(grams.size);
  const backoffs = new Float32Array(grams.size).fill(1);
  counts.set(old.counts);
  backoffs.set(old.backoffs);
  for (let gram = 0; gram < grams.size; gram++) {
    if (totals[gram] > 0) backoffs[gram] = Math.max((1 - STEP) * backoffs[gram], LEAST_PROBABILITY);
    const total = totals[parents[gram]];
    if (total > 0) counts[gram] = (1 - STEP) * (shares[gram] ?? 0) + (STEP * expected[gram]) / total;
  }
  return { parents, states: new Uint16Array(grams.seconds.subarray(0, grams.size)), counts, backoffs };
}

function stepEmissions(old: AdaptedWords, expected: Float64Array, stateCount: number): AdaptedWords {
  const totals = new Float64Array(stateCount);
  for (const [entry, state] of old.states.entries()) totals[state] += expected[entry];
  const emissions = old.emissions.map((emission, entry) => {
    const estimate = expected[entry] / (totals[old.states[entry]] || 1);
    return Math.max((1 - STEP) * emission + STEP * estimate, LEAST_PROBABILITY);
  });
  return { ...old, emissions };
}

/** One pass over text whose types are the model's adapted words. The likelihood is that of the model given. */
export function reestimate(model: AdaptedHmm, raw: Sentences): { next: AdaptedHmm; logLikelihood: number } {
  const { transitions, adapted, order } = model;
  const lattice = latticeOf(model, raw);
  const { boundary } = lattice;
  // The boundary is one more entry, after the words'.
  const states = Uint16Array.from([...adapted.states, boundary]);
  const grams = PairTable.of(transitions.parents, transitions.states);
  const gramCounts = new Array<number>(grams.size).fill(0);
  const entryCounts = new Float64Array(states.length);
  const addGram = (parent: number, state: number, count: number): number => {
    const gram = grams.add(parent, state);
    gramCounts[gram] = (gramCounts[gram] ?? 0) + count;
    return gram;
  };
  let total = 0;
  for (let sentence = 0; sentence < sentenceCount(raw); sentence++) {
    const [start, end] = raw.sentenceStarts.subarray(sentence, sentence + 2);
    const entryAt = (token: number, edge: number): number =>
      token < start || token >= end ? adapted.states.length + edge : adapted.starts[raw.tokens[token] + edge];
    const { triples, logLikelihood } = lattice.triples(start, end);
    total += logLikelihood;
    for (let token = end, next = 0; token >= start; token--) {
      const [firstStart, firstEnd] = [entryAt(token - 2, 0), entryAt(token - 2, 1)];
      const [secondStart, secondEnd] = [entryAt(token - 1, 0), entryAt(token - 1, 1)];
      for (let third = entryAt(token, 0); third < entryAt(token, 1); third++) {
        for (let second = secondStart; second < secondEnd; second++) {
          for (let first = firstStart; first < firstEnd; first++) {
            const count = triples[next++];
            entryCounts[third] += count;
            if (count < LEAST_COUNT) continue;
            const context = order === 2 ? addGram(states[first], states[second], 0) : states[second];
            addGram(context, states[third], count);
          }
        }
      }
    }
  }
  return {
    next: {
      ...model,
      transitions: stepTransitions(transitions, grams, gramCounts),
      adapted: stepEmissions(adapted, entryCounts, boundary),
    },
    logLikelihood: total,
  };
}
