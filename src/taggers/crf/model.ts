import type { CrfWeights } from "../../wasm/crf-scorer.ts";
import type { Model } from "../model.ts";

/** Templates and the weights of the attributes they give. */
export interface LinearChain {
  templates: string[];
  weights: CrfWeights;
}

export interface CrfModel extends Model, LinearChain {
  kind: "crf";
  /**
   * Set if each token is given as its attributes (see src/corpus/attributes.ts). Such a model has no templates,
   * one column and the normalisation "none", and its transitions are the pair attribute "B".
   */
  input?: "attributes";
}

/** How the weights are fitted, whatever the features. */
export interface FittingOptions {
  c1?: number;
  c2?: number;
  tolerance?: number;
  maxPasses?: number;
  minCount?: number;
  allPairs?: boolean;
}

export interface CrfOptions extends FittingOptions {
  /** The text of a template file. */
  template?: string;
}
