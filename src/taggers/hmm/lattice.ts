import { type Exports, structs } from "../../generated/tagging.ts";
import type { Arena, Region, Struct } from "../../runtime/arena.ts";
import type { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";

/**
 * A trie of state n-grams, each array by n-gram. Unigrams come first, in order of state, and the last state is
 * the sentence boundary. After a context, a state has the probability `backoff` × its probability after the
 * shorter context, plus (1 - `backoff`) × its share of the counts of the context's children.
 */
export interface Transitions {
  /** The n-gram without its last state, which comes earlier; -1 for a unigram. */
  parents: Int32Array;
  states: Uint16Array;
  counts: Float32Array;
  backoffs: Float32Array;
}

/** [n-gram] → the probability that it adds to what it gets by backing off. */
export function sharesOf({ parents, counts, backoffs }: Transitions): Float32Array {
  const totals = new Float64Array(parents.length + 1);
  for (let gram = 0; gram < parents.length; gram++) totals[parents[gram] + 1] += counts[gram];
  const shares = new Float32Array(parents.length);
  for (let gram = 0; gram < parents.length; gram++) {
    const parent = parents[gram];
    if (counts[gram] > 0)
      shares[gram] = ((parent < 0 ? 1 : 1 - backoffs[parent]) * counts[gram]) / totals[parent + 1];
  }
  return shares;
}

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
  readonly #cells: Region<Float64Array>;
  readonly #labels: Region<Int32Array>;
  readonly #output: Region<Float32Array>;

  constructor({ kernels, arena }: WordStore, transitions: Transitions, labelCount: number) {
    const { parents, states, backoffs } = transitions;
    const stateCount = parents.lastIndexOf(-1) + 1;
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
    this.#cells = arena.region(Float64Array);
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
      return { state: packed & 0xffff, label: packed >> 16, emission: floats[2 * index + 1] };
    });
  }

  /** Takes the sentences that the methods below work on, once `lists` is filled. */
  load({ starts, sentenceCount }: Batch): void {
    const { pointer } = this.#lattice.set({ lists: this.lists });
    const cells = 4 * this.#kernels.countCells(pointer, starts.pointer, sentenceCount);
    if (cells > this.#cells.length) this.#lattice.set({ cells: this.#cells.reserve(cells) });
  }

  /** [token] → label on the likeliest path. */
  decode({ starts, sentenceCount, tokenCount }: Batch): Region<Int32Array> {
    const labels = this.#labels.reserve(tokenCount);
    this.#kernels.hmmViterbi(this.#lattice.pointer, starts.pointer, sentenceCount, labels.pointer);
    return labels;
  }

  /** ln P(words) for the sentence from token `start` to `end`. */
  logLikelihood(start: number, end: number): number {
    return this.#kernels.hmmForwardBackward(this.#lattice.pointer, start, end, 0, 0);
  }

  /** The sentence's [token × label] → probability, valid until the next call. */
  marginals(start: number, end: number): Float32Array {
    const size = (end - start) * this.#labelCount;
    const marginals = this.#output.reserve(size).view.subarray(0, size).fill(0);
    this.#kernels.hmmForwardBackward(this.#lattice.pointer, start, end, this.#output.pointer, 0);
    return marginals;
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
    const logLikelihood = this.#kernels.hmmForwardBackward(this.#lattice.pointer, start, end, 0, pointer);
    return { triples: this.#output.view.subarray(0, size), logLikelihood };
  }
}
