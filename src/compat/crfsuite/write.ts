/** Writes CRFsuite's models, laid out as CRFsuite itself does it. */
import { LimitError } from "../../errors.ts";
import { spellNames } from "../../features/names.ts";
import { LIMITS } from "../../limits.ts";
import type { CrfWeights } from "../../taggers/crf/scorer.ts";
import { type Keys, packKeys } from "../keys.ts";
import { UTF_8 } from "../model-bytes.ts";
import { hashLittle } from "./hash.ts";
import {
  BYTE_ORDER_MARK,
  CHUNK_HEADER_BYTES,
  FEATURE_BYTES,
  HEADER_BYTES,
  STATE,
  TRANSITION,
  tagOf,
  VERSION,
} from "./layout.ts";

const SPARE_LABELS = 2;
const TABLES = 256;
const RECORDS_START = 24 + 8 * TABLES;

class Output {
  readonly bytes: Uint8Array;
  readonly data: DataView;
  at = 0;

  constructor(size: number) {
    this.bytes = new Uint8Array(size);
    this.data = new DataView(this.bytes.buffer);
  }

  put(integer: number): void {
    this.data.setUint32(this.at, integer, true);
    this.at += 4;
  }

  putAll(integers: Iterable<number>): void {
    for (const integer of integers) this.put(integer);
  }
}

/** A string has a record's two fields, two slots of two fields, and its record's offset. */
const stringsSize = ({ bytes, starts }: Keys): number =>
  RECORDS_START + bytes.length + 28 * (starts.length - 1);

function putStrings(output: Output, keys: Keys): void {
  const { bytes, starts } = keys;
  const count = starts.length - 1;
  const size = stringsSize(keys);
  const recordOf = (id: number): number => RECORDS_START + 8 * id + starts[id];
  const hashes = new Uint32Array(count).map((_, id) => hashLittle(bytes, starts[id], starts[id + 1]));
  // CRFsuite works out the number of records from the tables, so each must be exactly half full.
  const tableSizes = new Int32Array(TABLES);
  for (const hash of hashes) tableSizes[hash % TABLES] += 2;
  output.putAll([tagOf("CQDB"), size, 0, BYTE_ORDER_MARK, count, count && size - 4 * count]);
  const firstSlots = new Int32Array(TABLES + 1);
  for (const [table, slotCount] of tableSizes.entries()) {
    output.putAll([slotCount && recordOf(count) + 8 * firstSlots[table], slotCount]);
    firstSlots[table + 1] = firstSlots[table] + slotCount;
  }
  const slots = new Uint32Array(4 * count);
  for (let id = 0; id < count; id++) {
    output.put(id);
    output.put(starts[id + 1] - starts[id]);
    for (let at = starts[id]; at < starts[id + 1]; at++) output.bytes[output.at++] = bytes[at];
    const table = hashes[id] % TABLES;
    let slot = (hashes[id] >>> 8) % tableSizes[table];
    while (slots[2 * (firstSlots[table] + slot) + 1] !== 0) slot = (slot + 1) % tableSizes[table];
    slots[2 * (firstSlots[table] + slot)] = hashes[id];
    slots[2 * (firstSlots[table] + slot) + 1] = recordOf(id);
  }
  output.putAll(slots);
  for (let id = 0; id < count; id++) output.put(recordOf(id));
}

const listsSize = (lists: number, spares: number, features: number): number =>
  CHUNK_HEADER_BYTES + 4 * (2 * lists + spares + features);

/** A source's features have consecutive ids, from `firstId` on. `spares` offsets of 0 follow the lists' own. */
function putLists(output: Output, sizes: Uint16Array, spares: number, firstId: number): void {
  let offset = output.at + 4 * (sizes.length + spares);
  for (const size of sizes) {
    output.put(offset);
    offset += 4 + 4 * size;
  }
  output.at += 4 * spares;
  let id = firstId;
  for (const size of sizes) {
    output.put(size);
    for (let index = 0; index < size; index++) output.put(id++);
  }
}

function putFeature(output: Output, type: number, source: number, label: number, weight: number): void {
  output.put(type);
  output.put(source);
  output.put(label);
  output.data.setFloat64(output.at, weight, true);
  output.at += 8;
}

/** `transitions` is [previous][label], and takes the place of the weights' own transition attributes. */
export function writeCrfsuiteModel(
  labelNames: readonly string[],
  { names, rowSizes, labels, values }: CrfWeights,
  transitions: Float64Array,
): Uint8Array {
  const count = labelNames.length;
  const [labelKeys, attributeKeys] = [labelNames, spellNames(names)].map((texts) => packKeys(texts, UTF_8));
  const outgoing = new Uint16Array(count);
  for (const [pair, weight] of transitions.entries()) if (weight !== 0) outgoing[Math.floor(pair / count)]++;
  const transitionCount = outgoing.reduce((sum, size) => sum + size, 0);
  const featureCount = labels.length + transitionCount;

  const labelsStart = HEADER_BYTES + CHUNK_HEADER_BYTES + FEATURE_BYTES * featureCount;
  const attributesStart = labelsStart + stringsSize(labelKeys);
  const listsStart = Math.ceil((attributesStart + stringsSize(attributeKeys)) / 4) * 4;
  const lastStart = listsStart + listsSize(count, SPARE_LABELS, transitionCount);
  const size = lastStart + listsSize(rowSizes.length, 0, labels.length);
  if (size > LIMITS.modelBytes) {
    throw new LimitError(
      `as CRFsuite's, the model would pass the limit of ${LIMITS.modelBytes / 2 ** 20} MB; train with --c1 or a higher --min-count`,
    );
  }

  const output = new Output(size);
  output.putAll([tagOf("lCRF"), size, tagOf("FOMC"), VERSION, 0, count, rowSizes.length]);
  output.putAll([HEADER_BYTES, labelsStart, attributesStart, listsStart, lastStart]);
  output.putAll([tagOf("FEAT"), labelsStart - HEADER_BYTES, featureCount]);
  for (let attribute = 0, weight = 0; attribute < rowSizes.length; attribute++) {
    for (const end = weight + rowSizes[attribute]; weight < end; weight++)
      putFeature(output, STATE, attribute, labels[weight], values[weight]);
  }
  for (const [pair, weight] of transitions.entries())
    if (weight !== 0) putFeature(output, TRANSITION, Math.floor(pair / count), pair % count, weight);
  putStrings(output, labelKeys);
  putStrings(output, attributeKeys);
  output.at = listsStart;
  output.putAll([tagOf("LFRF"), lastStart - listsStart, count + SPARE_LABELS]);
  putLists(output, outgoing, SPARE_LABELS, labels.length);
  output.putAll([tagOf("AFRF"), size - lastStart, rowSizes.length]);
  putLists(output, rowSizes, 0, 0);
  return output.bytes;
}
