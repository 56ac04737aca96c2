/** Tagging from left to right with any classifier, which sees the labels that it has given so far. */
import { allowedAt, type Batch } from "../../words/batch.ts";

/**
 * Chooses a token's label, among `allowed` if that is given. `earlier` has the labels before it, nearest first, with
 * the number of labels for a place before the sentence.
 */
export type Choose = (token: number, earlier: Int32Array, allowed: Int32Array | undefined) => number;

/** [token] → label. The tokens are visited in order, and `depth` earlier labels are kept. */
export function tagGreedily(batch: Batch, labelCount: number, depth: number, choose: Choose): Int32Array {
  const { sentenceStarts, allowed } = batch;
  const labels = new Int32Array(batch.tokenCount);
  const earlier = new Int32Array(depth);
  for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
    const first = sentenceStarts[sentence - 1];
    for (let token = first; token < sentenceStarts[sentence]; token++) {
      for (let back = 1; back <= depth; back++)
        earlier[back - 1] = token - back < first ? labelCount : labels[token - back];
      labels[token] = choose(token, earlier, allowedAt(allowed, token));
    }
  }
  return labels;
}
