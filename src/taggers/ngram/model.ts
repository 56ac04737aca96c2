import type { Model } from "../model.ts";

export interface NgramModel extends Model {
  kind: "ngram";
}

export type NgramOptions = object;
