/** What a CRF++ model file holds, binary or text. Every feature has a weight for each label, or pair of labels. */
export interface StoredModel {
  /** CRF++'s `xsize`. */
  columnCount: number;
  labels: string[];
  /** Those starting with U, then those starting with B. */
  templates: string[];
  /** The expanded templates, in any order. */
  features: string[];
  /** [feature] → its first weight. Then come [label] for a U feature and [previous][label] for a B feature. */
  ids: ArrayLike<number>;
  weights: Float32Array;
}

export const VERSION = 100;
