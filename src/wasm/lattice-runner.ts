/** Runs Viterbi or forward-backward over a batch of sentences, whatever gives their scores. */
import { InputError } from "../errors.ts";
import type { Exports } from "../generated/tagging.ts";
import type { Block } from "./arena.ts";
import { WINDOW } from "./crf-scorer.ts";
import type { LatticeSpace } from "./lattice.ts";
import type { Instance } from "./loader.ts";

/** Sentences, with the labels that their tokens may take if that is restricted. */
export interface Outline {
  sentenceStarts: Int32Array;
  allowed?: { starts: Int32Array; labels: Int32Array };
}

export interface Scorer {
  space: LatticeSpace;
  /** Puts the scores of the batch's tokens from `first` to `end` at the lattice's start. */
  score(first: number, end: number): void;
}

function impossible(sentence: number): InputError {
  return new InputError(`no tags satisfy the constraints on sentence ${sentence + 1}; loosen its hints`);
}

export class LatticeRunner {
  readonly #kernels: Exports;
  readonly #scorer: Scorer;
  readonly #labelCount: number;
  readonly #starts: Block<Int32Array>;
  readonly #paths: Block<Int32Array>;
  readonly #allowedStarts: Block<Int32Array>;
  readonly #allowedLabels: Block<Int32Array>;

  constructor({ kernels, arena }: Instance<Exports>, scorer: Scorer, labelCount: number) {
    this.#kernels = kernels;
    this.#scorer = scorer;
    this.#labelCount = labelCount;
    this.#starts = arena.block(Int32Array);
    this.#paths = arena.block(Int32Array);
    this.#allowedStarts = arena.block(Int32Array);
    this.#allowedLabels = arena.block(Int32Array);
  }

  #begin({ allowed }: Outline): void {
    if (!allowed) return;
    this.#allowedStarts.load(allowed.starts);
    this.#allowedLabels.load(allowed.labels);
  }

  #score({ allowed }: Outline, first: number, end: number): void {
    const { lattice, scores } = this.#scorer.space;
    this.#scorer.score(first, end);
    if (!allowed) return;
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
  decode(batch: Outline): Int32Array {
    const { sentenceStarts } = batch;
    const count = sentenceStarts.length - 1;
    const starts = this.#starts.load(sentenceStarts);
    const paths = this.#paths.reserve(sentenceStarts[count]).pointer;
    this.#begin(batch);
    for (let first = 0, end = 1; first < count; first = end++) {
      while (end < count && sentenceStarts[end + 1] - sentenceStarts[first] <= WINDOW) end++;
      this.#score(batch, sentenceStarts[first], sentenceStarts[end]);
      const failed = this.#kernels.decodeSentences(
        this.#scorer.space.lattice.pointer,
        starts + 4 * first,
        end - first,
        paths,
      );
      if (failed >= 0) throw impossible(first + failed);
    }
    return this.#paths.view.slice(0, sentenceStarts[count]);
  }

  /** Runs forward-backward on each sentence that has tokens, and calls back while the lattice holds its results. */
  eachSentence(
    batch: Outline,
    visit: (sentence: number, first: number, length: number, logNormaliser: number) => void,
  ): void {
    const { sentenceStarts } = batch;
    const { space } = this.#scorer;
    this.#begin(batch);
    for (let sentence = 0; sentence < sentenceStarts.length - 1; sentence++) {
      const first = sentenceStarts[sentence];
      const length = sentenceStarts[sentence + 1] - first;
      if (length === 0) continue;
      this.#score(batch, first, first + length);
      space.reserveMarginals(length);
      const logNormaliser = this.#kernels.forwardBackward(space.lattice.pointer, length);
      if (logNormaliser === -Infinity) throw impossible(sentence);
      visit(sentence, first, length, logNormaliser);
    }
  }

  /** [token × label] → probability. */
  marginals(batch: Outline): Float32Array {
    const { space } = this.#scorer;
    const labelCount = this.#labelCount;
    const result = new Float32Array((batch.sentenceStarts.at(-1) as number) * labelCount);
    this.eachSentence(batch, (_, first, length) => {
      const rows = space.marginals.view;
      for (let token = 0, at = first * labelCount; token < length; token++) {
        for (let label = 0; label < labelCount; label++)
          result[at++] = Math.min(1, rows[token * space.stride + label]);
      }
    });
    return result;
  }

  /** [sentence] → ln p(labels | sentence). */
  logProbabilities(batch: Outline, labels: Int32Array): Float64Array {
    const result = new Float64Array(batch.sentenceStarts.length - 1);
    const paths = this.#paths.load(labels);
    this.eachSentence(batch, (sentence, first, length, logNormaliser) => {
      const score = this.#kernels.pathScore(this.#scorer.space.lattice.pointer, paths + 4 * first, length);
      result[sentence] = Math.min(0, score - logNormaliser);
    });
    return result;
  }
}
