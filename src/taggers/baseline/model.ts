import type { WordTags } from "../../words/word-tags.ts";
import type { Model } from "../model.ts";

export interface BaselineModel extends Model {
  kind: "baseline";
  wordTags: WordTags;
}
