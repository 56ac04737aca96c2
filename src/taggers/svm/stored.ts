import { REACH } from "../../features/templates.ts";
import { areIndexes, areWeights, flag, haveLength, integer, list, record, texts } from "../../model/form.ts";
import {
  areSizedRows,
  attributeNames,
  countNames,
  floats,
  integers,
  knowledge,
  modelFields,
  readWithin,
  shorts,
} from "../../model/stored-parts.ts";
import { constantAttribute, type SupportVectors, type SvmModel } from "./model.ts";

const vectors = record<SupportVectors>(
  {
    degree: ["degree", integer(1, 2)],
    isPairwise: ["isPairwise", flag],
    history: ["history", integer(0, REACH)],
    names: ["attributeNames", attributeNames],
    slots: ["slots", list(integers)],
    labels: ["labels", shorts],
    rowSizes: ["rowSizes", shorts],
    targets: ["scoredLabels", shorts],
    coefficients: ["coefficients", floats],
  },
  ({ slots, labels, rowSizes, targets, coefficients }) =>
    haveLength(labels.length, rowSizes, ...slots) &&
    coefficients.length === targets.length &&
    areWeights(coefficients),
);

/** Whether each attribute keeps to one slot, which for a previous label and the constant is given by its number. */
function keepToSlots({ history, names, slots }: SupportVectors, labelCount: number): boolean {
  const constant = constantAttribute(history, labelCount);
  const owners = new Int32Array(constant + 1 + countNames(names)).fill(-1);
  for (let attribute = 0; attribute <= constant; attribute++)
    owners[attribute] = Math.floor(attribute / (labelCount + 1));
  return slots.every((attributes, slot) =>
    attributes.every((attribute) => {
      if (slot > history && owners[attribute] === -1) owners[attribute] = slot;
      return owners[attribute] === slot || (attribute === -1 && slot < history);
    }),
  );
}

export const storedSvm = record<SvmModel>(
  {
    ...modelFields("svm"),
    templates: ["templates", texts],
    knowledge: ["knowledge", knowledge],
    vectors: ["vectors", vectors],
  },
  ({ labels, columnCount, templates, vectors: own }) =>
    readWithin(templates, columnCount) &&
    own.slots.length === own.history + 1 + templates.length &&
    areIndexes(own.labels, labels.length) &&
    areSizedRows(own.rowSizes, own.targets, labels.length) &&
    keepToSlots(own, labels.length),
);
