import type { HmmModel } from "./model.ts";

export type StateLayout = Pick<HmmModel, "labels" | "wordTags" | "capitals" | "ownStateRows">;

const CAPITAL = /^\p{Lu}/u;

/** Numbers the model's states. */
export class States {
  /** The last state. */
  readonly boundary: number;
  /** [row] → the state of its first entry, or 0 if the word has no states of its own. */
  readonly own: Int32Array;
  readonly #capitalOffset: number;

  constructor({ labels, wordTags: { starts }, capitals, ownStateRows }: StateLayout) {
    this.#capitalOffset = capitals ? labels.length : 0;
    this.boundary = labels.length + this.#capitalOffset;
    this.own = new Int32Array(starts.length);
    for (const row of ownStateRows) {
      this.own[row] = this.boundary;
      this.boundary += starts[row + 1] - starts[row];
    }
  }

  /** What to add to a label to get its state, for a word without states of its own. */
  offsetOf(word: string): number {
    return this.#capitalOffset > 0 && CAPITAL.test(word) ? this.#capitalOffset : 0;
  }
}
