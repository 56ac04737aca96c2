import type { Table } from "../table.ts";
import type { Model } from "./model.ts";
import type { Tagger } from "./tagger.ts";
import { TRAINERS } from "./trainers.ts";

/** A model's settings and tags, then its family's own tables with at most `top` rows in a ranked one. */
export function describeTagger({ contents }: Tagger, top = 20): Table[] {
  const { model, normalization, language, vocabulary, lexicon, training, credit } = contents;
  const facts = {
    kind: model.kind,
    ...training,
    columns: model.columnCount,
    normalization: typeof normalization === "string" ? normalization : "standard",
    language: language?.name,
    "known words": vocabulary?.words.length,
    "lexicon entries": lexicon?.length,
    credit,
  };
  const describe = (held: Model): Table[] => TRAINERS.get(held.kind)?.describe(held, top, describe) ?? [];
  const descriptions = new Map(language?.tagset.map(({ tag, description }) => [tag, description]));
  return [
    {
      title: "Model",
      columns: ["Setting", "Value"],
      rows: Object.entries(facts).flatMap(([name, value]) =>
        value === undefined ? [] : [[name, String(value)]],
      ),
    },
    {
      title: "Tags",
      columns: ["Tag", "Description"],
      rows: model.labels.map((tag) => [tag, descriptions.get(tag) ?? ""]),
    },
    ...describe(model),
  ];
}
