import type { Corpus } from "../../corpus/corpus.ts";

/**
 * What a classifier that reads earlier labels is trained on: [token] → the corpus's own label `distance` places back.
 * That may be UNLABELLED. Before the sentence it is the number of labels, as it is in decoding.
 */
export function earlierLabels({ labels, labelNames, sentenceStarts }: Corpus, distance: number): Int32Array {
  const earlier = new Int32Array(labels.length).fill(labelNames.length);
  for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
    for (let token = sentenceStarts[sentence - 1] + distance; token < sentenceStarts[sentence]; token++)
      earlier[token] = labels[token - distance];
  }
  return earlier;
}
