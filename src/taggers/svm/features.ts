import { FeatureSet } from "../../features/feature-set.ts";
import type { FieldFunctions } from "../../features/functions.ts";
import type { Template } from "../../features/templates.ts";

/** The kernel compares tokens template by template, so a number before each name keeps their attributes apart. */
export function separateFeatures(
  templates: readonly Template[],
  columnCount: number,
  functions: FieldFunctions,
): FeatureSet {
  const numbered = templates.map((template, index) => ({
    ...template,
    literals: template.literals.with(0, `${index} ${template.literals[0]}`),
  }));
  return new FeatureSet(numbered, [columnCount], functions);
}
