/**
 * Writes CRF++'s models. The binary one, little-endian:
 *
 *   0  u32 version     4  0     8  f64 cost factor     16  u32 weights     20  u32 columns
 *   24 u32 trie bytes     28 u32 label bytes     32 labels, each ending in a NUL
 *   then u32 template bytes, the templates likewise and padded to 4, the trie, and f32 weights
 *
 * The text one has a header, labels, templates, `ID FEATURE` lines and weights, with a blank line between them.
 */
import { InputError, LimitError, UsageError } from "../../errors.ts";
import { spellNames } from "../../features/names.ts";
import { LIMITS } from "../../limits.ts";
import type { CrfModel } from "../../taggers/crf/model.ts";
import { packKeys } from "../keys.ts";
import { type Codec, UTF_8 } from "../model-bytes.ts";
import { parseCrfppTemplate, spellStrictly } from "./templates.ts";
import { buildTrie } from "./trie-writer.ts";

/** What a CRF++ model file holds, binary or text. Every feature has a weight for each label, or pair of labels. */
export interface StoredModel {
  /** CRF++'s `xsize`. */
  columnCount: number;
  labels: string[];
  /** Those starting with U, then those starting with B. */
  templates: string[];
  /** The expanded templates, in any order. */
  features: string[];
  /** [feature] → its first weight. Then come [label] for a U feature and [previous][label] for a B feature. */
  ids: ArrayLike<number>;
  weights: Float32Array;
}

const VERSION = 100;
const LINES_AT_ONCE = 2 ** 16;

/** The labels' indexes, in the order of their bytes. */
function byteOrder(labels: readonly string[], codec: Codec): Int32Array {
  return buildTrie(packKeys(labels, codec), new Int32Array(labels.length)).order;
}

/** tagloom takes a template that starts with u or b, which CRF++ would pass over. */
function capitalised(text: string): string {
  return text[0] > "Z" ? text[0].toUpperCase() + text.slice(1) : text;
}

function storedTemplates({ templates }: CrfModel): string[] {
  try {
    const texts = templates.map((text) => capitalised(spellStrictly(parseCrfppTemplate(text, 1))));
    return ["U", "B"].flatMap((kind) => texts.filter((text) => text[0] === kind));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new UsageError(
      `the model's template ${error.reason.split(";")[0]}; train with a --template that reads such features from columns`,
    );
  }
}

/** Spreads the weights out, with a 0 for each that the model lacks. */
export function toStoredModel(model: CrfModel, codec = UTF_8): StoredModel {
  const templates = storedTemplates(model);
  const { names, transitionNames, rowSizes, labels, values } = model.weights;
  const features = spellNames(names).concat(spellNames(transitionNames)).map(capitalised);
  const count = model.labels.length;
  const transitionStart = rowSizes.length * count;
  const weightCount = transitionStart + values.length - labels.length;
  if (4 * weightCount > LIMITS.modelBytes) {
    throw new LimitError(
      `CRF++ keeps a weight for every feature with every label, which here makes ${weightCount.toLocaleString("en")}, too many; train with a higher --min-count`,
    );
  }
  const order = byteOrder(model.labels, codec);
  const ranks = new Int32Array(count);
  for (const [rank, label] of order.entries()) ranks[label] = rank;

  // CRF++ cannot open a model without features.
  if (features.length === 0) features.push("U");
  const weights = new Float32Array(weightCount || count);
  const ids = new Int32Array(features.length);
  let weight = 0;
  for (let feature = 0; feature < rowSizes.length; feature++) {
    const id = feature * count;
    ids[feature] = id;
    for (const end = weight + rowSizes[feature]; weight < end; weight++)
      weights[id + ranks[labels[weight]]] = values[weight];
  }
  for (let feature = rowSizes.length, id = transitionStart; weight < values.length; id += count * count) {
    ids[feature++] = id;
    for (let from = 0; from < count; from++) {
      for (let to = 0; to < count; to++) weights[id + ranks[from] * count + ranks[to]] = values[weight++];
    }
  }
  const sorted = Array.from(order, (label) => model.labels[label]);
  return { columnCount: model.columnCount, labels: sorted, templates, features, ids, weights };
}

export function writeCrfppBinary(model: StoredModel, codec = UTF_8): Uint8Array {
  const { weights } = model;
  const [labels, templates] = [model.labels, model.templates].map((texts) => packKeys(texts, codec).bytes);
  const { cells } = buildTrie(packKeys(model.features, codec), model.ids);
  const trieStart = Math.ceil((36 + labels.length + templates.length) / 4) * 4;
  const file = new Uint8Array(trieStart + cells.byteLength + weights.byteLength);
  const header = [VERSION, 0, 0, 0, weights.length, model.columnCount, cells.byteLength, labels.length];
  new Uint32Array(file.buffer).set(header);
  const data = new DataView(file.buffer);
  data.setFloat64(8, 1, true);
  file.set(labels, 32);
  data.setUint32(32 + labels.length, trieStart - 36 - labels.length, true);
  file.set(templates, 36 + labels.length);
  new Int32Array(file.buffer, trieStart).set(cells);
  new Float32Array(file.buffer, trieStart + cells.byteLength).set(weights);
  return file;
}

/** In parts, as the whole can be longer than a string may be. */
export function* writeCrfppText(model: StoredModel, codec = UTF_8): Generator<Uint8Array> {
  const { features, ids, weights } = model;
  const { order } = buildTrie(packKeys(features, codec), ids);
  const sections = [
    [`version: ${VERSION}`, "cost-factor: 1", `maxid: ${weights.length}`, `xsize: ${model.columnCount}`],
    model.labels,
    model.templates,
    Array.from(order, (feature) => `${ids[feature]} ${features[feature]}`),
  ];
  for (const lines of sections) yield codec.encode(`${lines.join("\n")}\n\n`);
  for (let start = 0; start < weights.length; start += LINES_AT_ONCE) {
    let text = "";
    for (const weight of weights.subarray(start, start + LINES_AT_ONCE)) text += `${weight.toFixed(16)}\n`;
    yield codec.encode(text);
  }
}
