import type { WordKnowledge } from "../../features/word-knowledge.ts";
import type { Model } from "../model.ts";
import type { SupportVectors } from "./machine.ts";

/** The dual form, which is far smaller than the weights of all pairs of attributes. */
export interface SvmModel extends Model {
  kind: "svm";
  templates: string[];
  knowledge: WordKnowledge;
  vectors: SupportVectors;
}
