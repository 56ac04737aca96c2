/** Decides which weights a CRF has. */
import { type AttributeLists, type Examples, listFrequencies } from "../features/examples.ts";
import type { TagParts } from "../lattice/tag-parts.ts";
import { DENSE, rowStartsOf, type WeightShape } from "../lattice/weight-layout.ts";

/** [attribute] → how often it fires. */
export function attributeFrequencies({ lists }: Examples): Int32Array {
  const { starts, attributes } = lists;
  const ofList = listFrequencies(lists);
  const frequencies = new Int32Array(lists.attributeCount);
  for (let list = 0; list < ofList.length; list++) {
    for (let index = starts[list]; index < starts[list + 1]; index++)
      frequencies[attributes[index]] += ofList[list];
  }
  return frequencies;
}

/** [attribute] → the largest of its values in size, and never quite 0. */
export function largestValues(
  { attributes, attributeCount }: AttributeLists,
  values: Float32Array,
): Float32Array {
  const largest = new Float32Array(attributeCount).fill(2 ** -60);
  for (let index = 0; index < values.length; index++)
    largest[attributes[index]] = Math.max(largest[attributes[index]], Math.abs(values[index]));
  return largest;
}

/** [transition attribute] → how often it fires, which it does from a sentence's second token on. */
export function transitionFrequencies({ pairs, sentenceStarts }: Examples): Int32Array {
  const frequencies = new Int32Array(pairs.attributeCount);
  const step = pairs.varies ? pairs.slots : 0;
  for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
    for (let token = sentenceStarts[sentence - 1] + 1; token < sentenceStarts[sentence]; token++) {
      for (let slot = 0; slot < pairs.slots; slot++) frequencies[pairs.attributes[token * step + slot]]++;
    }
  }
  return frequencies;
}

/** A weight for every label, for each attribute that is kept. */
export function everyFeature(kept: Uint8Array, labelCount: number): WeightShape {
  const rowSizes = new Uint16Array(kept).map((isKept) => isKept * labelCount);
  const labels = new Uint16Array(rowSizes.reduce((sum, size) => sum + size, 0));
  for (let label = 0; label < labelCount; label++) labels[label] = label;
  for (let filled = labelCount; filled < labels.length; filled *= 2) labels.copyWithin(filled, 0, filled);
  return { rowSizes, labels };
}

const LABELS_AT_ONCE = 32;
/** A common attribute is one seen with at least this share of the labels, and with two or more. */
const FULL_ROW_SHARE = 1 / 8;

/** [label] → a bit for each of its parts that is among the LABELS_AT_ONCE from `first` on. */
function bitsOfParts({ starts, parts }: TagParts, first: number): Int32Array {
  return starts.subarray(1).map((end, label) => {
    let bits = 0;
    for (const part of parts.subarray(starts[label], end))
      if (part >= first && part < first + LABELS_AT_ONCE) bits |= 1 << (part - first);
    return bits;
  });
}

/** [attribute] → the bits of all the labels that it is seen with. */
function labelBits(
  { lists, labels }: Examples,
  ofLabel: Int32Array,
  ofList: Int32Array,
  bits: Int32Array,
): void {
  const { listOfToken, slots, starts, attributes } = lists;
  ofList.fill(0);
  bits.fill(0);
  for (let token = 0; token < labels.length; token++) {
    const own = labels[token] < 0 ? 0 : ofLabel[labels[token]];
    if (own === 0) continue;
    for (let index = token * slots; index < (token + 1) * slots; index++) {
      ofList[listOfToken ? listOfToken[index] : index] |= own;
    }
  }
  for (let list = 0; list < ofList.length; list++) {
    const seen = ofList[list];
    if (seen !== 0)
      for (let index = starts[list]; index < starts[list + 1]; index++) bits[attributes[index]] |= seen;
  }
}

/** A weight for each label that an attribute is seen with, or for each of their parts. */
export function seenFeatures(examples: Examples, kept?: Uint8Array, parts?: TagParts): WeightShape {
  const { attributeCount, starts } = examples.lists;
  const rowSizes = new Uint16Array(attributeCount);
  const ofList = new Int32Array(starts.length - 1);
  const bits = new Int32Array(attributeCount);
  const scratch = new Int32Array(2 * attributeCount);
  /** For each run of labels, (attribute, bits) for the attributes seen with any of them. */
  const runs: Int32Array[] = [];
  for (let firstLabel = 0; firstLabel < examples.labelCount; firstLabel += LABELS_AT_ONCE) {
    const ofLabel = parts
      ? bitsOfParts(parts, firstLabel)
      : new Int32Array(examples.labelCount).map((_, label) =>
          label - (label % LABELS_AT_ONCE) === firstLabel ? 1 << (label - firstLabel) : 0,
        );
    labelBits(examples, ofLabel, ofList, bits);
    let length = 0;
    for (let attribute = 0; attribute < attributeCount; attribute++) {
      if (bits[attribute] === 0 || (kept && !kept[attribute])) continue;
      scratch[length++] = attribute;
      scratch[length++] = bits[attribute];
      for (let rest = bits[attribute]; rest !== 0; rest &= rest - 1) rowSizes[attribute]++;
    }
    runs.push(scratch.slice(0, length));
  }

  const rowStarts = rowStartsOf({ rowSizes });
  const labels = new Uint16Array(rowStarts[attributeCount]);
  for (const [run, seen] of runs.entries()) {
    for (let index = 0; index < seen.length; index += 2) {
      for (let rest = seen[index + 1]; rest !== 0; rest &= rest - 1) {
        labels[rowStarts[seen[index]]++] = run * LABELS_AT_ONCE + 31 - Math.clz32(rest & -rest);
      }
    }
  }
  return { rowSizes, labels };
}

/** Lets a common attribute count against the labels it was never seen with. Every dense row is then full. */
export function withFullRows(seen: WeightShape, labelCount: number): WeightShape {
  const least = Math.min(DENSE, Math.max(2, FULL_ROW_SHARE * labelCount));
  return resized(seen, (size) => (size >= least ? labelCount : size));
}

/** Only the rows of the attributes that are marked. */
export function selectRows(shape: WeightShape, isUsed: Uint8Array): WeightShape {
  return resized(shape, (size, attribute) => size * isUsed[attribute]);
}

/** A row whose size changes becomes empty or full. */
function resized(shape: WeightShape, sizeOf: (size: number, attribute: number) => number): WeightShape {
  const rowSizes = shape.rowSizes.map(sizeOf);
  const [before, after] = [rowStartsOf(shape), rowStartsOf({ rowSizes })];
  const labels = new Uint16Array(after[rowSizes.length]);
  for (let attribute = 0; attribute < rowSizes.length; attribute++) {
    const isKept = rowSizes[attribute] === shape.rowSizes[attribute];
    for (let index = 0; index < rowSizes[attribute]; index++)
      labels[after[attribute] + index] = isKept ? shape.labels[before[attribute] + index] : index;
  }
  return { rowSizes, labels };
}
