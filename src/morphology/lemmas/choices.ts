/** The alternatives of one decision, each with the slots of its features in a table of weights. */
import { join, type TagHashes } from "./hashes.ts";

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

  /** Adds `value` with the last one, two and three code units of a window. */
  addWindow(template: number, value: number, window: number): void {
    for (let length = 1; length <= 3; length++)
      this.add(template, value, (length << 24) | (window & ((1 << (8 * length)) - 1)));
  }

  /** Adds `value` alone, and with the tag, its coarse tag and each of its parts. */
  addTag(template: number, value: number, { whole, coarse, parts }: TagHashes): void {
    this.add(template, value, 0);
    this.add(template, value, whole);
    this.add(template, value, coarse);
    for (const part of parts) this.add(template, value, part);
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
