import type { Affix } from "../../morphology/pack.ts";
import type { Table } from "../../table.ts";
import type { RulesModel } from "./model.ts";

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

export function describeRules({ morphology, patterns }: RulesModel, top: number): Table[] {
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
}
