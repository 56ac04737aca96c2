import {
  areIndexes,
  areWeights,
  array,
  type Fields,
  haveLength,
  integer,
  list,
  oneOf,
  optional,
  record,
  texts,
} from "../../model/form.ts";
import {
  areSizedRows,
  attributeNames,
  countNames,
  floats,
  knowledge,
  modelFields,
  readWithin,
  shorts,
} from "../../model/stored-parts.ts";
import type { CrfModel, LinearChain } from "./model.ts";
import type { CrfWeights } from "./scorer.ts";

const bytes = array<Uint8Array>(Uint8Array);

const weights = record<CrfWeights>(
  {
    names: ["stateNames", attributeNames],
    transitionNames: ["transitionNames", attributeNames],
    rowSizes: ["rowSizes", shorts],
    labels: ["labels", shorts],
    values: ["values", floats],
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
  const { rowSizes, labels, values, transitionNames } = chain.weights;
  const { templates, smallColumns = [], forbidden: rules } = chain;
  const { length } = chain.labels;
  return (
    areSizedRows(rowSizes, labels, length) &&
    values.length === labels.length + countNames(transitionNames) * length ** 2 &&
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
