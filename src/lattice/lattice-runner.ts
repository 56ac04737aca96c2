/** Runs Viterbi or forward-backward over a batch of sentences, whatever gives their scores. */
import { InputError } from "../errors.ts";
import type { Exports } from "../generated/tagging.ts";
import type { Region } from "../runtime/arena.ts";
import type { Batch } from "../words/batch.ts";
import type { WordStore } from "../words/store.ts";
import { rankPaths } from "./best-paths.ts";
import type { LatticeSpace } from "./lattice.ts";

export interface Scorer {
  space: LatticeSpace;
  /** Takes in a batch, before any of it is scored. */
  load(batch: Batch): void;
  /** Puts the scores of its sentences from `first` to `end` at the lattice's start. */
  score(batch: Batch, first: number, end: number): void;
}

/** Tokens are scored this many at a time, so that their references and scores stay in the nearest caches. */
export const WINDOW = 256;

/** Calls back with each run of sentences that fills a window, and with each sentence that is longer than one. */
export function inWindows(
  { sentenceCount, starts }: Batch,
  visit: (first: number, end: number) => void,
): void {
  for (let first = 0, end = 1; first < sentenceCount; first = end++) {
    const sentenceStarts = starts.view;
    while (end < sentenceCount && sentenceStarts[end + 1] - sentenceStarts[first] <= WINDOW) end++;
    visit(first, end);
  }
}

function impossible({ sentencesBefore }: Batch, sentence: number): InputError {
  return new InputError(
    `no tags satisfy the constraints on sentence ${sentencesBefore + sentence + 1}; loosen its hints`,
  );
}

export class LatticeRunner {
  readonly #kernels: Exports;
  readonly #scorer: Scorer;
  readonly #labelCount: number;
  readonly #paths: Region<Int32Array>;
  readonly #allowedStarts: Region<Int32Array>;
  readonly #allowedLabels: Region<Int32Array>;
  readonly #nonFinal: number[];

  /** `forbiddenEnds` has a 1 for each label that may not end a sentence. */
  constructor({ kernels, arena }: WordStore, scorer: Scorer, labelCount: number, forbiddenEnds?: Uint8Array) {
    this.#nonFinal = [...(forbiddenEnds ?? [])].flatMap((isForbidden, label) => (isForbidden ? [label] : []));
    this.#kernels = kernels;
    this.#scorer = scorer;
    this.#labelCount = labelCount;
    this.#paths = arena.region(Int32Array);
    this.#allowedStarts = arena.region(Int32Array);
    this.#allowedLabels = arena.region(Int32Array);
  }

  #begin(batch: Batch): void {
    const { allowed } = batch;
    this.#scorer.load(batch);
    if (!allowed) return;
    this.#allowedStarts.load(allowed.starts);
    this.#allowedLabels.load(allowed.labels);
  }

  /** Scores the sentences from `firstSentence` to `endSentence`, and rules out what they may not have. */
  #score(batch: Batch, firstSentence: number, endSentence: number): void {
    const { lattice, scores, stride } = this.#scorer.space;
    this.#scorer.score(batch, firstSentence, endSentence);
    const sentenceStarts = batch.starts.view;
    const first = sentenceStarts[firstSentence];
    const end = sentenceStarts[endSentence];
    for (const label of this.#nonFinal) {
      for (let next = firstSentence + 1; next <= endSentence; next++)
        scores.view[(sentenceStarts[next] - 1 - first) * stride + label] = -Infinity;
    }
    if (!batch.allowed) return;
    const starts = this.#allowedStarts.pointer + 4 * first;
    this.#kernels.restrictLabels(
      lattice.pointer,
      scores.pointer,
      starts,
      this.#allowedLabels.pointer,
      end - first,
    );
  }

  /** [token] → label on the best path. */
  decode(batch: Batch): Region<Int32Array> {
    const starts = batch.starts.pointer;
    const paths = this.#paths.reserve(batch.tokenCount).pointer;
    this.#begin(batch);
    inWindows(batch, (first, end) => {
      this.#score(batch, first, end);
      const failed = this.#kernels.decodeSentences(
        this.#scorer.space.lattice.pointer,
        starts + 4 * first,
        end - first,
        paths,
      );
      if (failed >= 0) throw impossible(batch, first + failed);
    });
    return this.#paths;
  }

  /** Runs forward-backward on each sentence that has tokens, and calls back while the lattice holds its results. */
  eachSentence(
    batch: Batch,
    visit: (sentence: number, first: number, length: number, logNormaliser: number) => void,
  ): void {
    const { sentenceStarts } = batch;
    const { space } = this.#scorer;
    this.#begin(batch);
    for (let sentence = 0; sentence < sentenceStarts.length - 1; sentence++) {
      const first = sentenceStarts[sentence];
      const length = sentenceStarts[sentence + 1] - first;
      if (length === 0) continue;
      this.#score(batch, sentence, sentence + 1);
      space.reserveMarginals(length);
      const logNormaliser = this.#kernels.forwardBackward(space.lattice.pointer, length);
      if (logNormaliser === -Infinity) throw impossible(batch, sentence);
      visit(sentence, first, length, logNormaliser);
    }
  }

  /** [token × label] → probability. */
  marginals(batch: Batch): Float32Array {
    const { space } = this.#scorer;
    const labelCount = this.#labelCount;
    const result = new Float32Array(batch.tokenCount * labelCount);
    this.eachSentence(batch, (_, first, length) => {
      const rows = space.marginals.view;
      for (let token = 0, at = first * labelCount; token < length; token++) {
        for (let label = 0; label < labelCount; label++)
          result[at++] = Math.min(1, rows[token * space.stride + label]);
      }
    });
    return result;
  }

  /** [sentence] → its `count` likeliest paths, or as many as are possible, best first. */
  bestPaths(batch: Batch, count: number): { labels: Int32Array; logProbability: number }[][] {
    const { lattice, scores, stride, transitions } = this.#scorer.space;
    const labelCount = this.#labelCount;
    const pairsVary = lattice.get("edgeStep") > 0;
    const choices = new Float32Array(labelCount);
    /** δ[token][label] + T[label][next label], from the δ rows that Viterbi leaves in place of the scores. */
    const scoreLabels = (token: number, path: Int32Array): Float32Array => {
      const isLast = token + 1 === path.length;
      if (pairsVary && !isLast) this.#kernels.loadTransitions(lattice.pointer, token + 1);
      const rows = scores.view;
      const matrix = transitions.view;
      for (let label = 0; label < labelCount; label++)
        choices[label] =
          rows[token * stride + label] + (isLast ? 0 : matrix[label * stride + path[token + 1]]);
      return choices;
    };
    const result = Array.from({ length: batch.sentenceCount }, () => [
      { labels: new Int32Array(0) as Int32Array, logProbability: 0 },
    ]);
    this.eachSentence(batch, (sentence, first, length, logNormaliser) => {
      const path = this.#paths.reserve(batch.tokenCount).pointer + 4 * first;
      this.#kernels.decodeSentences(
        lattice.pointer,
        batch.starts.pointer + 4 * sentence,
        1,
        this.#paths.pointer,
      );
      const ranked = rankPaths(length, scoreLabels, count);
      // Viterbi has overwritten the scores.
      this.#score(batch, sentence, sentence + 1);
      const best = Math.min(0, this.#kernels.pathScore(lattice.pointer, path, length) - logNormaliser);
      result[sentence] = ranked.map(({ path: labels, regret }) => ({
        labels,
        logProbability: best - regret,
      }));
    });
    return result;
  }

  /** [sentence] → ln p(labels | sentence). */
  logProbabilities(batch: Batch, labels: Int32Array): Float64Array {
    const result = new Float64Array(batch.sentenceCount);
    const paths = this.#paths.load(labels);
    this.eachSentence(batch, (sentence, first, length, logNormaliser) => {
      const score = this.#kernels.pathScore(this.#scorer.space.lattice.pointer, paths + 4 * first, length);
      result[sentence] = Math.min(0, score - logNormaliser);
    });
    return result;
  }
}
