/** A corpus as the network sees it in training: each type's features, some of which are hidden at each step. */
import type { Corpus } from "../../corpus/corpus.ts";
import { StringInterner } from "../../corpus/interner.ts";
import type { Random } from "../../random.ts";
import { segmentsOf } from "../../training/online.ts";
import { WordStore } from "../../words/store.ts";
import { countLabelled, lookUp } from "../counting/count-word-tags.ts";
import { WordFeatures } from "./features.ts";
import type { Minibatch } from "./learner.ts";

/** A step is taken once it has this many tokens. */
const STEP_TOKENS = 100;

export class Examples {
  readonly featureNames: string[];
  readonly segmentCount: number;
  /** The most tokens in a minibatch. */
  readonly mostTokens: number;
  readonly #corpus: Corpus;
  readonly #segments: Int32Array;
  /** [type] → its features, its form first. */
  readonly #features: number[][];
  /** [feature] → how many labelled tokens have it as their form. */
  readonly #formCounts: Int32Array;

  constructor(corpus: Corpus) {
    const words = new WordStore();
    const all = new StringInterner();
    const features = new WordFeatures(words);
    const lists = Array.from(words.idsOf(corpus.types.columns[0]), (word) =>
      features.namesOf(word).map((name) => all.add(name)),
    );
    const typeCounts = new Int32Array(all.strings.length);
    for (const list of lists) for (const feature of list) typeCounts[feature]++;
    // A feature that only one word has says no more than that word's form.
    const kept = new StringInterner();
    this.#features = lists.map((list) =>
      list
        .filter((feature, index) => index === 0 || typeCounts[feature] > 1)
        .map((feature) => kept.add(all.strings[feature])),
    );
    this.featureNames = kept.strings;
    const forms = this.#features.map(([form]) => form);
    this.#formCounts = countLabelled(lookUp(forms, corpus.tokens), corpus.labels, kept.strings.length);
    this.#corpus = corpus;
    this.#segments = segmentsOf(corpus.sentenceStarts);
    this.segmentCount = this.#segments.length - 1;
    const lengths = this.#segments.subarray(1).map((end, segment) => end - this.#segments[segment]);
    this.mostTokens = STEP_TOKENS + lengths.reduce((most, length) => Math.max(most, length));
  }

  /** The segments in this order, a step's worth at a time. A rare form is hidden more often, as if it were unknown. */
  *minibatches(order: Int32Array, dropout: number, random: Random): Generator<Minibatch> {
    const { tokens, labels } = this.#corpus;
    for (let next = 0; next < order.length; ) {
      const minibatch: Minibatch = { sentenceStarts: [0], labels: [], featureStarts: [0], features: [] };
      while (next < order.length && minibatch.labels.length < STEP_TOKENS) {
        const segment = order[next++];
        for (let token = this.#segments[segment]; token < this.#segments[segment + 1]; token++) {
          const features = this.#features[tokens[token]];
          const hidesForm = random.next() * (1 + this.#formCounts[features[0]]) < 1;
          for (let index = Number(hidesForm); index < features.length; index++)
            if (random.next() >= dropout) minibatch.features.push(features[index]);
          minibatch.featureStarts.push(minibatch.features.length);
          minibatch.labels.push(labels[token]);
        }
        minibatch.sentenceStarts.push(minibatch.labels.length);
      }
      yield minibatch;
    }
  }
}
