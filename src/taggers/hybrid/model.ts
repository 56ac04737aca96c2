import type { FittingOptions, LinearChain } from "../crf/model.ts";
import type { Model } from "../model.ts";
import type { WordTags } from "../word-tags.ts";

/** What the CRF consults beside the input. */
export interface Advisers {
  labels: string[];
  /** What the words' profiles are made from. Without it they have none. */
  wordTags?: WordTags;
  /** The tagger that goes first. */
  held?: Model;
}

/** A CRF whose templates read the input's columns, then the word's profile, then the held tagger's tag. */
export interface HybridModel extends Model, Advisers, LinearChain {
  kind: "hybrid";
}

export interface HybridOptions extends FittingOptions {
  held?: string;
  heldFolds?: number;
  featureSet?: "full" | "khasi";
}
