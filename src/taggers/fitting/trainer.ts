/** What every family of taggers provides for training. */
import type { Corpus } from "../../corpus/corpus.ts";
import type { LanguagePack } from "../../morphology/pack.ts";
import type { Normalization } from "../../text/normalize.ts";
import type { RunContext } from "../../training/optimiser.ts";
import type { Model } from "../model.ts";
import type { Engine } from "../tagging/engine.ts";

export type { Progress } from "../../training/optimiser.ts";

/** Figures about a run that do not depend on timing or thread count. They are saved with the model. */
export type Figures = Record<string, number>;

export interface Trained<Kind extends Model = Model> {
  model: Kind;
  figures?: Figures;
}

/** What all the taggers of a run share. It is plain data, from which another thread can make a context. */
export interface Setup {
  seed: number;
  normalization: Normalization;
  language?: LanguagePack;
  /** Held-out data, normalised like the corpus but with its own label numbering. */
  dev?: Corpus;
}

/** Trainers hold their thread: the library runs them in a worker, and aborts by ending it. */
export interface TrainingContext extends Setup, RunContext {
  /** Spells the words that options name, as the corpus's were. */
  spell(text: string): string;
  /** Trains any other tagger, for families that stand on one. `tagger` is a name or `name:preset`. */
  train(corpus: Corpus, tagger: string): Promise<Trained>;
  /** Opens a model, to tag text that is normalised already. */
  open(model: Model): Engine;
}

/** One option, as the command line offers it: `minCount` is `--min-count`. Families that share a name share its type. */
export interface Setting {
  name: string;
  /**
   * A `list` is strings, comma-separated on the command line. For `text`, `corpus` and `model` the command line takes
   * a file, and the trainer gets a string, a normalised Corpus or a Model.
   */
  type: "number" | "integer" | "boolean" | "string" | "list" | "text" | "corpus" | "model";
  help: string;
  choices?: readonly string[];
  /** The default, in words if it depends on the data. */
  usual?: string;
  /** The algorithm that it is for, if only some take it. There is a setting for each of them. */
  algorithm?: string;
  /** What it would be ignored without, and a test of the other options for that. */
  needs?: [what: string, isMet: (options: Record<string, unknown>) => unknown];
}

/** What comes of a family's schema (see schema.ts): the options as a user gives them, and as its trainer gets them. */
export interface Schema<Given, Options> {
  settings: Setting[];
  /** Checks the values and fills in the defaults. It leaves out the options that it does not know. */
  parse(given: Given): Options;
}

export type GivenTo<Of extends Schema<never, unknown>> = Parameters<Of["parse"]>[0];
export type OptionsOf<Of extends Schema<never, unknown>> = ReturnType<Of["parse"]>;

/** The intersection of a union's members. */
export type Joined<Union> = (Union extends unknown ? (part: Union) => void : never) extends (
  whole: infer Whole,
) => void
  ? Whole
  : never;

export interface Trainer<Kind extends Model, Of extends Schema<never, unknown>> {
  /** One line for `--help`. */
  summary: string;
  schema: Of;
  /** Named sets of options, such as a paper's configuration. The user's own options override them. */
  presets?: Record<string, GivenTo<Of>>;
  /** Defaults that follow from the options given. */
  implied?(given: GivenTo<Of>): GivenTo<Of>;
  /** Whether it can be built from an empty corpus. */
  needsNoCorpus?(options: OptionsOf<Of>): boolean;
  /**
   * The corpus is normalised, has distinct types, no empty sentence and at least one label, but may have
   * unlabelled tokens. The model's labels must start with the corpus's, in the same order, and the same
   * input must give the same model on any host and thread count.
   */
  train(
    corpus: Corpus,
    options: OptionsOf<Of>,
    context: TrainingContext,
  ): Trained<Kind> | Promise<Trained<Kind>>;
}
