import type { Model } from "../model.ts";

export interface HybridModel extends Model {
  kind: "hybrid";
}

export type HybridOptions = object;
