import type { HmmModel } from "./model.ts";

export type StateLayout = Pick<HmmModel, "labels" | "wordTags" | "capitals" | "ownStateRows">;

const CAPITAL = /^\p{Lu}/u;

/** Numbers the model's states. */
export class States {
  /** The last state. */
  readonly boundary: number;
  /** Row → the state of its first entry, for words with states of their own. */
  readonly own = new Map<number, number>();
  readonly #capitalOffset: number;

  constructor({ labels, wordTags: { starts }, capitals, ownStateRows }: StateLayout) {
    this.#capitalOffset = capitals ? labels.length : 0;
    this.boundary = labels.length + this.#capitalOffset;
    for (const row of ownStateRows) {
      this.own.set(row, this.boundary);
      this.boundary += starts[row + 1] - starts[row];
    }
  }

  /** What to add to a label to get its state, for a word without states of its own. */
  offsetOf(word: string): number {
    return this.#capitalOffset > 0 && CAPITAL.test(word) ? this.#capitalOffset : 0;
  }
}
