import type { WordKnowledge } from "../../features/word-knowledge.ts";
import type { WeightShape } from "../../lattice/weight-layout.ts";
import type { CrfWeights } from "../crf/scorer.ts";
import type { Model } from "../model.ts";

/** The weights of earlier labels. There is a row for each of `keys`. */
export interface HistoryWeights extends WeightShape {
  keys: Int32Array;
  values: Float32Array;
}

/** A bound on the beam, which has a place for each of its states at each token. */
export const WIDEST_BEAM = 100;

export interface MaxentModel extends Model {
  kind: "maxent";
  templates: string[];
  knowledge: WordKnowledge;
  /** The templates' weights, as in a CRF without transitions. */
  weights: CrfWeights;
  history: HistoryWeights;
  beam: number;
}

/** Numbers each last label alone, and then each pair. A place before the sentence has the label `labelCount`. */
export function historyKey(labelCount: number, last: number, beforeLast = -1): number {
  return (beforeLast + 1) * (labelCount + 1) + last;
}

export function historyOf(labelCount: number, key: number): [last: number, beforeLast: number] {
  return [key % (labelCount + 1), Math.floor(key / (labelCount + 1)) - 1];
}

export function historyKeyCount(labelCount: number): number {
  return historyKey(labelCount, labelCount, labelCount) + 1;
}
