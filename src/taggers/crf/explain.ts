/** Why a CRF, or a hybrid tagger's CRF, gave each token its tag and not the runner-up. */

import { AttributeList } from "../../corpus/attributes.ts";
import { StringInterner } from "../../corpus/interner.ts";
import { UsageError } from "../../errors.ts";
import { type Expansion, expanderOf } from "../../features/expand.ts";
import { FeatureSet } from "../../features/feature-set.ts";
import { spellNames } from "../../features/names.ts";
import { partsOfLabel } from "../../lattice/tag-parts.ts";
import { rowStartsOf } from "../../lattice/weight-layout.ts";
import type { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import type { SentenceOptions, Tagger, Token } from "../tagger.ts";
import { checkSentence, engineOf } from "../tagging/engine.ts";
import { ChainDecoder } from "./decoder.ts";
import type { CrfWeights } from "./scorer.ts";

export interface Contribution {
  /** An attribute's name. A transition's is followed by the neighbour's tag: `B after DET`, `B before NOUN`. */
  feature: string;
  /** What it adds to each tag's score: its weight times its value. */
  forTag: number;
  forRunnerUp: number;
}

export interface Explanation {
  tag: string;
  probability: number;
  /** The likeliest other tag. A model with one tag has none. */
  runnerUp?: { tag: string; probability: number };
  /** The sum of the contributions' differences: the score lost by changing this one tag to the runner-up. */
  margin: number;
  /** The features that have a weight for either tag, the most decisive first. */
  contributions: Contribution[];
}

/** A model's weights by the names of their attributes. */
class NamedWeights {
  readonly #weights: CrfWeights;
  /** How many labels, or parts of labels, have weights. */
  readonly #width: number;
  readonly #names: StringInterner;
  readonly #transitionNames: StringInterner;
  readonly #rowStarts: Int32Array;

  constructor(weights: CrfWeights, labelCount: number) {
    this.#weights = weights;
    this.#width = weights.parts?.names.length ?? labelCount;
    this.#names = new StringInterner(spellNames(weights.names));
    this.#transitionNames = new StringInterner(spellNames(weights.transitionNames));
    this.#rowStarts = rowStartsOf(weights);
  }

  #partsOf(label: number): number[] {
    const { parts } = this.#weights;
    return parts ? [...partsOfLabel(parts, label)] : [label];
  }

  ofLabel(name: string, label: number): number {
    const row = this.#names.find(name);
    if (row < 0) return 0;
    const { labels, values } = this.#weights;
    const parts = this.#partsOf(label);
    let sum = 0;
    for (let weight = this.#rowStarts[row]; weight < this.#rowStarts[row + 1]; weight++)
      if (parts.includes(labels[weight])) sum += values[weight];
    return sum;
  }

  ofTransition(name: string, from: number, to: number): number {
    const matrix = this.#transitionNames.find(name);
    if (matrix < 0) return 0;
    const { labels, values } = this.#weights;
    let sum = 0;
    for (const row of this.#partsOf(from)) {
      for (const column of this.#partsOf(to))
        sum += values[labels.length + (matrix * this.#width + row) * this.#width + column];
    }
    return sum;
  }
}

type Features = (Expansion & { value?: number })[][];

function attributeFeatures({ tokenCount, attributes }: Batch): Features {
  return Array.from({ length: tokenCount }, (_, token) => {
    const list = new AttributeList();
    attributes?.(list, token, token + 1);
    const own = list.entries.map(([name, value]) => ({ name, isTransition: false, value }));
    return token === 0 ? own : [...own, { name: "B", isTransition: true }];
  });
}

/** A decoder's weights by name, and the names of the features that it sees in a batch of one sentence. */
interface Explainer {
  weights: NamedWeights;
  featuresOf(batch: Batch): Features;
}

const explainers = new WeakMap<ChainDecoder, Explainer>();

function explainerOf(
  { chain, source, templates, functions }: ChainDecoder,
  words: WordStore,
  labelCount: number,
): Explainer {
  const weights = new NamedWeights(chain.weights, labelCount);
  if (!source) return { weights, featuresOf: attributeFeatures };
  const expand = expanderOf(
    words,
    new FeatureSet(templates, source.groupColumns, functions),
    source.profiling,
  );
  return {
    weights,
    featuresOf: (batch) => expand(source.wordsOf(batch).map((group) => batch.copyOf(group))),
  };
}

/** Tags a sentence, and gives for each token the features that spoke for its tag and for the runner-up. */
export function explain(tagger: Tagger, tokens: readonly Token[], options?: SentenceOptions): Explanation[] {
  const { labels } = tagger;
  const engine = engineOf(tagger);
  const { decoder } = engine;
  if (!(decoder instanceof ChainDecoder))
    throw new UsageError(
      `only crf and hybrid taggers can explain their tags, and this one is ${tagger.kind}`,
    );
  const explainer = explainers.get(decoder) ?? explainerOf(decoder, engine.words, labels.length);
  explainers.set(decoder, explainer);
  const { weights, featuresOf } = explainer;
  const batch = engine.loadTokens([checkSentence(tokens)], 0, 1, options?.hints);
  const [path, marginals, features] = [
    batch.copyOf(decoder.decode(batch)),
    decoder.marginals(batch),
    featuresOf(batch),
  ];
  return Array.from(path, (label, token) => {
    const row = marginals.subarray(token * labels.length, (token + 1) * labels.length);
    const rival = row.reduce(
      (best, share, other) => (other !== label && !(share <= row[best]) ? other : best),
      -1,
    );
    const all: Contribution[] = [];
    const add = (feature: string, scoreOf: (label: number) => number): number =>
      all.push({ feature, forTag: scoreOf(label), forRunnerUp: rival < 0 ? 0 : scoreOf(rival) });
    const [before, after] = [path[token - 1], path[token + 1]];
    for (const { name, isTransition, value = 1 } of features[token]) {
      if (isTransition)
        add(`${name} after ${labels[before]}`, (own) => weights.ofTransition(name, before, own));
      else add(name, (own) => value * weights.ofLabel(name, own));
    }
    for (const { name, isTransition } of features[token + 1] ?? [])
      if (isTransition)
        add(`${name} before ${labels[after]}`, (own) => weights.ofTransition(name, own, after));
    const lead = ({ forTag, forRunnerUp }: Contribution): number => forTag - forRunnerUp;
    return {
      tag: labels[label],
      probability: row[label],
      runnerUp: rival < 0 ? undefined : { tag: labels[rival], probability: row[rival] },
      margin: all.reduce((sum, contribution) => sum + lead(contribution), 0),
      contributions: all
        .filter(({ forTag, forRunnerUp }) => forTag !== 0 || forRunnerUp !== 0)
        .sort((first, second) => Math.abs(lead(second)) - Math.abs(lead(first))),
    };
  });
}
