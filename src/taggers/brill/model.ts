import type { Model } from "../model.ts";

export const TAG = 0;
export const WORD = 1;
/** Those after WORD are spellings, which only unknown words have. */
export const PROPERTIES = [
  "tag",
  "word",
  "shape",
  ...[1, 2, 3, 4].flatMap((length) => [`suffix${length}`, `prefix${length}`]),
];
/** No template looks farther than this. */
export const REACH = 3;

/** Holds if the property has the value at any of the offsets from the token, within its sentence. */
export interface Condition {
  /** TAG, WORD, or a later index into PROPERTIES. */
  property: number;
  offsets: number[];
}

/**
 * The shape that the learner and the decoder rely on: one to three conditions. Only the first may have several
 * offsets, up to three, or read a spelling, which is the token's own.
 */
export function isTemplate(conditions: Condition[]): boolean {
  const fits = ({ property, offsets }: Condition, at: number): boolean =>
    offsets.length > 0 &&
    offsets.length <= (at === 0 ? 3 : 1) &&
    (property <= WORD || (at === 0 && offsets.every((offset) => offset === 0)));
  return conditions.length > 0 && conditions.length <= 3 && conditions.every(fits);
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
