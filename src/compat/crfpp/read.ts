/** Reads CRF++'s models. write.ts has the layouts. */
import { InputError } from "../../errors.ts";
import { wholeNames } from "../../features/names.ts";
import type { ModelContents } from "../../taggers/contents.ts";
import type { CrfModel } from "../../taggers/crf/model.ts";
import { everyFeature } from "../../training/shape.ts";
import { type Codec, ModelBytes, UTF_8 } from "../model-bytes.ts";
import { parseCrfppTemplate } from "./templates.ts";
import { readTrie } from "./trie-reader.ts";
import type { StoredModel } from "./write.ts";

/** CRF++ reads lines of 8 KB, so it never sees more columns than this. */
const MOST_COLUMNS = 4096;

function readBinary(file: ModelBytes, codec: Codec): StoredModel {
  const strings = (bytes: Uint8Array): string[] => codec.decode(bytes).split("\0").filter(Boolean);
  const [weightCount, columnCount, trieBytes, labelBytes] = [16, 20, 24, 28].map((at) => file.integer(at));
  const templateBytes = file.integer(32 + labelBytes);
  const trieStart = 36 + labelBytes + templateBytes;
  const weightStart = trieStart + trieBytes;
  const size = weightStart + 4 * weightCount;
  if (size !== file.bytes.length || trieBytes % 8 !== 0)
    throw file.damaged(`it has ${file.bytes.length} bytes, but its header describes ${size}`);
  const { keys, values } = readTrie(new Int32Array(file.copy(trieStart, trieBytes)), file);
  return {
    columnCount,
    labels: strings(file.part(32, labelBytes)),
    templates: strings(file.part(36 + labelBytes, templateBytes)),
    features: codec.decode(keys).split("\0", values.length),
    ids: values,
    weights: new Float32Array(file.copy(weightStart, 4 * weightCount)),
  };
}

function readText(file: ModelBytes, codec: Codec): StoredModel {
  const text = codec.decode(file.bytes);
  // A carriage return belongs to a feature unless the header's lines have one too.
  const lineEnd = text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
  let at = 0;
  const nextLine = (): string => {
    const start = at;
    const end = text.indexOf(lineEnd, start);
    at = end < 0 ? text.length : end + lineEnd.length;
    return text.slice(start, end < 0 ? at : end);
  };
  const [header, labels, templates, entries] = Array.from({ length: 4 }, () => {
    const lines: string[] = [];
    for (let line = nextLine(); line !== ""; line = nextLine()) lines.push(line);
    return lines;
  });
  const [weightCount, columnCount] = ["maxid", "xsize"].map((name) => {
    const digits = new RegExp(`^${name}: *(\\d+)\\s*$`, "m").exec(header.join("\n"))?.[1];
    if (digits === undefined) throw file.damaged(`its header has no ${name}`);
    return Number(digits);
  });
  const ids = entries.map((entry) => Number(/^\d+(?= )/.exec(entry)?.[0]));
  const miscounted = (): Error => file.damaged(`it does not end with ${weightCount} weights`);
  if (weightCount > text.length - at) throw miscounted();
  const weights = new Float32Array(weightCount);
  for (let index = 0; index < weightCount; index++) {
    const line = nextLine();
    if (line === "") throw miscounted();
    weights[index] = Number(line);
  }
  // Without its line end, the last weight may have lost digits.
  if (text[at - 1] !== "\n" || text.slice(at).trim() !== "") throw miscounted();
  const features = entries.map((entry) => entry.slice(entry.indexOf(" ") + 1));
  return { columnCount, labels, templates, features, ids, weights };
}

function checkTemplates({ templates, columnCount }: StoredModel, file: ModelBytes): void {
  if (templates.length === 0) throw file.damaged("it has no templates");
  if (columnCount > MOST_COLUMNS) throw file.damaged(`it asks for ${columnCount} columns`);
  try {
    for (const text of templates) {
      const { macros } = parseCrfppTemplate(text, 1);
      if (!/^[UB]/.test(text) || macros.some(({ column }) => column >= columnCount))
        throw new InputError(`${text} does not fit it`);
    }
  } catch (error) {
    throw error instanceof InputError ? file.damaged("a template is malformed") : error;
  }
}

/** Gathers the weights feature by feature, the U features first. */
function toModel(stored: StoredModel, file: ModelBytes): CrfModel {
  const { labels, templates, features, ids, weights } = stored;
  file.checkLabels(labels);
  file.checkWeights(weights);
  checkTemplates(stored, file);
  const values = new Float32Array(weights.length);
  let filled = 0;
  const [names, transitionNames] = ["U", "B"].map((kind, index) => {
    const size = labels.length ** (index + 1);
    return features.filter((name, feature) => {
      if (name[0] !== kind) return false;
      const id = ids[feature];
      if (!(id % labels.length === 0 && Math.max(id, filled) + size <= weights.length))
        throw file.damaged("its features and weights do not match");
      for (let weight = id; weight < id + size; weight++) values[filled++] = weights[weight];
      return true;
    });
  });
  if (names.length + transitionNames.length < features.length) throw file.damaged("a feature is malformed");
  return {
    kind: "crf",
    labels,
    columnCount: Math.max(1, stored.columnCount),
    templates,
    weights: {
      ...everyFeature(new Uint8Array(names.length).fill(1), labels.length),
      names: wholeNames(names),
      transitionNames: wholeNames(transitionNames),
      values: values.subarray(0, filled),
    },
  };
}

/** Reads a binary or text model. The stored cost factor is passed over, as CRF++'s own tagger replaces it. */
export function readCrfppModel(bytes: Uint8Array, codec = UTF_8): ModelContents & { model: CrfModel } {
  const file = new ModelBytes(bytes, "CRF++");
  const stored = bytes[1] === 0 ? readBinary(file, codec) : readText(file, codec);
  return { model: toModel(stored, file), normalization: "none" };
}
