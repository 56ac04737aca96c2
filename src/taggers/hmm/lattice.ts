import { binary, type Exports, structs } from "../../generated/hmm.ts";
import type { Region, Struct } from "../../runtime/arena.ts";
import { type Instance, instantiate } from "../../runtime/loader.ts";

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

/** The list of the boundary, which stands before and after every sentence. */
export const BOUNDARY = 0;

/** Viterbi and forward-backward over lists of candidate states. A list is known by its slot in a pool. */
export class HmmLattice {
  /** The first free slot. Setting it back drops the lists made since. */
  top = 0;
  /** Shared with the guesser. */
  readonly instance: Instance<Exports> = instantiate(binary);
  readonly #labelCount: number;
  readonly #lattice: Struct<keyof typeof structs.HmmLattice.fields>;
  /** [slot × 2] → a list's length, or a candidate's state and label, then the bits of its emission. */
  readonly #pool: Region<Int32Array>;
  readonly #lists: Region<Int32Array>;
  readonly #starts: Region<Int32Array>;
  readonly #cells: Region<Float64Array>;
  readonly #labels: Region<Int32Array>;
  readonly #output: Region<Float32Array>;
  readonly #float = new Float32Array(1);
  readonly #bits = new Int32Array(this.#float.buffer);

  constructor(transitions: Transitions, labelCount: number) {
    const { kernels, arena } = this.instance;
    const { parents, states, backoffs } = transitions;
    const stateCount = parents.lastIndexOf(-1) + 1;
    const isParent = new Uint8Array(parents.length);
    let mapCount = 1;
    for (let gram = stateCount; gram < parents.length; gram++) {
      mapCount += 1 - isParent[parents[gram]];
      isParent[parents[gram]] = 1;
    }
    const nodes = arena.allocate(16 * (parents.length + 1));
    kernels.indexTransitions(
      parents.length,
      stateCount,
      arena.copy(parents).pointer,
      arena.copy(states).pointer,
      arena.copy(sharesOf(transitions)).pointer,
      arena.copy(backoffs).pointer,
      arena.allocate(8 * parents.length),
      nodes,
      arena.allocate(8 * mapCount * Math.ceil(stateCount / 32)),
    );
    this.#labelCount = labelCount;
    this.#lattice = arena.struct(structs.HmmLattice, { nodes, labelCount });
    this.#pool = arena.region(Int32Array, 1 << 16);
    this.#lists = arena.region(Int32Array);
    this.#starts = arena.region(Int32Array);
    this.#cells = arena.region(Float64Array);
    this.#labels = arena.region(Int32Array);
    this.#output = arena.region(Float32Array);
    this.addCandidate(this.addList(), stateCount - 1, 0, 1);
  }

  /** Starts an empty list, to be filled before the next is started. */
  addList(): number {
    this.#pool.reserve(2 * (this.top + this.#labelCount + 1)).view[2 * this.top] = 0;
    return this.top++;
  }

  /** A list holds a label at most once. */
  addCandidate(list: number, state: number, label: number, emission: number): void {
    const pool = this.#pool.view;
    this.#float[0] = emission;
    pool[2 * list]++;
    pool[2 * this.top] = state | (label << 16);
    pool[2 * this.top++ + 1] = this.#bits[0];
  }

  sizeOf(list: number): number {
    return this.#pool.view[2 * list];
  }

  candidatesOf(list: number): { state: number; label: number; emission: number }[] {
    return Array.from({ length: this.sizeOf(list) }, (_, index) => {
      const packed = this.#pool.view[2 * (list + 1 + index)];
      this.#bits[0] = this.#pool.view[2 * (list + 1 + index) + 1];
      return { state: packed & 0xffff, label: packed >> 16, emission: this.#float[0] };
    });
  }

  /** Takes the sentences that the methods below work on. `lists` is [token] → a list that is not empty. */
  load(lists: Int32Array, sentenceStarts: Int32Array): void {
    const pool = this.#pool.view;
    let mostCells = 0;
    for (let sentence = 1, token = 0; sentence < sentenceStarts.length; sentence++) {
      let cells = 1;
      let previous = 1;
      for (const end = sentenceStarts[sentence]; token < end; token++) {
        cells += previous * pool[2 * lists[token]];
        previous = pool[2 * lists[token]];
      }
      mostCells = Math.max(mostCells, cells + previous);
    }
    this.#starts.load(sentenceStarts);
    this.#lattice.set({
      lists: this.#lists.load(lists),
      cells: this.#cells.reserve(4 * mostCells),
      pool: this.#pool,
    });
  }

  /** [token] → label on the likeliest path, at the start of an array that lasts until the next call. */
  decode(tokenCount: number, sentenceCount: number): Int32Array {
    const labels = this.#labels.reserve(tokenCount);
    this.instance.kernels.viterbi(this.#lattice.pointer, this.#starts.pointer, sentenceCount, labels.pointer);
    return labels.view;
  }

  /** ln P(words) for the sentence from token `start` to `end`. */
  logLikelihood(start: number, end: number): number {
    return this.instance.kernels.forwardBackward(this.#lattice.pointer, start, end, 0, 0);
  }

  /** The sentence's [token × label] → probability, valid until the next call. */
  marginals(start: number, end: number): Float32Array {
    const size = (end - start) * this.#labelCount;
    const marginals = this.#output.reserve(size).view.subarray(0, size).fill(0);
    this.instance.kernels.forwardBackward(this.#lattice.pointer, start, end, this.#output.pointer, 0);
    return marginals;
  }

  /**
   * The probability of each three candidates a, b, c in a row, valid until the next call. They run from the
   * closing boundary back to the first token, in order of c, then b, then a.
   */
  triples(start: number, end: number): { triples: Float32Array; logLikelihood: number } {
    const sizeAt = (token: number): number =>
      token < start || token >= end ? 1 : this.sizeOf(this.#lists.view[token]);
    let size = 0;
    for (let token = start; token <= end; token++)
      size += sizeAt(token - 2) * sizeAt(token - 1) * sizeAt(token);
    const { pointer } = this.#output.reserve(size);
    const logLikelihood = this.instance.kernels.forwardBackward(
      this.#lattice.pointer,
      start,
      end,
      0,
      pointer,
    );
    return { triples: this.#output.view.subarray(0, size), logLikelihood };
  }
}
