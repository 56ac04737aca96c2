import type { Table } from "../../table.ts";
import { type BrillModel, PROPERTIES, TAG, WORD } from "./model.ts";

export function describeBrill({ labels, templates, rules, values }: BrillModel, top: number): Table {
  const rows = rules.slice(0, top).map((rule) => {
    const conditions = templates[rule.template].map(({ property, offsets }, index) => {
      const value = rule.values[index];
      const where = offsets.map((offset) => (offset > 0 ? `+${offset}` : offset)).join(" or ");
      if (property === TAG) return `the tag at ${where} is ${labels[value]}`;
      const quoted = JSON.stringify(values[value]);
      if (property === WORD) return `the word ${where === "0" ? "" : `at ${where} `}is ${quoted}`;
      return `the word is unknown with the ${PROPERTIES[property].replace(/\d/, "")} ${quoted}`;
    });
    return [labels[rule.from], labels[rule.to], conditions.join(" and "), rule.fixed, rule.broken];
  });
  return {
    title: `Rules, in order (${rows.length} of ${rules.length})`,
    columns: ["change", "to", "if", "fixed", "broken"],
    rows,
  };
}
