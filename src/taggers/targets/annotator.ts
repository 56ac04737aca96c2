/** Gives each token the values of all of a model's targets, given the first. */

import { JOINER, LEMMA } from "../../corpus/targets.ts";
import { Lemmatizer } from "../../morphology/lemmas/lemmatizer.ts";
import { type Allowed, allowedAt, Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import { allowedLabels } from "../constraints.ts";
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

/**
 * Each token is allowed hundreds of joined labels, so they are decoded a window of tokens at a time. A window has a
 * margin of context on each side, and any sentence no longer than that is decoded whole.
 */
const WINDOW_TOKENS = 16_384;
const MARGIN_TOKENS = 1024;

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
  readonly #window: Batch;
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
    this.#window = new Batch(words);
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
    const readings = first.map((label) => this.#joinedCount + label);
    const { tokens, sentenceStarts } = batch;
    for (let start = 0; this.#joined && start < tokens.length; start += WINDOW_TOKENS) {
      const end = Math.min(start + WINDOW_TOKENS, tokens.length);
      const [from, to] = [Math.max(start - MARGIN_TOKENS, 0), Math.min(end + MARGIN_TOKENS, tokens.length)];
      const inner = sentenceStarts.filter((token) => token > from && token < to);
      this.#window.words.load(tokens.subarray(from, to));
      this.#window.starts.load(Int32Array.from([from, ...inner, to], (token) => token - from));
      this.#window.close(inner.length + 1).allowed = this.#allowedBy(
        first.subarray(from, to),
        known?.slice(from, to),
      );
      const joined = this.#joined.decode(this.#window).view;
      for (let token = start; token < end; token++)
        if (this.#groups[first[token]].length > 0) readings[token] = joined[token - from];
    }
    return readings;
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
