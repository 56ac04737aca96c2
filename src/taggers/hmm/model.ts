import type { Model } from "../model.ts";

export interface HmmModel extends Model {
  kind: "hmm";
}

export type HmmOptions = object;
