import { NameFinder } from "../../features/name-finder.ts";
import type { LatticeSpace } from "../../lattice/lattice.ts";
import { type Scorer, WINDOW } from "../../lattice/lattice-runner.ts";
import type { Region } from "../../runtime/arena.ts";
import type { CrfScorer } from "./scorer.ts";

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
  readonly #values: Region<Float32Array>;
  readonly #starts: Region<Int32Array>;

  constructor(weights: CrfScorer, read: AttributeReader) {
    const { instance } = weights.extractor;
    this.space = weights.space;
    this.#weights = weights;
    this.#read = read;
    this.#finder = new NameFinder(instance);
    this.#values = instance.arena.region(Float32Array);
    this.#starts = instance.arena.region(Int32Array);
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
