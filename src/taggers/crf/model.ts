import type { CrfWeights } from "../../wasm/crf-scorer.ts";
import type { Model } from "../model.ts";

/** Templates and the weights of the attributes they give. */
export interface LinearChain {
  templates: string[];
  weights: CrfWeights;
}

export interface CrfModel extends Model, LinearChain {
  kind: "crf";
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
