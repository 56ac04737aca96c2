import type { LemmaModel } from "../../morphology/lemmas/model.ts";
import type { Model } from "../model.ts";

/**
 * What a model has for the targets after its first. The first is predicted alone, which is more accurate than
 * reading it off a joined label. The others follow from it, so the columns always agree.
 */
export interface FurtherTargets {
  kind: "targets";
  /** LEMMA is the last. A model of lemmas alone has it as its first target, and none here. */
  names: string[];
  /** Its labels are the values of all the targets but LEMMA, joined by tabs. */
  joined?: Model;
  lemmas?: LemmaModel;
}
