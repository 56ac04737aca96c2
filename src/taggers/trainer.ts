/** What every family of taggers provides for training and for describing its models. */

import type { Corpus } from "../corpus/corpus.ts";
import type { LanguagePack } from "../morphology/pack.ts";
import type { Team } from "../runtime/team.ts";
import type { Table } from "../table.ts";
import type { Engine } from "./engine.ts";
import type { Model } from "./model.ts";

export interface Progress {
  /** What is being done, such as "features" or "L-BFGS". */
  stage: string;
  /** An estimate of the share done, from 0 to 1. */
  fraction: number;
  /** How many weights a CRF has. It is reported once, before the first pass. */
  weights?: number;
  passes?: number;
  objective?: number;
  /** With a CRF's `countErrors`: the shares of wrong training tokens and sentences, and the weights that are not 0. */
  tokenErrors?: number;
  sentenceErrors?: number;
  activeWeights?: number;
}

/** Figures about a run that do not depend on timing or thread count. They are saved with the model. */
export type Figures = Record<string, number>;

export interface Trained<Kind extends Model = Model> {
  model: Kind;
  figures?: Figures;
}

/** Trainers hold their thread: the library runs them in a worker, and aborts by ending it. */
export interface TrainingContext {
  seed: number;
  language?: LanguagePack;
  /** Spells the words that options name, as the corpus's were. The default is the standard normalisation. */
  spell?: (text: string) => string;
  /** Held-out data, normalised like the corpus but with its own label numbering. */
  dev?: Corpus;
  team: Team;
  report(progress: Progress): void;
  /** Trains any other tagger, for families that hold one. `tagger` is a name or `name:preset`. */
  train(corpus: Corpus, tagger: string, options?: object): Promise<Trained>;
  /** Opens a model, to tag text that is normalised already. */
  open(model: Model): Engine;
}

/**
 * One option, as the library checks it and the command line offers it: `minCount` is `--min-count`. Families
 * that share a name share its type.
 */
export interface Setting {
  /**
   * Numbers are finite and at least 0. A `list` is strings, comma-separated on the command line. For `text`,
   * `corpus` and `model` the command line takes a file, and the trainer gets a string, a normalised Corpus
   * or a Model.
   */
  type: "number" | "integer" | "boolean" | "string" | "list" | "text" | "corpus" | "model";
  help: string;
  choices?: readonly string[];
}

export interface Trainer<Kind extends Model, Options extends object> {
  /** One line for `--help`. */
  summary: string;
  settings: Record<keyof Options, Setting>;
  /** Named bundles of options, such as a paper's configuration. The user's own options override them. */
  presets?: Record<string, Options>;
  /** Whether it can be built from an empty corpus. */
  needsNoCorpus?(options: Options, context: TrainingContext): boolean;
  /**
   * The corpus is normalised, has distinct types, no empty sentence and at least one label, but may have
   * unlabelled tokens. The model's labels must start with the corpus's, in the same order, and the same
   * input must give the same model on any host and thread count.
   */
  train(corpus: Corpus, options: Options, context: TrainingContext): Trained<Kind> | Promise<Trained<Kind>>;
  /** What `inspect` shows, with at most `top` rows in a ranked table. `inner` describes a held model. */
  describe(model: Kind, top: number, inner: (model: Model) => Table[]): Table[];
}
