import type { Morphology, Pattern } from "../../morphology/pack.ts";
import type { Model } from "../model.ts";

export interface RulesModel extends Model {
  kind: "rules";
  morphology: Morphology;
  patterns: Pattern[];
}
