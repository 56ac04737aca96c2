import type { Model } from "../model.ts";

/** Holds if the property has the value at any of the offsets from the token, within its sentence. */
export interface Condition {
  /** TAG, WORD, or a later index into PROPERTIES. */
  property: number;
  offsets: number[];
}

export interface Rule {
  from: number;
  to: number;
  /** An index into the model's templates. */
  template: number;
  /** For each condition of the template, a label or an index into the model's `values`. */
  values: number[];
  /** Training tokens that it put right, and that it put wrong. */
  fixed: number;
  broken: number;
}

export interface BrillModel extends Model {
  kind: "brill";
  initial: Model;
  templates: Condition[][];
  rules: Rule[];
  /** The words, affixes and shapes that rules name. */
  values: string[];
  /** The training words, if any rule is for unknown words. */
  knownWords: string[];
}
