/** The space behind the Rows and Lattice structs of assembly/, for one thread. */
import type { structs } from "../generated/tagging.ts";
import type { Arena, Region, Struct } from "../runtime/arena.ts";
import { strideOf } from "./weight-layout.ts";

type Layouts = Pick<typeof structs, "Lattice" | "Rows" | "ActiveLabel">;

/** Labels that may not start a sentence, and [previous × labels + label] that may not follow each other, as 1s. */
export interface Forbidden {
  starts: Uint8Array;
  pairs: Uint8Array;
}

const SPARSE_BATCH_BYTES = 2048;

export class LatticeSpace {
  readonly lattice: Struct<keyof Layouts["Lattice"]["fields"]>;
  readonly rows: Struct<keyof Layouts["Rows"]["fields"]>;
  readonly stride: number;
  /** [token][stride] each. */
  readonly scores: Region<Float32Array>;
  marginals: Region<Float32Array>;
  /** [previous][stride], as last loaded. */
  readonly transitions: Region<Float32Array>;
  readonly #arena: Arena;
  readonly #activeBytes: number;
  #marginalTokens = 0;
  #mostReferences = -1;

  constructor(arena: Arena, layouts: Layouts, labelCount: number, weights: number, forbidden?: Forbidden) {
    const stride = strideOf(labelCount);
    const matrix = (): Region<Float32Array> => arena.region(Float32Array, stride * stride);
    this.#arena = arena;
    this.#activeBytes = labelCount * layouts.ActiveLabel.size;
    this.stride = stride;
    this.scores = arena.region(Float32Array);
    this.marginals = arena.region(Float32Array);
    this.transitions = matrix();
    const barrier = matrix();
    const startBarrier = arena.region(Float32Array, stride);
    const [pairs, starts] = [barrier.view.fill(-Infinity), startBarrier.view.fill(-Infinity)];
    for (let from = 0; from < labelCount; from++) {
      if (!forbidden?.starts[from]) starts[from] = 0;
      for (let to = 0; to < labelCount; to++)
        if (!forbidden?.pairs[from * labelCount + to]) pairs[from * stride + to] = 0;
    }
    this.rows = arena.struct(layouts.Rows, { weights, rowBytes: 4 * stride });
    this.lattice = arena.struct(layouts.Lattice, {
      labelCount,
      rowBytes: 4 * stride,
      startBarrier,
      barrier,
      weights,
      transitions: this.transitions,
      transposed: matrix(),
      factors: matrix(),
      factorsTransposed: matrix(),
      bounds: matrix(),
      boundsReady: arena.allocate(stride),
      scratchRow: arena.allocate(4 * stride),
    });
  }

  /** Makes room for scoring items with up to `count` references each. */
  reserveReferences(count: number): void {
    if (count <= this.#mostReferences) return;
    this.#mostReferences = 2 * count;
    this.rows.set({
      denseList: this.#arena.allocate(4 * this.#mostReferences),
      sparseList: this.#arena.allocate(SPARSE_BATCH_BYTES + 8 * this.#mostReferences),
    });
  }

  reserveScores(tokens: number): void {
    if (tokens * this.stride > this.scores.length)
      this.lattice.set({ scores: this.scores.reserve(tokens * this.stride) });
  }

  /** Makes room for forward-backward on a sentence of this length. */
  reserveMarginals(length: number): void {
    if (length <= this.#marginalTokens) return;
    const arena = this.#arena;
    const tokens = Math.max(length, 2 * this.#marginalTokens);
    this.#marginalTokens = tokens;
    this.marginals = arena.region(Float32Array, tokens * this.stride);
    this.lattice.set({
      forward: arena.allocate(4 * tokens * this.stride),
      backward: arena.allocate(4 * tokens * this.stride),
      marginals: this.marginals,
      shifts: arena.allocate(4 * tokens),
      scales: arena.allocate(4 * tokens),
      activeLabels: arena.allocate(tokens * this.#activeBytes),
      activeStarts: arena.allocate(4 * (tokens + 1)),
    });
  }
}
