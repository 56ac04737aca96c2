import type { Model } from "../model.ts";

export interface BaselineModel extends Model {
  kind: "baseline";
}

export type BaselineOptions = object;
