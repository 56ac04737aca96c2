import { record } from "../../model/form.ts";
import { fitsLabels, modelFields, wordTags } from "../../model/stored-parts.ts";
import type { BaselineModel } from "./model.ts";

export const storedBaseline = record<BaselineModel>(
  { ...modelFields("baseline"), wordTags: ["wordTags", wordTags] },
  (model) => fitsLabels(model.wordTags, model.labels),
);
