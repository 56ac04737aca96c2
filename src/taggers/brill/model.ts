import type { Model } from "../model.ts";

export interface BrillModel extends Model {
  kind: "brill";
}

export type BrillOptions = object;
