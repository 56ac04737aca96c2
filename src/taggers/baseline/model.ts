import type { PseudoWordOptions } from "../count-word-tags.ts";
import type { Model } from "../model.ts";
import type { WordTags } from "../word-tags.ts";

export interface BaselineModel extends Model {
  kind: "baseline";
  wordTags: WordTags;
}

export type BaselineOptions = PseudoWordOptions;
