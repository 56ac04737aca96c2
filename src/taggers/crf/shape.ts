/** Decides which weights a CRF has. */
import { type Examples, listFrequencies } from "../../wasm/examples.ts";
import type { WeightShape } from "../../wasm/weight-layout.ts";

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

/** [pair attribute] → how often it fires, which it does from a sentence's second token on. */
export function pairFrequencies({ pairs, sentenceStarts }: Examples): Int32Array {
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
export function everyPair(kept: Uint8Array, labelCount: number): WeightShape {
  const rowSizes = new Uint16Array(kept).map((isKept) => isKept * labelCount);
  const labels = new Uint16Array(rowSizes.reduce((sum, size) => sum + size, 0));
  for (let label = 0; label < labelCount; label++) labels[label] = label;
  for (let filled = labelCount; filled < labels.length; filled *= 2) labels.copyWithin(filled, 0, filled);
  return { rowSizes, labels };
}

/** Turns counts, each stored one place late, into starts. */
function accumulate(counts: Int32Array): Int32Array {
  for (let index = 1; index < counts.length; index++) counts[index] += counts[index - 1];
  return counts;
}

/**
 * A weight for each label that an attribute is seen with. Tokens are visited label by label, so a stamp for
 * each list and attribute shows whether it has been met with the label before.
 */
export function seenPairs({ lists, labels, labelCount }: Examples, kept?: Uint8Array): WeightShape {
  const { attributeCount, listOfToken, slots, starts, attributes } = lists;
  const labelStarts = new Int32Array(labelCount + 2);
  for (let token = 0; token < labels.length; token++)
    if (labels[token] >= 0) labelStarts[labels[token] + 2]++;
  accumulate(labelStarts);
  const tokensByLabel = new Int32Array(labels.length);
  for (let token = 0; token < labels.length; token++) {
    if (labels[token] >= 0) tokensByLabel[labelStarts[labels[token] + 1]++] = token;
  }

  const listStamps = new Uint16Array(starts.length);
  const stamps = new Uint16Array(attributeCount);
  const rowSizes = new Uint16Array(attributeCount);
  const found = new Int32Array(attributeCount);
  const seenWith = (label: number): Int32Array => {
    let count = 0;
    for (let index = labelStarts[label]; index < labelStarts[label + 1]; index++) {
      const token = tokensByLabel[index];
      for (let slot = 0; slot < slots; slot++) {
        const list = listOfToken ? listOfToken[token * slots + slot] : token;
        if (listStamps[list] > label) continue;
        listStamps[list] = label + 1;
        for (let member = starts[list]; member < starts[list + 1]; member++) {
          const attribute = attributes[member];
          if (stamps[attribute] > label || (kept && !kept[attribute])) continue;
          stamps[attribute] = label + 1;
          rowSizes[attribute]++;
          found[count++] = attribute;
        }
      }
    }
    return found.slice(0, count);
  };
  const attributesByLabel = Array.from({ length: labelCount }, (_, label) => seenWith(label));

  const rowStarts = new Int32Array(attributeCount + 1);
  rowStarts.set(rowSizes, 1);
  const rowLabels = new Uint16Array(accumulate(rowStarts)[attributeCount]);
  for (const [label, seen] of attributesByLabel.entries()) {
    for (let index = 0; index < seen.length; index++) rowLabels[rowStarts[seen[index]]++] = label;
  }
  return { rowSizes, labels: rowLabels };
}
