/** Reads CRFsuite's models. Its hash tables and lists of features are only indexes, and are not needed. */
import { ModelError } from "../../errors.ts";
import { wholeNames } from "../../features/names.ts";
import type { ModelContents } from "../../taggers/contents.ts";
import type { CrfModel } from "../../taggers/crf/model.ts";
import type { CrfWeights } from "../../taggers/crf/scorer.ts";
import { ModelBytes, UTF_8 } from "../model-bytes.ts";
import {
  BYTE_ORDER_MARK,
  CHUNK_FIELDS,
  CHUNK_HEADER_BYTES,
  FEATURE_BYTES,
  STATE,
  TRANSITION,
  tagOf,
  VERSION,
} from "./layout.ts";

function openChunk(file: ModelBytes, field: number, tag: string): ModelBytes {
  const start = file.integer(field);
  if (file.integer(start) !== tagOf(tag)) throw file.damaged(`its ${tag} section is missing`);
  return new ModelBytes(file.part(start, file.integer(start + 4)), "CRFsuite");
}

function readStrings(file: ModelBytes, field: number, count: number): string[] {
  const chunk = openChunk(file, field, "CQDB");
  const broken = (): Error => file.damaged("a table of names is broken");
  if (chunk.integer(12) !== BYTE_ORDER_MARK || chunk.integer(16) !== count) throw broken();
  const offsets = chunk.integer(20);
  // Gathered and decoded at once, which also keeps records that overlap from adding up to more than the chunk.
  const joined = new Uint8Array(chunk.bytes.length);
  let length = 0;
  for (let id = 0; id < count; id++) {
    const record = chunk.integer(offsets + 4 * id);
    const key = chunk.part(record + 8, chunk.integer(record + 4));
    if (chunk.integer(record) !== id || key[key.length - 1] !== 0 || length + key.length > joined.length)
      throw broken();
    joined.set(key, length);
    length += key.length;
  }
  const strings = UTF_8.decode(joined.subarray(0, length)).split("\0").slice(0, -1);
  if (strings.length !== count) throw broken();
  return strings;
}

/** The features come sorted by type, source and label, which is the order that the weights are kept in. */
function readWeights(file: ModelBytes, attributes: string[], labelCount: number): CrfWeights {
  const chunk = openChunk(file, CHUNK_FIELDS.features, "FEAT");
  const count = chunk.integer(8);
  const broken = (): Error => file.damaged("its list of features is broken");
  if (CHUNK_HEADER_BYTES + count * FEATURE_BYTES !== chunk.bytes.length) throw broken();
  const rowSizes = new Uint16Array(attributes.length);
  const labels = new Uint16Array(count);
  const values = new Float32Array(count + labelCount ** 2);
  let states = 0;
  let previous = -1;
  for (let at = CHUNK_HEADER_BYTES; at < chunk.bytes.length; at += FEATURE_BYTES) {
    const type = chunk.integer(at);
    const source = chunk.integer(at + 4);
    const label = chunk.integer(at + 8);
    const sourceCount = type === STATE ? attributes.length : type === TRANSITION ? labelCount : 0;
    const rank = (type * attributes.length + source) * labelCount + label;
    if (source >= sourceCount || label >= labelCount || rank <= previous) throw broken();
    previous = rank;
    if (type === STATE) {
      rowSizes[source]++;
      labels[states] = label;
      values[states++] = chunk.double(at + 12);
    } else values[states + source * labelCount + label] = chunk.double(at + 12);
  }
  file.checkWeights(values);
  return {
    names: wholeNames(attributes),
    transitionNames: wholeNames(["B"]),
    rowSizes,
    labels: labels.subarray(0, states),
    values: values.subarray(0, states + labelCount ** 2),
  };
}

export function readCrfsuiteModel(bytes: Uint8Array): ModelContents {
  const file = new ModelBytes(bytes, "CRFsuite");
  const size = file.integer(4);
  if (size !== bytes.length)
    throw file.damaged(`it has ${bytes.length} bytes, but its header describes ${size}`);
  if (file.integer(8) !== tagOf("FOMC") || file.integer(12) !== VERSION)
    throw new ModelError(
      "this is not a kind of CRFsuite model that tagloom knows; save it with CRFsuite 0.12",
    );
  const labels = readStrings(file, CHUNK_FIELDS.labels, file.integer(20));
  file.checkLabels(labels);
  const attributes = readStrings(file, CHUNK_FIELDS.attributes, file.integer(24));
  const weights = readWeights(file, attributes, labels.length);
  const model: CrfModel = {
    kind: "crf",
    input: "attributes",
    labels,
    columnCount: 1,
    templates: [],
    weights,
  };
  return { model, normalization: "none" };
}
