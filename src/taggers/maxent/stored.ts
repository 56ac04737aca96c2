import { areIndexes, areWeights } from "../../model/bounds.ts";
import { integer, record } from "../../model/form.ts";
import { areSizedRows, floats, integers, knowledge, modelFields, shorts } from "../../model/stored-parts.ts";
import { CHAIN_FIELDS, isChain } from "../crf/stored.ts";
import { type HistoryWeights, historyKeyCount, type MaxentModel, WIDEST_BEAM } from "./model.ts";

const history = record<HistoryWeights>(
  {
    keys: ["keys", integers],
    rowSizes: ["rowSizes", shorts],
    labels: ["labels", shorts],
    values: ["values", floats],
  },
  ({ keys, rowSizes, labels, values }) =>
    keys.length === rowSizes.length && values.length === labels.length && areWeights(values),
);

export const storedMaxent = record<MaxentModel>(
  {
    ...modelFields("maxent"),
    templates: CHAIN_FIELDS.templates,
    knowledge: ["knowledge", knowledge],
    weights: CHAIN_FIELDS.weights,
    history: ["history", history],
    beam: ["beam", integer(1, WIDEST_BEAM)],
  },
  (model) =>
    !model.weights.parts &&
    isChain(model, model.columnCount) &&
    areIndexes(model.history.keys, historyKeyCount(model.labels.length)) &&
    areSizedRows(model.history.rowSizes, model.history.labels, model.labels.length),
);
