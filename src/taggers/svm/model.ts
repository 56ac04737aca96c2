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

export interface SvmOptions {
  /** The text of a template file. */
  template?: string;
  kernel?: "linear" | "polynomial";
  strategy?: "one-against-rest" | "pairwise";
  cost?: number;
  /** How many previous tags are features. */
  history?: number;
  tolerance?: number;
}
