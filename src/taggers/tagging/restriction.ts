import { structs } from "../../generated/tagging.ts";
import type { Region } from "../../runtime/arena.ts";
import type { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";

/** Rules out, in rows of label scores, what a batch's tokens may not have. It is for families without a lattice. */
export class Restriction {
  readonly #words: WordStore;
  readonly #rows: number;
  readonly #starts: Region<Int32Array>;
  readonly #labels: Region<Int32Array>;

  /** A row has `stride` floats. */
  constructor(words: WordStore, stride: number) {
    const { arena } = words;
    const rowBytes = 4 * stride;
    this.#words = words;
    this.#rows = arena.struct(structs.Lattice, { rowBytes, scratchRow: arena.allocate(rowBytes) }).pointer;
    this.#starts = arena.region(Int32Array);
    this.#labels = arena.region(Int32Array);
  }

  /** `scores` is the address of the rows of the tokens from `first` to `end`. */
  apply({ allowed }: Batch, scores: number, first: number, end: number): void {
    if (!allowed) return;
    const { starts, labels } = allowed;
    const own = this.#labels.load(labels.subarray(starts[first], starts[end]));
    const ownStarts = this.#starts.load(starts.subarray(first, end + 1));
    this.#words.kernels.restrictLabels(this.#rows, scores, ownStarts, own - 4 * starts[first], end - first);
  }
}
