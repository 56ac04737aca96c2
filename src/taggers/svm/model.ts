import type { AttributeNames } from "../../features/names.ts";
import type { WordKnowledge } from "../../features/word-knowledge.ts";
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

/** The dual form, which is far smaller than the weights of all pairs of attributes. */
export interface SvmModel extends Model {
  kind: "svm";
  templates: string[];
  knowledge: WordKnowledge;
  vectors: SupportVectors;
}
