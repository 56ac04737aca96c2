import { REACH } from "../../features/templates.ts";
import { areIndexes, areWeights, haveLength } from "../../model/bounds.ts";
import { array, flag, integer, list, optional, record, texts } from "../../model/form.ts";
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
import { CHAIN_FIELDS, isChain } from "../crf/stored.ts";
import {
  constantAttribute,
  MOST_COMMON,
  MOST_PAIRS,
  type PrunedWeights,
  type SupportVectors,
  type SvmModel,
} from "./model.ts";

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

function areSupportVectors({ labels, templates }: SvmModel, own: SupportVectors): boolean {
  return (
    own.slots.length === own.history + 1 + templates.length &&
    areIndexes(own.labels, labels.length) &&
    areSizedRows(own.rowSizes, own.targets, labels.length) &&
    keepToSlots(own, labels.length)
  );
}

const pruned = record<PrunedWeights>(
  {
    history: ["history", integer(0, REACH)],
    singles: CHAIN_FIELDS.weights,
    unnamed: ["unnamedAttributes", integers],
    names: ["attributeNames", attributeNames],
    firsts: ["firsts", shorts],
    seconds: ["seconds", shorts],
    rows: ["rows", array<Uint8Array>(Uint8Array)],
  },
  ({ singles, unnamed, names, firsts, seconds }) =>
    !singles.parts &&
    unnamed.length + countNames(names) <= MOST_COMMON &&
    firsts.length <= MOST_PAIRS &&
    firsts.length === seconds.length &&
    areIndexes(firsts, unnamed.length + countNames(names)) &&
    areIndexes(seconds, unnamed.length + countNames(names)),
);

function arePrunedWeights(model: SvmModel, own: PrunedWeights): boolean {
  const { length } = model.labels;
  const unnamedCount = constantAttribute(own.history, length) + 1;
  return (
    isChain({ ...model, weights: own.singles }, model.columnCount) &&
    own.rows.length === (own.firsts.length + unnamedCount) * length &&
    areIndexes(own.unnamed, unnamedCount)
  );
}

export const storedSvm = record<SvmModel>(
  {
    ...modelFields("svm"),
    templates: ["templates", texts],
    knowledge: ["knowledge", knowledge],
    pruned: ["pruned", optional(pruned)],
    vectors: ["vectors", optional(vectors)],
  },
  (model) =>
    readWithin(model.templates, model.columnCount) &&
    (model.vectors
      ? !model.pruned && areSupportVectors(model, model.vectors)
      : !!model.pruned && arePrunedWeights(model, model.pruned)),
);
