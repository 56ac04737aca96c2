import { binary, type Exports, structs } from "../../generated/hmm.ts";
import { type RankedPath, rankPaths } from "../../lattice/best-paths.ts";
import type { Arena, Region, Struct } from "../../runtime/arena.ts";
import type { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import { bindKernels } from "../tagging/bind-kernels.ts";
import { sharesOf, stateCountOf, type Transitions } from "./model.ts";

export interface Candidate {
  state: number;
  label: number;
  emission: number;
}

/** Lays out lists of candidates in a region, and gives their addresses. */
export function packCandidates(lists: readonly Candidate[][], region: Region<Int32Array>): Int32Array {
  const cells = region.reserve(lists.reduce((sum, { length }) => sum + 2 * (length + 1), 0)).view;
  const floats = new Float32Array(cells.buffer, cells.byteOffset, cells.length);
  let next = 0;
  return Int32Array.from(lists, (list) => {
    const address = region.pointer + 4 * next;
    cells[next] = list.length;
    next += 2;
    for (const { state, label, emission } of list) {
      cells[next++] = state | (label << 16);
      floats[next++] = emission;
    }
    return address;
  });
}

/** Viterbi and forward-backward over lists of candidate states. A list is known by its address. */
export class HmmLattice {
  /** [token] → its list, which is not empty. */
  readonly lists: Region<Int32Array>;
  /** The state before and after every sentence. */
  readonly boundary: number;
  readonly #kernels: Exports;
  readonly #arena: Arena;
  readonly #labelCount: number;
  readonly #lattice: Struct<keyof typeof structs.HmmLattice.fields>;
  readonly #cells: Region<Uint8Array>;
  readonly #columns: Region<Int32Array>;
  readonly #scores: Region<Float64Array>;
  readonly #labels: Region<Int32Array>;
  readonly #output: Region<Float32Array>;

  constructor(words: WordStore, transitions: Transitions, labelCount: number) {
    const { arena } = words;
    const kernels = bindKernels(binary, words);
    const { parents, states, backoffs } = transitions;
    const stateCount = stateCountOf(transitions);
    const nodes = kernels.indexTransitions(
      parents.length,
      stateCount,
      arena.copy(parents).pointer,
      arena.copy(states).pointer,
      arena.copy(sharesOf(transitions)).pointer,
      arena.copy(backoffs).pointer,
    );
    this.#kernels = kernels;
    this.#arena = arena;
    this.#labelCount = labelCount;
    this.boundary = stateCount - 1;
    const [boundary] = packCandidates(
      [[{ state: this.boundary, label: 0, emission: 1 }]],
      arena.region(Int32Array),
    );
    this.#lattice = arena.struct(structs.HmmLattice, { nodes, boundary, labelCount });
    this.lists = arena.region(Int32Array);
    this.#cells = arena.region(Uint8Array);
    this.#columns = arena.region(Int32Array);
    this.#scores = arena.region(Float64Array, labelCount);
    this.#labels = arena.region(Int32Array);
    this.#output = arena.region(Float32Array);
  }

  #sizeAt(token: number): number {
    return this.#arena.integers[this.lists.view[token] >>> 2];
  }

  candidatesAt(token: number): Candidate[] {
    const { integers } = this.#arena;
    const first = (this.lists.view[token] >>> 2) + 2;
    const floats = new Float32Array(integers.buffer, 4 * first, 2 * this.#sizeAt(token));
    return Array.from({ length: floats.length / 2 }, (_, index) => {
      const packed = integers[first + 2 * index];
      return { state: packed & 0xffff, label: packed >>> 16, emission: floats[2 * index + 1] };
    });
  }

  /** Makes room in `lists`, and gives their address. */
  reserve(tokenCount: number): number {
    const length = tokenCount + 2;
    if (length > this.lists.length)
      this.#lattice.set({ lists: this.lists.reserve(length), columns: this.#columns.reserve(length) });
    return this.lists.pointer;
  }

  /** Takes the sentences that the methods below work on, once `lists` is filled. */
  load({ starts, sentenceCount }: Batch): void {
    const { pointer } = this.#lattice;
    const bytes = structs.HmmCell.size * this.#kernels.countCells(pointer, starts.pointer, sentenceCount);
    if (bytes > this.#cells.length) this.#lattice.set({ cells: this.#cells.reserve(bytes) });
  }

  /** [token] → label on the likeliest path. */
  decode({ starts, sentenceCount, tokenCount }: Batch): Region<Int32Array> {
    const labels = this.#labels.reserve(tokenCount);
    this.#kernels.viterbi(this.#lattice.pointer, starts.pointer, sentenceCount, labels.pointer);
    return labels;
  }

  /** ln P(words) for the sentence from token `start` to `end`. */
  logLikelihood(start: number, end: number): number {
    return this.#kernels.forward(this.#lattice.pointer, start, end);
  }

  /** [token × label] → probability. */
  marginals({ starts, sentenceCount, tokenCount }: Batch): Float32Array {
    const size = tokenCount * this.#labelCount;
    const output = this.#output.reserve(size).view.fill(0, 0, size);
    const { view } = starts;
    for (let sentence = 0; sentence < sentenceCount; sentence++) {
      this.logLikelihood(view[sentence], view[sentence + 1]);
      this.#kernels.backward(this.#lattice.pointer, view[sentence], view[sentence + 1], output.byteOffset, 0);
    }
    return output.slice(0, size);
  }

  /** The sentence's `count` likeliest paths, best first. */
  bestPaths(start: number, end: number, count: number): RankedPath[] {
    const length = end - start;
    const { pointer } = this.#lattice;
    const scores = this.#scores.view;
    /** [size] → the opening of `scores`. */
    const rows: Float64Array[] = [];
    const scoreChoices = (token: number, path: Int32Array): Float64Array => {
      const second = token + 1 < length ? path[token + 1] : 0;
      const third = token + 2 < length ? path[token + 2] : 0;
      const size = this.#kernels.scoreChoices(
        pointer,
        start,
        end,
        start + token,
        second,
        third,
        scores.byteOffset,
      );
      rows[size] ??= scores.subarray(0, size);
      return rows[size];
    };
    this.logLikelihood(start, end);
    const best = Math.min(0, this.#lattice.get("bestLogProbability"));
    const { integers } = this.#arena;
    const lists = this.lists.view;
    return rankPaths(length, scoreChoices, count).map(({ path, regret }) => {
      for (let token = 0; token < length; token++)
        path[token] = integers[(lists[start + token] >>> 2) + 2 + 2 * path[token]] >>> 16;
      return { labels: path, logProbability: best - regret };
    });
  }

  /**
   * The probability of each three candidates a, b, c in a row, valid until the next call. They run from the
   * closing boundary back to the first token, in order of c, then b, then a.
   */
  triples(start: number, end: number): { triples: Float32Array; logLikelihood: number } {
    const sizeAt = (token: number): number => (token < start || token >= end ? 1 : this.#sizeAt(token));
    let size = 0;
    for (let token = start; token <= end; token++)
      size += sizeAt(token - 2) * sizeAt(token - 1) * sizeAt(token);
    const { pointer } = this.#output.reserve(size);
    const logLikelihood = this.logLikelihood(start, end);
    this.#kernels.backward(this.#lattice.pointer, start, end, 0, pointer);
    return { triples: this.#output.view.subarray(0, size), logLikelihood };
  }
}
