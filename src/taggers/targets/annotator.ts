/** Gives each token the values of all of a model's targets, given the first. */

import { PairTable } from "../../corpus/pair-table.ts";
import { JOINER, LEMMA } from "../../corpus/targets.ts";
import { Lemmatizer } from "../../morphology/lemmas/lemmatizer.ts";
import { type Allowed, allowedAt, Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import { type ModelContents, targetsOf } from "../contents.ts";
import { openModel } from "../families.ts";
import type { Decoder } from "../model.ts";
import { allowedLabels } from "../tagging/constraints.ts";
import type { FurtherTargets } from "./model.ts";

/** [target] → value. Tokens with the same word and tags share one. */
export type Annotation = readonly string[];

/** [target] → the value that a token is known to have. The first target's hints are in the batch. */
export type KnownValues = readonly (string | undefined)[];

/** The tags of a batch's tokens. They last until the store's next batch. */
export interface Readings {
  /** [token] → a number that tokens with the same tags share, or -1 if it has known values. */
  ids: Int32Array;
  /** Works out a token's annotation, given its word as written. */
  annotate(token: number, word: string): Annotation;
}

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
  /** The annotations of the store's words, numbered by word and reading. */
  #remembered = { generation: -1, pairs: new PairTable(), annotations: [] as Annotation[] };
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
  #decode(batch: Batch, first: Int32Array, known?: readonly (KnownValues | undefined)[]): Int32Array {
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

  /** `first` is [token] → label of the first target. Known values are kept even if training never had them. */
  read(
    batch: Batch,
    first: Int32Array,
    wantsLemmas: boolean,
    known?: readonly (KnownValues | undefined)[],
  ): Readings {
    const readings = this.#decode(batch, first, known);
    const { further, language } = this.#contents;
    if (wantsLemmas && further?.lemmas) this.#lemmatizer ??= new Lemmatizer(further.lemmas, language);
    const lemmatizer = wantsLemmas ? this.#lemmatizer : undefined;
    return {
      ids: known ? readings.map((reading, token) => (known[token] ? -1 : reading)) : readings,
      annotate: (token, word) => {
        const values = known?.[token];
        const own = this.#cells[readings[token]];
        const cells = values ? own.map((cell, target) => values[target] ?? cell) : own;
        if (!lemmatizer) return cells;
        const tag = values ? cells.join(JOINER) : this.#names[readings[token]];
        return [...cells, values?.[cells.length] ?? lemmatizer.lemmaOf(word, tag)];
      },
    };
  }

  /** Makes `annotate` work out the lemma only once for each word of the store and each reading. */
  remembering({ tokens }: Batch, { ids, annotate }: Readings): Readings["annotate"] {
    const { generation } = this.#words;
    if (this.#remembered.generation !== generation)
      this.#remembered = { generation, pairs: new PairTable(), annotations: [] };
    const { pairs, annotations } = this.#remembered;
    return (token, word) => {
      if (ids[token] < 0) return annotate(token, word);
      const id = pairs.add(tokens[token], ids[token]);
      if (annotations[id] === undefined) {
        annotations[id] = annotate(token, word);
        this.#words.charge(ANNOTATION_BYTES + 2 * word.length);
      }
      return annotations[id];
    };
  }
}
