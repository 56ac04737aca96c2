import type { TagParts } from "../../lattice/tag-parts.ts";
import { areIndexes, areWeights, haveLength } from "../../model/bounds.ts";
import { array, type Fields, integer, list, oneOf, optional, record, texts } from "../../model/form.ts";
import {
  areLabelRows,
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
import type { CrfModel, LinearChain } from "./model.ts";
import type { CrfWeights } from "./scorer.ts";

const bytes = array<Uint8Array>(Uint8Array);

const tagParts = record<TagParts>({
  kind: ["family", oneOf("parts")],
  names: ["names", texts],
  starts: ["starts", integers],
  parts: ["parts", shorts],
});

/** Whether each label has parts, and the chain has the one fixed matrix of transitions that those need. */
function suitsParts(chain: LinearChain & { labels: string[] }, { names, starts, parts }: TagParts): boolean {
  return (
    areLabelRows({ starts, labels: parts }, chain.labels.length, names.length) &&
    countNames(chain.weights.transitionNames) === 1 &&
    !chain.templates.some((text) => /^B.*%/i.test(text))
  );
}

const weights = record<CrfWeights>(
  {
    names: ["stateNames", attributeNames],
    transitionNames: ["transitionNames", attributeNames],
    rowSizes: ["rowSizes", shorts],
    labels: ["labels", shorts],
    values: ["values", floats],
    parts: ["tagParts", optional(tagParts)],
  },
  ({ names, rowSizes, values }) => countNames(names) === rowSizes.length && areWeights(values),
);

const forbidden = record<NonNullable<LinearChain["forbidden"]>>({
  starts: ["starts", bytes],
  pairs: ["transitions", bytes],
  ends: ["ends", bytes],
});

export const CHAIN_FIELDS: Fields<LinearChain> = {
  templates: ["templates", texts],
  weights: ["weights", weights],
  smallColumns: ["smallColumns", optional(list(integer()))],
  forbidden: ["forbidden", optional(forbidden)],
};

/** Whether a chain's arrays suit its labels, and its templates the columns that it is given. */
export function isChain(chain: LinearChain & { labels: string[] }, columnCount: number): boolean {
  const { rowSizes, labels, values, transitionNames, parts } = chain.weights;
  const { templates, smallColumns = [], forbidden: rules } = chain;
  const { length } = chain.labels;
  const width = parts?.names.length ?? length;
  return (
    areSizedRows(rowSizes, labels, width) &&
    values.length === labels.length + countNames(transitionNames) * width ** 2 &&
    (!parts || (!rules && suitsParts(chain, parts))) &&
    readWithin(templates, columnCount) &&
    areIndexes(smallColumns, columnCount) &&
    (!rules || (haveLength(length, rules.starts, rules.ends) && rules.pairs.length === length ** 2))
  );
}

export const storedCrf = record<CrfModel>(
  {
    ...modelFields("crf"),
    ...CHAIN_FIELDS,
    input: ["input", oneOf("attributes", undefined)],
    knowledge: ["knowledge", optional(knowledge)],
  },
  (model) => isChain(model, model.columnCount) && (!model.input || model.templates.length === 0),
);
