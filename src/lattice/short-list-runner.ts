/** The lattice for a scorer of the labels' parts, which has a short list of labels at each token. */
import { binary, type Exports, structs } from "../generated/short-lists.ts";
import type { Region } from "../runtime/arena.ts";
import { instantiate } from "../runtime/loader.ts";
import { type Batch, isAllowed } from "../words/batch.ts";
import type { WordStore } from "../words/store.ts";
import { type RegrettedPath, rankPaths, type SentenceScores } from "./best-paths.ts";
import { PartLatticeSpace } from "./part-lattice.ts";
import { Runner, type Scorer } from "./runner.ts";
import type { TagParts } from "./tag-parts.ts";

/** How far behind a token's best label another may score, and still be listed. */
export const BEAM = 5;

export class ShortListRunner extends Runner {
  readonly #kernels: Exports;
  readonly #space: PartLatticeSpace;
  readonly #lattice: number;
  /** [token × label] → probability, and [candidate] → the score of choosing it. */
  readonly #marginals: Region<Float32Array>;
  readonly #choices: Region<Float32Array>;

  /** The scorer's transitions must be the same at every token. */
  constructor({ arena }: WordStore, scorer: Scorer, parts: TagParts) {
    super(arena, scorer, parts.starts.length - 1);
    const instance = instantiate(binary, arena);
    const { transitions, stride } = scorer.space;
    this.#kernels = instance.kernels;
    this.#space = new PartLatticeSpace(instance, structs, parts, transitions.pointer, BEAM);
    this.#lattice = this.#space.lattice.pointer;
    this.#marginals = arena.region(Float32Array);
    this.#choices = arena.region(Float32Array, this.#kernels.mostCandidates());
    const outgoing = arena.allocate(4 * stride * this.labelCount);
    for (let label = 0; label < this.labelCount; label++)
      this.#kernels.sumOutgoing(this.#lattice, label, outgoing + 4 * stride * label);
    this.#space.lattice.set({ outgoing });
  }

  protected fill(batch: Batch, firstSentence: number, endSentence: number): void {
    const first = batch.starts.view[firstSentence];
    const count = batch.starts.view[endSentence] - first;
    const starts = batch.allowed ? this.allowedStarts.pointer + 4 * first : 0;
    this.scorer.score(batch, firstSentence, endSentence);
    this.#space.reserveLists(count);
    const rows = this.scorer.space.scores.pointer;
    this.#kernels.listLabels(this.#lattice, rows, count, starts, this.allowedLabels.pointer);
  }

  protected viterbi({ starts }: Batch, first: number, end: number): void {
    this.#kernels.decodeSentences(this.#lattice, starts.pointer + 4 * first, end - first, this.paths.pointer);
  }

  protected override admitPath({ allowed }: Batch, first: number, length: number): void {
    const { scores, stride } = this.scorer.space;
    for (const [token, label] of this.paths.view.subarray(first, first + length).entries()) {
      if (isAllowed(allowed, first + token, label))
        this.#kernels.keepLabel(this.#lattice, token, scores.pointer + 4 * token * stride, label);
    }
  }

  protected forwardBackward(length: number): number {
    this.#space.reservePairs(length);
    return this.#kernels.forwardBackward(this.#lattice, length);
  }

  protected pathScore(first: number, length: number): number {
    return this.#kernels.pathScore(this.#lattice, this.paths.pointer + 4 * first, length);
  }

  protected findBestPath(first: number, length: number): void {
    this.#kernels.viterbi(this.#lattice, 0, length, this.paths.pointer + 4 * first);
  }

  protected rank(length: number, count: number): RegrettedPath[] {
    const { pointer, view } = this.#choices;
    const scoreChoices = (token: number, path: Int32Array): Float32Array => {
      this.#kernels.scoreChoices(this.#lattice, token, token + 1 < length ? path[token + 1] : -1, pointer);
      return view;
    };
    const ranked = rankPaths(length, scoreChoices, count);
    for (const { path } of ranked) {
      for (let token = 0; token < length; token++)
        path[token] = this.#kernels.labelAt(this.#lattice, token, path[token]);
    }
    return ranked;
  }

  protected marginalRows(length: number): Omit<SentenceScores, "paths"> {
    const rows = this.#marginals.reserve(length * this.labelCount);
    this.#kernels.spreadMarginals(this.#lattice, length, rows.pointer);
    return { marginals: rows.view, stride: this.labelCount };
  }
}
