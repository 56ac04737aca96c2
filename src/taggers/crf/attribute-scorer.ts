import type { LatticeSpace } from "../../lattice/lattice.ts";
import { type Scorer, WINDOW } from "../../lattice/lattice-runner.ts";
import type { Region } from "../../runtime/arena.ts";
import type { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import type { CrfScorer } from "./scorer.ts";

/** Scores tokens that are given as attributes, with the weights and transitions that a CrfScorer holds. */
export class AttributeScorer implements Scorer {
  readonly space: LatticeSpace;
  readonly #words: WordStore;
  readonly #table: number;
  readonly #keys: Region<Float64Array>;
  readonly #references: Region<Int32Array>;
  readonly #values: Region<Float32Array>;
  readonly #starts: Region<Int32Array>;

  constructor(words: WordStore, { space, table }: CrfScorer) {
    const { arena } = words;
    this.space = space;
    this.#words = words;
    this.#table = table.pointer;
    this.#keys = arena.region(Float64Array);
    this.#references = arena.region(Int32Array);
    this.#values = arena.region(Float32Array);
    this.#starts = arena.region(Int32Array);
  }

  load(): void {}

  score({ starts: sentenceStarts, attributes }: Batch, firstSentence: number, endSentence: number): void {
    const { space } = this;
    const { kernels } = this.#words;
    const first = sentenceStarts.view[firstSentence];
    const end = sentenceStarts.view[endSentence];
    space.reserveScores(end - first);
    for (let from = first; attributes && from < end; from += WINDOW) {
      const { names, values, starts } = attributes(from, Math.min(end, from + WINDOW));
      const keys = this.#words.fingerprint(names, this.#keys.reserve(names.length).pointer, 8);
      const references = this.#references.reserve(names.length).pointer;
      kernels.findKeys(this.#table, keys, names.length, references, 4);
      kernels.scoreValuedItems(
        space.rows.pointer,
        references,
        this.#values.load(values),
        this.#starts.load(starts),
        starts.length - 1,
        space.scores.pointer + 4 * (from - first) * space.stride,
      );
    }
  }
}
