/** As LatticeRunner, for a scorer of the labels' parts, over a short list of labels at each token. */
import { binary, type Exports, structs } from "../generated/short-lists.ts";
import type { Arena, Region } from "../runtime/arena.ts";
import { instantiate } from "../runtime/loader.ts";
import { allowedAt, type Batch } from "../words/batch.ts";
import type { WordStore } from "../words/store.ts";
import { rankPaths } from "./best-paths.ts";
import { inWindows, type Scorer } from "./lattice-runner.ts";
import { PartLatticeSpace } from "./part-lattice.ts";
import type { TagParts } from "./tag-parts.ts";

/** How far behind a token's best label another may score, and still be listed. */
export const BEAM = 5;

type Candidate = Record<"label" | "score" | "forward" | "marginal", number>;

export class ShortListRunner {
  readonly #arena: Arena;
  readonly #kernels: Exports;
  readonly #scorer: Scorer;
  readonly #space: PartLatticeSpace;
  readonly #lattice: number;
  readonly #labelCount: number;
  readonly #paths: Region<Int32Array>;
  readonly #allowedStarts: Region<Int32Array>;
  readonly #allowedLabels: Region<Int32Array>;

  /** The scorer's transitions must be the same at every token. */
  constructor({ arena }: WordStore, scorer: Scorer, parts: TagParts) {
    const instance = instantiate(binary, arena);
    const { transitions, stride } = scorer.space;
    this.#arena = arena;
    this.#kernels = instance.kernels;
    this.#scorer = scorer;
    this.#space = new PartLatticeSpace(instance, structs, parts, transitions.pointer, BEAM);
    this.#lattice = this.#space.lattice.pointer;
    this.#labelCount = parts.starts.length - 1;
    this.#paths = arena.region(Int32Array);
    this.#allowedStarts = arena.region(Int32Array);
    this.#allowedLabels = arena.region(Int32Array);
    const outgoing = arena.allocate(4 * stride * this.#labelCount);
    for (let label = 0; label < this.#labelCount; label++)
      this.#kernels.sumOutgoing(this.#lattice, label, outgoing + 4 * stride * label);
    this.#space.lattice.set({ outgoing });
  }

  #begin(batch: Batch): void {
    this.#scorer.load(batch);
    this.#paths.reserve(batch.tokenCount);
    if (!batch.allowed) return;
    this.#allowedStarts.load(batch.allowed.starts);
    this.#allowedLabels.load(batch.allowed.labels);
  }

  /** Lists the labels of the sentences from `firstSentence` to `endSentence`. */
  #list(batch: Batch, firstSentence: number, endSentence: number): void {
    const first = batch.starts.view[firstSentence];
    const count = batch.starts.view[endSentence] - first;
    const starts = batch.allowed ? this.#allowedStarts.pointer + 4 * first : 0;
    this.#scorer.score(batch, firstSentence, endSentence);
    this.#space.reserveLists(count);
    const rows = this.#scorer.space.scores.pointer;
    this.#kernels.listLabels(this.#lattice, rows, count, starts, this.#allowedLabels.pointer);
  }

  #viterbi({ starts }: Batch, first: number, end: number): void {
    this.#kernels.decodeSentences(
      this.#lattice,
      starts.pointer + 4 * first,
      end - first,
      this.#paths.pointer,
    );
  }

  #forwardBackward(length: number): number {
    this.#space.reservePairs(length);
    return this.#kernels.forwardBackward(this.#lattice, length);
  }

  #candidatesAt(token: number): Candidate[] {
    const { ShortList, Candidate } = structs;
    const { label, score, forward, marginal } = Candidate.fields;
    const list = new DataView(
      this.#arena.memory.buffer,
      this.#space.lists.pointer + token * this.#kernels.listBytes(),
    );
    return Array.from({ length: list.getInt32(ShortList.fields.count[0], true) }, (_, index) => {
      const at = ShortList.size + index * Candidate.size;
      return {
        label: list.getInt32(at + label[0], true),
        score: list.getFloat32(at + score[0], true),
        forward: list.getFloat32(at + forward[0], true),
        marginal: list.getFloat32(at + marginal[0], true),
      };
    });
  }

  /** ln p of a path through the lists of a sentence. */
  #logProbability(path: Int32Array): number {
    let score = 0;
    for (const [token, label] of path.entries()) {
      score += this.#candidatesAt(token).find((candidate) => candidate.label === label)?.score ?? -Infinity;
      if (token > 0) score += this.#kernels.transitionOf(this.#lattice, path[token - 1], label);
    }
    return Math.min(0, score - this.#forwardBackward(path.length));
  }

  /** What `work` gives for each sentence, while the lists are its. */
  #bySentence<Result>(
    batch: Batch,
    work: (first: number, length: number, sentence: number) => Result,
  ): Result[] {
    const { sentenceStarts } = batch;
    this.#begin(batch);
    return Array.from(sentenceStarts.subarray(1), (end, sentence) => {
      this.#list(batch, sentence, sentence + 1);
      return work(sentenceStarts[sentence], end - sentenceStarts[sentence], sentence);
    });
  }

  /** [token] → label on the best path. */
  decode(batch: Batch): Region<Int32Array> {
    this.#begin(batch);
    inWindows(batch, (first, end) => {
      this.#list(batch, first, end);
      this.#viterbi(batch, first, end);
    });
    return this.#paths;
  }

  /** [token × label] → probability, which is 0 for a label that is not listed. */
  marginals(batch: Batch): Float32Array {
    const result = new Float32Array(batch.tokenCount * this.#labelCount);
    this.#bySentence(batch, (first, length) => {
      this.#forwardBackward(length);
      for (let token = 0; token < length; token++) {
        for (const { label, marginal } of this.#candidatesAt(token))
          result[(first + token) * this.#labelCount + label] = Math.min(1, marginal);
      }
    });
    return result;
  }

  /** [sentence] → its `count` likeliest paths, or as many as the lists have, best first. */
  bestPaths(batch: Batch, count: number): { labels: Int32Array; logProbability: number }[][] {
    return this.#bySentence(batch, (first, length, sentence) => {
      this.#viterbi(batch, sentence, sentence + 1);
      const lists = Array.from({ length }, (_, token) => this.#candidatesAt(token));
      const scoreChoices = (token: number, path: Int32Array): number[] => {
        const next = lists[token + 1]?.[path[token + 1]];
        return lists[token].map(({ label, forward }) =>
          next
            ? Math.fround(forward + this.#kernels.transitionOf(this.#lattice, label, next.label))
            : forward,
        );
      };
      const best = this.#logProbability(this.#paths.view.slice(first, first + length));
      return rankPaths(length, scoreChoices, count).map(({ path, regret }) => ({
        labels: path.map((choice, token) => lists[token][choice].label),
        logProbability: best - regret,
      }));
    });
  }

  /** [sentence] → ln p(labels | sentence). A label that is allowed but not listed joins its token's list for this. */
  logProbabilities(batch: Batch, labels: Int32Array): Float64Array {
    const { scores, stride } = this.#scorer.space;
    const { allowed } = batch;
    const results = this.#bySentence(batch, (first, length) => {
      const path = labels.subarray(first, first + length);
      for (const [token, label] of path.entries()) {
        if (allowedAt(allowed, first + token)?.includes(label) !== false)
          this.#kernels.keepLabel(this.#lattice, token, scores.pointer + 4 * token * stride, label);
      }
      return this.#logProbability(path);
    });
    return Float64Array.from(results);
  }
}
