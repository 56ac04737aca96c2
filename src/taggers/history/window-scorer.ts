import type { FeatureSet } from "../../features/feature-set.ts";
import { inWindows } from "../../lattice/runner.ts";
import type { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import { type ColumnSource, CrfScorer, type CrfWeights } from "../crf/scorer.ts";
import type { Model } from "../model.ts";
import { Restriction } from "../tagging/restriction.ts";

/** The part of a linear classifier's scores that does not depend on earlier labels: a CRF's, without transitions. */
export class WindowScorer {
  /** The length of a token's scores. The floats past the last label mean nothing. */
  readonly rowBytes: number;
  readonly #scorer: CrfScorer;
  readonly #restriction: Restriction;

  constructor(words: WordStore, features: FeatureSet, { labels, columnCount }: Model, weights: CrfWeights) {
    const source: ColumnSource = { groupColumns: [columnCount], wordsOf: (batch) => [batch.words] };
    this.#scorer = new CrfScorer(words, features, source, { weights }, labels.length);
    this.#restriction = new Restriction(words, this.#scorer.space.stride);
    this.rowBytes = 4 * this.#scorer.space.stride;
  }

  /**
   * Calls back with each window's sentences, from `first` to `end`, and the address of their tokens' scores. A label
   * that the batch rules out has -Infinity.
   */
  scoreWindows(batch: Batch, visit: (first: number, end: number, scores: number) => void): void {
    const starts = batch.sentenceStarts;
    const { scores } = this.#scorer.space;
    this.#scorer.load(batch);
    inWindows(batch, (first, end) => {
      this.#scorer.score(batch, first, end);
      this.#restriction.apply(batch, scores.pointer, starts[first], starts[end]);
      visit(first, end, scores.pointer);
    });
  }
}
