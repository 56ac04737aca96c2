import { type Form, optional, record } from "../../model/form.ts";
import { fitsLabels, knowledge, modelFields, wordTags } from "../../model/stored-parts.ts";
import { PROFILE_COLUMNS } from "../../words/profiler.ts";
import { CHAIN_FIELDS, isChain } from "../crf/stored.ts";
import type { Model } from "../model.ts";
import type { HybridModel } from "./model.ts";

function isConsistent(model: HybridModel): boolean {
  const { labels, columnCount, wordTags: table, base } = model;
  return (
    isChain(model, columnCount + (table ? PROFILE_COLUMNS.length : 0) + (base ? 1 : 0)) &&
    (!table || fitsLabels(table, labels)) &&
    (!base || base.columnCount <= columnCount)
  );
}

export function storedHybrid(inner: Form<Model>): Form<HybridModel> {
  return record<HybridModel>(
    {
      ...modelFields("hybrid"),
      ...CHAIN_FIELDS,
      wordTags: ["wordTags", optional(wordTags)],
      base: ["base", optional(inner)],
      knowledge: ["knowledge", optional(knowledge)],
    },
    isConsistent,
  );
}
