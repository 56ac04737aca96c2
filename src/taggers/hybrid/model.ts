import type { WordKnowledge } from "../../features/word-knowledge.ts";
import type { WordTags } from "../../words/word-tags.ts";
import type { Algorithm, LinearChain } from "../crf/model.ts";
import type { Model } from "../model.ts";

/** What the CRF consults beside the input. */
export interface Advisers {
  labels: string[];
  /** What the words' profiles are made from. Without it they have none. */
  wordTags?: WordTags;
  /** The tagger that goes first. */
  held?: Model;
  /** The language pack's dictionaries, if it has any. */
  knowledge?: WordKnowledge;
}

/** A CRF whose templates read the input's columns, then the word's profile, then the held tagger's tag. */
export interface HybridModel extends Model, Advisers, LinearChain {
  kind: "hybrid";
}

export interface MarginOptions {
  margin?: number;
  dropout?: number;
  maxPasses?: number;
  c1?: number;
  c2?: number;
}

export interface HybridOptions extends MarginOptions {
  held?: string;
  heldFolds?: number;
  featureSet?: "full" | "khasi";
  /** One of the plain CRF's algorithms, in place of descent with a margin. */
  algorithm?: Algorithm;
}
