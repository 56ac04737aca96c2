import type { Model } from "../model.ts";

export interface RulesModel extends Model {
  kind: "rules";
}

export type RulesOptions = object;
