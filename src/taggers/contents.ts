import { UNNAMED } from "../corpus/targets.ts";
import type { LanguagePack } from "../morphology/pack.ts";
import type { Normalization } from "../text/normalize.ts";
import type { Model } from "./model.ts";
import type { Segmenter } from "./segmenter/model.ts";
import type { FurtherTargets } from "./targets/model.ts";

/** The training words, normalised, and those of them seen with several tags. */
export interface Vocabulary {
  words: string[];
  ambiguous: string[];
}

/** Everything that a model file holds, whichever family made it. */
export interface ModelContents {
  model: Model;
  /** The name of the column that it was trained on, if that had one. */
  target?: string;
  further?: FurtherTargets;
  normalization: Normalization;
  /** Absent in other tools' models, and in those of attributes. */
  vocabulary?: Vocabulary;
  language?: LanguagePack;
  segmenter?: Segmenter;
  /** The training words that the tokenizer's rules would cut. */
  wholeWords?: string[];
  /** The user's lexicon: normalised words, each with the labels it may take. */
  lexicon?: [word: string, labels: number[]][];
  /** The settings and figures of the training run. */
  training?: Record<string, string | number | boolean>;
  /** Who made the training data, and on what terms. */
  credit?: string;
}

/** The names of all that a model predicts. */
export function targetsOf({ target = UNNAMED, further }: ModelContents): string[] {
  return [target, ...(further?.names ?? [])];
}

/** Whether its only target is LEMMA. Lemmas are no labels, so such a model has none to decode. */
export function isOfLemmas({ further }: ModelContents): boolean {
  return further?.names.length === 0;
}
