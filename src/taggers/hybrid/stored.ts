import { haveLength } from "../../model/bounds.ts";
import { type Form, flag, list, optional, record, text, texts } from "../../model/form.ts";
import { fitsLabels, knowledge, modelFields, shorts, wordTags } from "../../model/stored-parts.ts";
import type { TableColumn, WordTable } from "../../words/word-table.ts";
import { CHAIN_FIELDS, isChain } from "../crf/stored.ts";
import type { Model } from "../model.ts";
import { addedColumns } from "./columns.ts";
import type { HybridModel } from "./model.ts";

const tableColumn = record<TableColumn>({
  name: ["name", text],
  texts: ["texts", texts],
  values: ["values", shorts],
});

/** A search ends only at a free slot. The kernel itself passes over a value that is out of bounds. */
const wordTable = record<WordTable>(
  { keys: ["keys", shorts], columns: ["columns", list(tableColumn)] },
  ({ keys, columns }) => keys.includes(0) && haveLength(keys.length, ...columns.map(({ values }) => values)),
);

function isConsistent(model: HybridModel): boolean {
  const { labels, columnCount, wordTags: table, base } = model;
  return (
    isChain(model, columnCount + addedColumns(model).flat().length) &&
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
      lacksGuesses: ["lacksGuesses", optional(flag)],
      base: ["base", optional(inner)],
      wordTable: ["wordTable", optional(wordTable)],
      spellings: ["spellings", optional(texts)],
      knowledge: ["knowledge", optional(knowledge)],
    },
    isConsistent,
  );
}
