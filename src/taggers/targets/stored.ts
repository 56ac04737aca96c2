import { LEMMA } from "../../corpus/targets.ts";
import { type Form, oneOf, optional, record, texts } from "../../model/form.ts";
import { storedLemmas } from "../../model/stored-lemmas.ts";
import { storedModel } from "../families.ts";
import type { FurtherTargets } from "./model.ts";

function isConsistent({ names, joined, lemmas }: FurtherTargets): boolean {
  const hasLemmas = names.length === 0 || names.at(-1) === LEMMA;
  return hasLemmas === Boolean(lemmas) && names.some((name) => name !== LEMMA) === Boolean(joined);
}

export const storedTargets: Form<FurtherTargets> = record<FurtherTargets>(
  {
    kind: ["family", oneOf("targets")],
    names: ["names", texts],
    joined: ["joined", optional(storedModel)],
    lemmas: ["lemmas", optional(storedLemmas)],
  },
  isConsistent,
);
