import { areWeights } from "../../model/bounds.ts";
import { record, texts } from "../../model/form.ts";
import { floats, modelFields } from "../../model/stored-parts.ts";
import { DIRECTION_SIZE, type LstmModel, SOURCES, UNITS } from "./model.ts";

export const storedLstm = record<LstmModel>(
  {
    ...modelFields("lstm"),
    features: ["features", texts],
    embeddings: ["embeddings", floats],
    directions: ["directions", floats],
    outputs: ["outputs", floats],
  },
  ({ labels, features, embeddings, directions, outputs }) =>
    embeddings.length === features.length * UNITS &&
    directions.length === 2 * DIRECTION_SIZE &&
    outputs.length === SOURCES * UNITS * labels.length &&
    [embeddings, directions, outputs].every(areWeights),
);
