import type { Block } from "./arena.ts";
import { type CrfScorer, WINDOW } from "./crf-scorer.ts";
import type { LatticeSpace } from "./lattice.ts";
import type { Scorer } from "./lattice-runner.ts";
import { NameFinder } from "./name-finder.ts";

/** Gives the attributes of the tokens from `first` to `end`, with each token's start among them. */
export type AttributeReader = (
  first: number,
  end: number,
) => { names: string[]; values: number[]; starts: number[] };

/** Scores tokens that are given as attributes, with the weights and transitions that a CrfScorer holds. */
export class AttributeScorer implements Scorer {
  readonly space: LatticeSpace;
  readonly #weights: CrfScorer;
  readonly #read: AttributeReader;
  readonly #finder: NameFinder;
  readonly #values: Block<Float32Array>;
  readonly #starts: Block<Int32Array>;

  constructor(weights: CrfScorer, read: AttributeReader) {
    const { instance } = weights.extractor;
    this.space = weights.space;
    this.#weights = weights;
    this.#read = read;
    this.#finder = new NameFinder(instance);
    this.#values = instance.arena.block(Float32Array);
    this.#starts = instance.arena.block(Int32Array);
  }

  score(first: number, end: number): void {
    const { space } = this;
    space.reserveScores(end - first);
    for (let from = first; from < end; from += WINDOW) {
      const { names, values, starts } = this.#read(from, Math.min(end, from + WINDOW));
      this.#finder.find(names, this.#weights.table);
      this.#weights.extractor.instance.kernels.scoreValuedItems(
        space.rows.pointer,
        this.#finder.found.pointer,
        this.#values.load(values),
        this.#starts.load(starts),
        starts.length - 1,
        space.scores.pointer + 4 * (from - first) * space.stride,
      );
    }
  }
}
