import type { RankedPath, SentenceScores } from "../../lattice/best-paths.ts";
import type { Batch } from "../../words/batch.ts";
import type { Decoder } from "../model.ts";
import type { Engine } from "./engine.ts";

export interface WantedScores {
  marginals?: boolean;
  probability?: boolean;
  nbest?: number;
}

function pathsOf(decoder: Decoder, batch: Batch, { nbest, probability }: WantedScores): RankedPath[][] {
  if (nbest && decoder.bestPaths) return decoder.bestPaths(batch, nbest);
  const labels = batch.copyOf(decoder.decode(batch));
  const logarithms = probability ? decoder.logProbabilities?.(batch, labels) : undefined;
  const starts = batch.sentenceStarts;
  return Array.from(starts.subarray(1), (end, sentence) => [
    { labels: labels.subarray(starts[sentence], end), logProbability: logarithms?.[sentence] ?? Number.NaN },
  ]);
}

/** Each sentence's tagging, or its `nbest`, from any decoder. Figures that are not wanted may be missing. */
export function sentenceScores(
  { decoder, contents }: Engine,
  batch: Batch,
  wanted: WantedScores,
): Iterable<SentenceScores> {
  if (decoder.scoreSentences && (wanted.marginals || wanted.probability || wanted.nbest))
    return decoder.scoreSentences(batch, wanted.nbest || 1);
  const stride = contents.model.labels.length;
  const rows = (wanted.marginals && decoder.marginals?.(batch)) || new Float32Array(0);
  const starts = batch.sentenceStarts;
  return pathsOf(decoder, batch, wanted).map((paths, sentence) => ({
    paths,
    marginals: wanted.marginals ? rows.subarray(starts[sentence] * stride) : rows,
    stride,
  }));
}

/** [token] → its label, and the probability of that. */
export function decodeWithConfidence(engine: Engine, batch: Batch): [Int32Array, Float32Array] {
  const [ids, confidences] = [new Int32Array(batch.tokenCount), new Float32Array(batch.tokenCount)];
  let next = 0;
  for (const { paths, marginals, stride } of sentenceScores(engine, batch, { marginals: true })) {
    const [{ labels }] = paths;
    ids.set(labels, next);
    for (let token = 0; token < labels.length; token++)
      confidences[next++] = marginals[token * stride + labels[token]];
  }
  return [ids, confidences];
}
