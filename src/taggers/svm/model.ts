import type { AttributeNames } from "../../features/names.ts";
import type { WordKnowledge } from "../../features/word-knowledge.ts";
import type { CrfWeights } from "../crf/scorer.ts";
import type { Model } from "../model.ts";

/**
 * A vector's slots are the previous labels (nearest first), a constant, and one for each template. Attributes are
 * numbered in that order too: [history][labels + 1] with "before the sentence" last, the constant, and `names`.
 */
export interface SupportVectors {
  degree: number;
  isPairwise: boolean;
  history: number;
  names: AttributeNames;
  /** [slot] → [support] attribute, or -1 for a previous token that has no label. */
  slots: Int32Array[];
  /** [support] → its own label, and how many coefficients it has. */
  labels: Uint16Array;
  rowSizes: Uint16Array;
  /** Beside each coefficient, ascending in a support: its opponent or, against the rest, the label it scores. */
  targets: Uint16Array;
  coefficients: Float32Array;
}

export function constantAttribute(history: number, labelCount: number): number {
  return history * (labelCount + 1);
}

/** How many features the kernel gives an example: its attributes and, for degree 2, their pairs. */
export function featureCount(slotCount: number, degree: number): number {
  return degree === 1 ? slotCount : (slotCount * (slotCount + 1)) / 2;
}

/** The table of pairs is square, and numbers them in 16 bits. */
export const MOST_COMMON = 1024;
export const MOST_PAIRS = 60_000;

/** The pruned kernel's weights. All are whole numbers of 1/64. */
export interface PrunedWeights {
  history: number;
  /** The weights of the templates' attributes, one by one. */
  singles: CrfWeights;
  /** The common attributes, which alone are in pairs: previous labels and the constant, numbered as above; then `names`. */
  unnamed: Int32Array;
  names: AttributeNames;
  /** [pair] → its two common attributes. */
  firsts: Uint16Array;
  seconds: Uint16Array;
  /** [row][label] → weight, as a signed byte. Each pair has a row, and then each previous label and the constant. */
  rows: Uint8Array;
}

/** It has weights or, for an exact kernel, support vectors, which are far smaller than the weights of all pairs. */
export interface SvmModel extends Model {
  kind: "svm";
  templates: string[];
  knowledge: WordKnowledge;
  pruned?: PrunedWeights;
  vectors?: SupportVectors;
}
