import type { WordKnowledge } from "../../features/word-knowledge.ts";
import type { Forbidden } from "../../lattice/lattice.ts";
import type { Model } from "../model.ts";
import type { CrfWeights } from "./scorer.ts";

/** Templates and the weights of the attributes they give. */
export interface LinearChain {
  templates: string[];
  weights: CrfWeights;
  /** Columns whose n-grams recur often enough to be worth summing once each. This changes only the speed. */
  smallColumns?: number[];
  /** What decoding rules out. `ends` marks the labels that may not end a sentence. */
  forbidden?: Forbidden & { ends: Uint8Array };
}

export interface CrfModel extends Model, LinearChain {
  kind: "crf";
  /**
   * Set if each token is given as its attributes (see src/corpus/attributes.ts). Such a model has no templates,
   * one column and the normalisation "none", and its transitions are the transition attribute "B".
   */
  input?: "attributes";
  /** What its templates' functions learned from the corpus. */
  knowledge?: WordKnowledge;
}
