import type { Affix } from "../../morphology/pack.ts";
import type { Table } from "../../table.ts";
import type { Trainer } from "../trainer.ts";
import { modelFromCorpus, modelFromPack } from "./induce.ts";
import type { RulesModel, RulesOptions } from "./model.ts";

function affixTable(title: string, affixes: Affix[], top: number): Table {
  return {
    title,
    columns: ["form", "takes", "gives", "weight"],
    rows: affixes
      .slice(0, top)
      .map(({ form, takes, gives, guess, weight }) => [
        form,
        guess ? "an unknown stem" : (takes?.join(" ") ?? "any"),
        gives ?? "the same",
        weight ?? 1,
      ]),
  };
}

export const rulesTrainer: Trainer<RulesModel, RulesOptions> = {
  summary: "dictionaries, affix rules and context rules, from a language pack or induced from a corpus",
  settings: {},
  needsNoCorpus: () => true,
  train(corpus, _, { language }) {
    const model = corpus.labelNames.length > 0 ? modelFromCorpus(corpus, language) : modelFromPack(language);
    const { roots, prefixes, suffixes, context } = model.morphology;
    return {
      model,
      figures: {
        roots: roots.length,
        prefixes: prefixes.length,
        suffixes: suffixes.length,
        rules: context.length,
      },
    };
  },
  describe({ morphology, patterns }, top) {
    const tables: Table[] = [
      affixTable("Prefixes", morphology.prefixes, top),
      affixTable("Suffixes", morphology.suffixes, top),
      {
        title: "Patterns",
        columns: ["pattern", "tag"],
        rows: patterns.map(({ pattern, tag }) => [pattern, tag]),
      },
      {
        title: "Context rules",
        columns: ["choose", "over", "when"],
        rows: morphology.context.slice(0, top).map(({ choose, over, ...conditions }) => [
          choose,
          over ?? "any",
          Object.entries(conditions)
            .map((condition) => condition.join(" is "))
            .join(" and "),
        ]),
      },
    ];
    return tables.filter(({ rows }) => rows.length > 0);
  },
};
