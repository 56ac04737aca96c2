import type { Model } from "../model.ts";

export interface CrfModel extends Model {
  kind: "crf";
}

export type CrfOptions = object;
