/** The alternatives of one decision, each with the slots of its features in a table of weights. */
import { join } from "./hashes.ts";

export class Choices {
  /** Those of choice `c` run from `ends[c - 1]` to `ends[c]`. */
  slots = new Int32Array(1024);
  readonly ends: number[] = [];
  count = 0;
  #size = 0;
  readonly #mask: number;

  constructor(weightCount: number) {
    this.#mask = weightCount - 1;
  }

  clear(): void {
    this.count = 0;
    this.#size = 0;
  }

  /** Makes room for so many more features. */
  reserve(count: number): void {
    if (this.#size + count <= this.slots.length) return;
    const slots = new Int32Array(2 * (this.#size + count));
    slots.set(this.slots);
    this.slots = slots;
  }

  /** Gives the current choice the feature that joins two hashes or small numbers. `template` tells features apart. */
  add(template: number, first: number, second: number): void {
    this.slots[this.#size++] = join(first + (template << 24), second) & this.#mask;
  }

  close(): void {
    this.ends[this.count++] = this.#size;
  }

  score(choice: number, weights: Float32Array | Int8Array): number {
    const { slots, ends } = this;
    let sum = 0;
    for (let at = choice > 0 ? ends[choice - 1] : 0, end = ends[choice]; at < end; at++)
      sum += weights[slots[at]];
    return sum;
  }

  /** The choice of the highest score. `usual` wins a tie. */
  best(weights: Int8Array, usual: number): number {
    let best = usual;
    let highest = this.score(usual, weights);
    for (let choice = 0; choice < this.count; choice++) {
      if (choice === usual) continue;
      const score = this.score(choice, weights);
      if (score > highest) {
        best = choice;
        highest = score;
      }
    }
    return best;
  }
}
