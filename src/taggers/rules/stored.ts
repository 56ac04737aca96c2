import { record } from "../../model/form.ts";
import { morphology, patterns } from "../../model/stored-language.ts";
import { modelFields } from "../../model/stored-parts.ts";
import { tagsNamedBy } from "../../morphology/pack.ts";
import type { RulesModel } from "./model.ts";

export const storedRules = record<RulesModel>(
  { ...modelFields("rules"), morphology: ["morphology", morphology], patterns: ["patterns", patterns] },
  (model) => [...tagsNamedBy(model)].every(([tag]) => model.labels.includes(tag)),
);
