import type { Model } from "../model.ts";

export interface SvmModel extends Model {
  kind: "svm";
}

export type SvmOptions = object;
