/** Gives each token the values of all of a model's targets, given the first. */
import { JOINER, LEMMA } from "../../corpus/targets.ts";
import { Lemmatizer } from "../../morphology/lemmas/lemmatizer.ts";
import type { Allowed, Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import { allowedAt, allowedLabels } from "../constraints.ts";
import { type ModelContents, targetsOf } from "../contents.ts";
import { openModel } from "../families.ts";
import type { Decoder } from "../model.ts";
import type { FurtherTargets } from "./model.ts";

/** [target] → value. Tokens with the same word and tags share one. */
export type Annotation = readonly string[];

/** [target] → the value that a token is known to have. The first target's hints are in the batch. */
export type KnownValues = readonly (string | undefined)[];

/** About what an annotation takes, besides its lemma's characters. */
const ANNOTATION_BYTES = 200;

export class Annotator {
  readonly #words: WordStore;
  readonly #contents: ModelContents;
  readonly #joined: Decoder | undefined;
  /** [reading] → its tags, joined and apart. A reading is a joined label or, after those, a label of the first target. */
  readonly #names: string[];
  readonly #cells: string[][];
  readonly #joinedCount: number;
  /** [label of the first target] → the joined labels that start with it. */
  readonly #groups: Int32Array[];
  #lemmatizer: Lemmatizer | undefined;
  /** [word] → [reading] → its annotation. */
  readonly #annotationsOf: (word: number) => Map<number, Annotation>;
  #allowedLabels = new Int32Array(0);

  /** It adds fields to the store. */
  constructor(words: WordStore, contents: ModelContents, { joined }: FurtherTargets) {
    const { labels } = contents.model;
    const width = targetsOf(contents).filter((name) => name !== LEMMA).length;
    this.#words = words;
    this.#contents = contents;
    this.#joined = joined && openModel(joined, words);
    this.#joinedCount = joined?.labels.length ?? 0;
    // A tag from a language pack may be in no joined label.
    const alone = labels.map((tag) => Array.from({ length: width }, (_, at) => (at === 0 ? tag : "_")));
    const split = joined?.labels.map((name) => name.split(JOINER)) ?? [];
    this.#cells = [...split, ...alone];
    this.#names = this.#cells.map((cells) => cells.join(JOINER));
    const groups = new Map(labels.map((tag): [string, number[]] => [tag, []]));
    for (const [label, cells] of split.entries())
      if (cells.length === width) groups.get(cells[0])?.push(label);
    this.#groups = [...groups.values()].map((group) => Int32Array.from(group));
    this.#annotationsOf = words.memo(() => new Map());
  }

  /** The joined labels that start with a label and have the known values. */
  #fitting(label: number, known: KnownValues): Int32Array {
    const fits = (cell: string, target: number): boolean => (known[target] ?? cell) === cell;
    return this.#groups[label].filter((joined) => this.#cells[joined].every(fits));
  }

  /** Keeps the first target to the labels that training had with each token's known values, where it had any. */
  restrict(batch: Batch, known: readonly (KnownValues | undefined)[]): Batch {
    const { labels } = this.#contents.model;
    const { allowed } = batch;
    batch.allowed = allowedLabels(batch.tokenCount, labels, undefined, (token) => {
      const values = known[token];
      const choices = allowedAt(allowed, token);
      const candidates = values && this.#joined ? [...(choices ?? labels.keys())] : [];
      const fitting = candidates.filter((label) => this.#fitting(label, values as KnownValues).length > 0);
      return fitting.length > 0 ? fitting : choices && [...choices];
    });
    return batch;
  }

  #allowedBy(first: Int32Array, known?: readonly (KnownValues | undefined)[]): Allowed {
    const starts = new Int32Array(first.length + 1);
    let most = 0;
    for (const label of first) most += this.#groups[label].length;
    if (this.#allowedLabels.length < most) this.#allowedLabels = new Int32Array(most + (most >>> 1));
    for (let token = 0; token < first.length; token++) {
      const values = known?.[token];
      const fitting = values && this.#fitting(first[token], values);
      const labels = fitting?.length ? fitting : this.#groups[first[token]];
      this.#allowedLabels.set(labels, starts[token]);
      starts[token + 1] = starts[token] + labels.length;
    }
    return { starts, labels: this.#allowedLabels.subarray(0, starts[first.length]) };
  }

  /** [token] → reading. */
  #read(batch: Batch, first: Int32Array, known?: readonly (KnownValues | undefined)[]): Int32Array {
    const { allowed } = batch;
    if (this.#joined) batch.allowed = this.#allowedBy(first, known);
    const joined = this.#joined?.decode(batch).view;
    batch.allowed = allowed;
    return first.map((label, token) =>
      joined && this.#groups[label].length > 0 ? joined[token] : this.#joinedCount + label,
    );
  }

  /**
   * `first` is [token] → label of the first target. The result takes a token and its word as written, and lasts until
   * the store's next batch. Known values are kept even if training never had them.
   */
  annotate(
    batch: Batch,
    first: Int32Array,
    wantsLemmas: boolean,
    known?: readonly (KnownValues | undefined)[],
  ): (token: number, word: string) => Annotation {
    const readings = this.#read(batch, first, known);
    const { tokens } = batch;
    const { further, language } = this.#contents;
    if (wantsLemmas && further?.lemmas) this.#lemmatizer ??= new Lemmatizer(further.lemmas, language);
    const lemmatizer = wantsLemmas ? this.#lemmatizer : undefined;
    return (token, word) => {
      const reading = readings[token];
      const values = known?.[token];
      if (values) {
        const cells = this.#cells[reading].map((cell, target) => values[target] ?? cell);
        return lemmatizer
          ? [...cells, values[cells.length] ?? lemmatizer.lemmaOf(word, cells.join(JOINER))]
          : cells;
      }
      if (!lemmatizer) return this.#cells[reading];
      const annotations = this.#annotationsOf(tokens[token]);
      let annotation = annotations.get(reading);
      if (!annotation) {
        annotation = [...this.#cells[reading], lemmatizer.lemmaOf(word, this.#names[reading])];
        annotations.set(reading, annotation);
        this.#words.charge(2 * (ANNOTATION_BYTES + word.length));
      }
      return annotation;
    };
  }
}
