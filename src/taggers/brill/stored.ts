import { type Form, integer, list, record, texts } from "../../model/form.ts";
import { modelFields } from "../../model/stored-parts.ts";
import type { Model } from "../model.ts";
import { type BrillModel, type Condition, isTemplate, PROPERTIES, REACH, type Rule, TAG } from "./model.ts";

const whole = integer();

const condition = record<Condition>({
  property: ["property", integer(0, PROPERTIES.length - 1)],
  offsets: ["offsets", list(integer(-REACH, REACH))],
});

const rule = record<Rule>({
  from: ["from", whole],
  to: ["to", whole],
  template: ["template", whole],
  values: ["values", list(whole)],
  fixed: ["fixed", whole],
  broken: ["broken", whole],
});

function isConsistent({ labels, columnCount, initial, templates, rules, values }: BrillModel): boolean {
  const fits = ({ from, to, template, values: own }: Rule): boolean =>
    Math.max(from, to) < labels.length &&
    templates[template]?.length === own.length &&
    templates[template].every(({ property }, at) => own[at] < (property === TAG ? labels : values).length);
  return (
    initial.columnCount <= columnCount &&
    initial.labels.every((label, at) => label === labels[at]) &&
    templates.every(isTemplate) &&
    rules.every(fits)
  );
}

export function storedBrill(inner: Form<Model>): Form<BrillModel> {
  return record<BrillModel>(
    {
      ...modelFields("brill"),
      initial: ["base", inner],
      templates: ["templates", list(list(condition))],
      rules: ["rules", list(rule)],
      values: ["values", texts],
      knownWords: ["knownWords", texts],
    },
    isConsistent,
  );
}
