/** What an optimiser is given, and what it gives back. It knows nothing of templates, words or models. */
import type { Examples } from "../features/examples.ts";
import type { TagParts } from "../lattice/tag-parts.ts";
import type { WeightShape } from "../lattice/weight-layout.ts";
import type { Team } from "../runtime/team.ts";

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

export interface RunContext {
  seed: number;
  team: Team;
  /** Set if the labels join cells with tabs, and tagging will allow only those with a first cell that it is told. */
  isFirstCellGiven?: boolean;
  report(progress: Progress): void;
}

/** The data, and which weights there are to fit. */
export interface Plan {
  examples: Examples;
  shape: WeightShape;
  /** If the weights are those of the labels' parts, which the examples' `labelCount` then counts. Only for descent. */
  parts?: TagParts;
  /** Weights to set out from. Any penalty is then on the change. */
  start?: Float32Array;
}

export interface Penalties {
  c1: number;
  c2: number;
}

export interface Fitted {
  /** In the order of WeightShape. */
  values: Float32Array;
  objective: number;
  passes: number;
}
