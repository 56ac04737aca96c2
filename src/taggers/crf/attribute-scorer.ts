import type { LatticeSpace } from "../../lattice/lattice.ts";
import { type Scorer, WINDOW } from "../../lattice/runner.ts";
import type { Region } from "../../runtime/arena.ts";
import { AttributeKeys } from "../../words/attribute-keys.ts";
import type { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import type { CrfScorer } from "./scorer.ts";

export { readAttributes } from "../../corpus/attributes.ts";

/** Scores tokens that are given as attributes, with the weights and transitions that a CrfScorer holds. */
export class AttributeScorer implements Scorer {
  readonly space: LatticeSpace;
  readonly #words: WordStore;
  readonly #table: number;
  readonly #keys: AttributeKeys;
  readonly #references: Region<Int32Array>;
  readonly #starts: Region<Int32Array>;

  constructor(words: WordStore, { space, table }: CrfScorer) {
    const { arena } = words;
    this.space = space;
    this.#words = words;
    this.#table = table.pointer;
    this.#keys = new AttributeKeys(words);
    this.#references = arena.region(Int32Array);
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
      const keys = this.#keys.clear();
      attributes(keys, from, Math.min(end, from + WINDOW));
      const references = this.#references.reserve(keys.count).pointer;
      kernels.findKeys(this.#table, keys.hash(), keys.count, references, 4);
      kernels.scoreValuedItems(
        space.rows.pointer,
        references,
        keys.values.pointer,
        this.#starts.load(keys.starts),
        keys.starts.length - 1,
        space.scores.pointer + 4 * (from - first) * space.stride,
      );
    }
  }
}
