import type { WordKnowledge } from "../../features/word-knowledge.ts";
import type { WordTable } from "../../words/word-table.ts";
import type { WordTags } from "../../words/word-tags.ts";
import type { LinearChain } from "../crf/model.ts";
import type { Model } from "../model.ts";

/** What the CRF consults beside the input. */
export interface Evidence {
  labels: string[];
  /** What the words' profiles are made from. Without it they have none. */
  wordTags?: WordTags;
  /** Set if the profiles leave out the tags that are guessed from spelling. */
  lacksGuesses?: boolean;
  /** The base tagger, which goes first. */
  base?: Model;
  /** What raw text, vectors and a word list said of words. */
  wordTable?: WordTable;
  /** The words whose small letters do not follow from their capitals. Without it, letter case is taken as it stands. */
  spellings?: string[];
  /** The language pack's dictionaries, if it has any. */
  knowledge?: WordKnowledge;
}

/** A CRF whose templates read the input's columns, and then those of columns.ts. */
export interface HybridModel extends Model, Evidence, LinearChain {
  kind: "hybrid";
}
