import { UsageError } from "../errors.ts";
import { spellNames } from "../features/names.ts";
import type { CrfModel } from "../taggers/crf/model.ts";
import type { Tagger } from "../taggers/tagger.ts";
import { toStoredModel, writeCrfppBinary } from "./crfpp/write.ts";
import { writeCrfsuiteModel } from "./crfsuite/write.ts";

const TOOLS = { crfsuite: "CRFsuite", crfpp: "CRF++" } as const;

export type ExportFormat = keyof typeof TOOLS;

export const EXPORT_FORMATS: readonly ExportFormat[] = ["crfsuite", "crfpp"];

/** The one matrix of transitions that a CRFsuite model has: the sum of the B templates' own. */
function fixedTransitions({ labels, templates, weights, input }: CrfModel): Float64Array {
  const transitionTemplates = templates.filter((text) => /^B/i.test(text));
  const varying = transitionTemplates.find((text) => text.includes("%"));
  if (varying !== undefined) {
    throw new UsageError(
      `the model's template ${varying} makes transitions depend on the input, which CRFsuite cannot express; export to crfpp, or train with a bare B`,
    );
  }
  const transitions = new Float64Array(labels.length ** 2);
  for (const [matrix, name] of spellNames(weights.transitionNames).entries()) {
    const firings = input ? 1 : transitionTemplates.filter((text) => text === name).length;
    const first = weights.labels.length + matrix * transitions.length;
    for (let cell = 0; cell < transitions.length; cell++)
      transitions[cell] += firings * weights.values[first + cell];
  }
  return transitions;
}

/**
 * A CRF as the model file of another tool, which gives the same tags for the same features. What that tool
 * cannot express is refused with a UsageError. `onNotice` hears what its user must now do to the input.
 */
export function exportModel(
  tagger: Tagger,
  format: ExportFormat,
  options: { onNotice?(message: string): void } = {},
): Uint8Array {
  if (!EXPORT_FORMATS.includes(format))
    throw new UsageError(`there is no export format "${format}"; choose from ${EXPORT_FORMATS.join(", ")}`);
  const tool = TOOLS[format];
  const { lexicon, normalization } = tagger.contents;
  if (tagger.kind !== "crf") {
    throw new UsageError(
      `${tool} has only CRFs, and this is a ${tagger.kind} tagger; train with --tagger crf to export`,
    );
  }
  const model = tagger.contents.model as CrfModel;
  if (lexicon)
    throw new UsageError(`${tool} cannot hold the model's lexicon; export a model trained without one`);
  if (tagger.contents.further)
    throw new UsageError(`${tool} has one target; export a model trained with one name in --column`);
  if (model.forbidden)
    throw new UsageError(
      `${tool} cannot keep to legal transitions; export the model from before they were set`,
    );
  if (model.weights.parts)
    throw new UsageError(
      `${tool} cannot share weights among tags; export a model trained without --tag-parts`,
    );
  if (model.input && format === "crfpp")
    throw new UsageError("this model takes attributes, and CRF++ needs templates; export it to crfsuite");

  const bytes =
    format === "crfpp"
      ? writeCrfppBinary(toStoredModel(model))
      : writeCrfsuiteModel(model.labels, model.weights, fixedTransitions(model));
  if (format === "crfsuite" && !model.input)
    options.onNotice?.("CRFsuite has no templates: give it each token's expanded U templates as attributes");
  if (normalization !== "none") {
    const plain = normalization === "canonical" ? "" : ", and with ASCII digits, quotes and dashes";
    options.onNotice?.(
      `${tool} compares bytes: give it text in NFC, without invisible marks${plain}; or train with --normalization none`,
    );
  }
  return bytes;
}
