import type { WordKnowledge } from "../../features/word-knowledge.ts";
import type { WordTags } from "../../words/word-tags.ts";
import type { LinearChain } from "../crf/model.ts";
import type { Model } from "../model.ts";

/** What the CRF consults beside the input. */
export interface Evidence {
  labels: string[];
  /** What the words' profiles are made from. Without it they have none. */
  wordTags?: WordTags;
  /** The base tagger, which goes first. */
  base?: Model;
  /** The language pack's dictionaries, if it has any. */
  knowledge?: WordKnowledge;
}

/** A CRF whose templates read the input's columns, then the word's profile, then the base tagger's tag. */
export interface HybridModel extends Model, Evidence, LinearChain {
  kind: "hybrid";
}
