/** Vectors in the memory of a kernel that only training loads. See assembly/words/embedding/nearest.ts. */

import { binary, type Exports, structs } from "../../generated/embedding.ts";
import type { Region, Struct } from "../../runtime/arena.ts";
import { type Instance, instantiate } from "../../runtime/loader.ts";
import { range } from "../../runtime/range.ts";

/** The kernel scores this many candidates at once. */
const LANES = 16;

/** Some rows of a table of vectors. */
export interface Rows {
  vectors: Region<Float32Array>;
  rows: ArrayLike<number>;
}

export class Space {
  readonly instance: Instance<Exports> = instantiate(binary);
  /** The floats in a vector: a multiple of 8. */
  readonly width: number;
  readonly #search: Struct<keyof typeof structs.Search.fields>;
  readonly #queryRows = this.instance.arena.region(Int32Array);
  readonly #candidateRows = this.instance.arena.region(Int32Array);
  readonly #found = this.instance.arena.region(Int32Array);
  readonly #scores = this.instance.arena.region(Float32Array);
  readonly #blocks = this.instance.arena.region(Float32Array);

  constructor(width: number) {
    this.width = width;
    this.#search = this.instance.arena.struct(structs.Search, { bytes: 4 * width });
  }

  /** A copy of a table, with all its rows. */
  load(vectors: Float32Array): Rows {
    return { vectors: this.instance.arena.copy(vectors), rows: range(vectors.length / this.width) };
  }

  normalise(vectors: Region<Float32Array>): void {
    this.instance.kernels.normaliseVectors(vectors.pointer, vectors.length / this.width, 4 * this.width);
  }

  /** [query][wanted] the rows of the candidates with the greatest dot products. There must be that many. */
  nearest(queries: Rows, candidates: Rows, wanted: number): Int32Array {
    const size = queries.rows.length * wanted;
    this.#search.set({
      queries: queries.vectors,
      queryRows: this.#queryRows.holding(queries.rows),
      queryCount: queries.rows.length,
      candidates: candidates.vectors,
      candidateRows: this.#candidateRows.holding(candidates.rows),
      candidateCount: candidates.rows.length,
      found: this.#found.reserve(size),
      wanted,
      scores: this.#scores.reserve(wanted),
      blocks: this.#blocks.reserve((candidates.rows.length + LANES) * this.width),
    });
    this.instance.kernels.findNearest(this.#search.pointer);
    return this.#found.view.slice(0, size);
  }
}
