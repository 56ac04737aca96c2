import type { Labelling, Target } from "../corpus/corpus.ts";
import { StringInterner } from "../corpus/interner.ts";
import { normalizeTag } from "../corpus/targets.ts";
import { lookUp } from "../taggers/counting/count-word-tags.ts";

/** A tagger's answers for one target. Unlike a corpus, it has a label at every token. */
export interface Tagging {
  /** [token] → index into `labelNames`. */
  labels: Int32Array;
  labelNames: readonly string[];
}

export const FAMILIARITY = { unknown: 0, known: 1, ambiguous: 2 } as const;

export interface Predictions extends Tagging {
  /** [token] → one of FAMILIARITY. */
  familiarity?: Uint8Array;
  /** Those of the gold corpus's further targets that were predicted. */
  further?: Target[];
}

/** The same tags under the gold corpus's numbers, so that a right one equals the gold label. Others are numbered on. */
export function numberedLike(gold: Labelling, predicted: Tagging): Labelling {
  const names = new StringInterner(gold.labelNames);
  const ids = predicted.labelNames.map((tag) => names.add(normalizeTag(tag) ?? tag));
  return { labels: lookUp(ids, predicted.labels), labelNames: names.strings };
}
