/** The lattice that has every label at every token. */
import type { Exports } from "../generated/tagging.ts";
import type { Region } from "../runtime/arena.ts";
import type { Batch } from "../words/batch.ts";
import type { WordStore } from "../words/store.ts";
import { type RegrettedPath, rankPaths, type SentenceScores } from "./best-paths.ts";
import type { LatticeSpace } from "./lattice.ts";
import { impossible, Runner, type Scorer } from "./runner.ts";

export class LatticeRunner extends Runner {
  readonly #kernels: Exports;
  readonly #space: LatticeSpace;
  readonly #lattice: number;
  readonly #nonFinal: number[];
  readonly #choices: Region<Float32Array>;

  /** `forbiddenEnds` has a 1 for each label that may not end a sentence. */
  constructor({ kernels, arena }: WordStore, scorer: Scorer, labelCount: number, forbiddenEnds?: Uint8Array) {
    super(arena, scorer, labelCount);
    this.#kernels = kernels;
    this.#space = scorer.space;
    this.#lattice = scorer.space.lattice.pointer;
    this.#nonFinal = [...(forbiddenEnds ?? [])].flatMap((isForbidden, label) => (isForbidden ? [label] : []));
    // The kernel's row is longer, by less than a region may be overrun.
    this.#choices = arena.region(Float32Array, labelCount);
  }

  protected fill(batch: Batch, firstSentence: number, endSentence: number): void {
    const { scores, stride } = this.#space;
    this.scorer.score(batch, firstSentence, endSentence);
    const sentenceStarts = batch.starts.view;
    const first = sentenceStarts[firstSentence];
    const count = sentenceStarts[endSentence] - first;
    for (const label of this.#nonFinal) {
      for (let next = firstSentence + 1; next <= endSentence; next++)
        scores.view[(sentenceStarts[next] - 1 - first) * stride + label] = -Infinity;
    }
    if (!batch.allowed) return;
    const starts = this.allowedStarts.pointer + 4 * first;
    this.#kernels.restrictLabels(this.#lattice, scores.pointer, starts, this.allowedLabels.pointer, count);
  }

  protected viterbi(batch: Batch, first: number, end: number): void {
    const starts = batch.starts.pointer + 4 * first;
    const failed = this.#kernels.decodeSentences(this.#lattice, starts, end - first, this.paths.pointer);
    if (failed >= 0) throw impossible(batch, first + failed);
  }

  protected forwardBackward(length: number): number {
    this.#space.reserveMarginals(length);
    return this.#kernels.findMarginals(this.#lattice, length);
  }

  protected pathScore(first: number, length: number): number {
    return this.#kernels.pathScore(this.#lattice, this.paths.pointer + 4 * first, length);
  }

  protected findBestPath(first: number, length: number): void {
    this.#kernels.findBestPath(this.#lattice, length, this.paths.pointer + 4 * first);
  }

  protected rank(length: number, count: number): RegrettedPath[] {
    const { pointer, view } = this.#choices;
    const scoreChoices = (token: number, path: Int32Array): Float32Array => {
      this.#kernels.scoreChoices(this.#lattice, token, token + 1 < length ? path[token + 1] : -1, pointer);
      return view;
    };
    return rankPaths(length, scoreChoices, count);
  }

  protected marginalRows(): Omit<SentenceScores, "paths"> {
    return { marginals: this.#space.marginals.view, stride: this.#space.stride };
  }
}
