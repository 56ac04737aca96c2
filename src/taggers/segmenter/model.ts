import type { SplitModel } from "../../morphology/multiwords/model.ts";
import type { CrfModel } from "../crf/model.ts";

/**
 * What ends after a fragment. Within a run the CRF gives the first three only to overrule the rules, so that those
 * still hold for whatever its corpus lacks.
 */
export const Label = { nothing: 0, token: 1, sentence: 2, asRules: 3 } as const;
export const LABEL_NAMES = Object.keys(Label);

/** The columns of a fragment. */
export const COLUMN_COUNT = 4;
/** A fragment's label depends on this many fragments to each side, and on nothing else. */
export const REACH = 2;

export interface Boundaries {
  /** It labels fragments, and has no transitions. */
  chain: CrfModel;
  /** Whether a token may hold a space. */
  joinsRuns: boolean;
}

/** What a model has learned of cutting raw text. */
export interface Segmenter {
  kind: "segmenter";
  /** Without them, the rules find the tokens and sentences. */
  boundaries?: Boundaries;
  multiwords?: SplitModel;
}
