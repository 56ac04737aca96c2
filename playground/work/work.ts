/** All that a user has made, as plain data that is replaced and never changed. */

export interface Token {
  word: string;
  /** A tag that a person gave. The model suggests the others. */
  tag?: string;
  /** Whether the next token follows without a space. */
  isJoined?: boolean;
}

export const STATUSES = ["open", "confirmed", "skipped"] as const;
export type Status = (typeof STATUSES)[number];

export interface Sentence {
  id: number;
  tokens: Token[];
  /** Only confirmed sentences are trained on, and each of their tokens has a tag. */
  status: Status;
  /** The CoNLL-U that it came as, for as long as each token has its row there. */
  conllu?: string;
}

export interface Tag {
  tag: string;
  description: string;
}

export interface Model {
  name: string;
  /** Its file, in base 64. */
  data: string;
}

export interface TrainedModel extends Model {
  family: string;
  sentences: number;
  /** The work's edition when training began. */
  edition: number;
}

/** How a model did on confirmed sentences that were kept from it. */
export interface Score {
  family: string;
  /** The confirmed sentences, of which some were kept back. */
  sentences: number;
  testedTokens: number;
  accuracy: number;
  unknownAccuracy: number | null;
  /** Another model, on the same test. */
  rival: { name: string; accuracy: number } | null;
}

export interface Work {
  /** In the order of the text. */
  sentences: Sentence[];
  /** The id of the sentence that was last changed, or next after a confirmed one. */
  place: number | null;
  /** Grows by one for each confirmed sentence that is added, changed or taken away. */
  edition: number;
  /** The text in the box for typing. */
  typed: string;
  tagset: Tag[];
  /** The column of CoNLL-U that is corrected, once a text has settled that. */
  target: string | null;
  language: { name: string; yaml: string } | null;
  /** The models that were opened as files. */
  models: Model[];
  trained: TrainedModel | null;
  /** The name of the model that suggests tags. */
  chosen: string | null;
  family: string;
  retrainsItself: boolean;
  scores: Score[];
}

export const TRAINED_NAME = "Your model";
export const USUAL_TARGET = "UPOS";

export const NO_WORK: Work = {
  sentences: [],
  place: null,
  edition: 0,
  typed: "",
  tagset: [],
  target: null,
  language: null,
  models: [],
  trained: null,
  chosen: null,
  family: "hybrid",
  retrainsItself: true,
  scores: [],
};
