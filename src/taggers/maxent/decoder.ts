import { FeatureSet } from "../../features/feature-set.ts";
import { parseTemplate } from "../../features/templates.ts";
import { functionsWith } from "../../features/word-knowledge.ts";
import { binary, structs } from "../../generated/maxent.ts";
import { WINDOW } from "../../lattice/lattice-runner.ts";
import { instantiate } from "../../runtime/loader.ts";
import type { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import { type ColumnSource, CrfScorer } from "../crf/scorer.ts";
import { Beam, fillMarginals, type Predict, pathLogProbability } from "../history/beam.ts";
import type { Decoder } from "../model.ts";
import { Restriction } from "../restriction.ts";
import { historyKey, historyKeyCount, type MaxentModel, WIDEST_BEAM } from "./model.ts";

/** Tagging gives up a path that is about 20,000 times less likely than the best. Most tokens then have few. */
const MARGIN = 10;

/** Makes the function from the address of a sentence's scores to its classifier. See assembly/taggers/maxent/. */
function loadHistory({ arena }: WordStore, model: MaxentModel, stride: number): (scores: number) => Predict {
  const { keys, rowSizes, labels, values } = model.history;
  const labelCount = model.labels.length;
  const { kernels } = instantiate(binary, arena);
  const rows = arena.region(Int32Array, historyKeyCount(labelCount));
  const starts = [0, 0];
  for (const [index, key] of keys.entries()) {
    rows.view[key] = index + 1;
    starts.push(starts[index + 1] + rowSizes[index]);
  }
  // The kernel's row is longer, by less than a region may be overrun.
  const result = arena.region(Float32Array, labelCount);
  const { pointer } = arena.struct(structs.Predictor, {
    labelCount,
    rowBytes: 4 * stride,
    rows,
    starts: arena.list(starts),
    labels: arena.copy(labels),
    weights: arena.copy(values),
    result,
    scratch: arena.allocate(4 * stride),
  });
  return (scores) => (token, beforeLast, last) => {
    const pair = historyKey(labelCount, last, beforeLast);
    kernels.predict(pointer, scores + 4 * token * stride, historyKey(labelCount, last), pair);
    return result.view;
  };
}

export function openMaxent(model: MaxentModel, words: WordStore): Decoder {
  const labelCount = model.labels.length;
  const functions = functionsWith(model.knowledge);
  const templates = model.templates.map((text, index) => parseTemplate(text, index + 1, functions));
  const source: ColumnSource = { groupColumns: [model.columnCount], wordsOf: (batch) => [batch.words] };
  const features = new FeatureSet(templates, source.groupColumns, functions);
  const scorer = new CrfScorer(words, features, source, model, labelCount);
  const { scores, stride } = scorer.space;
  const restriction = new Restriction(words, stride);
  const classifierAt = loadHistory(words, model, stride);
  const beam = new Beam(labelCount, model.beam, MARGIN);
  const result = words.arena.region(Int32Array);

  /** What `work` gives for each sentence's tokens and classifier. */
  function bySentence<Result>(
    batch: Batch,
    work: (first: number, end: number, predict: Predict) => Result,
  ): Result[] {
    const starts = batch.sentenceStarts;
    const results: Result[] = [];
    scorer.load(batch);
    for (let first = 0, end = 1; first < batch.sentenceCount; first = end++) {
      while (starts[end + 1] - starts[first] <= WINDOW) end++;
      scorer.score(batch, first, end);
      restriction.apply(batch, scores.pointer, starts[first], starts[end]);
      for (let sentence = first; sentence < end; sentence++) {
        const predict = classifierAt(scores.pointer + 4 * stride * (starts[sentence] - starts[first]));
        results.push(work(starts[sentence], starts[sentence + 1], predict));
      }
    }
    return results;
  }

  return {
    decode(batch) {
      const labels = new Int32Array(batch.tokenCount);
      bySentence(batch, (first, end, predict) => beam.decode(end - first, predict, labels, first));
      return result.holding(labels);
    },
    marginals(batch) {
      const rows = new Float32Array(batch.tokenCount * labelCount);
      bySentence(batch, (first, end, predict) =>
        fillMarginals(rows.subarray(first * labelCount, end * labelCount), labelCount, predict),
      );
      return rows;
    },
    bestPaths(batch, count) {
      const wider = new Beam(labelCount, Math.max(model.beam, Math.min(count, WIDEST_BEAM)));
      return bySentence(batch, (first, end, predict) => wider.bestPaths(end - first, predict, count));
    },
    logProbabilities: (batch, labels) =>
      Float64Array.from(
        bySentence(batch, (first, end, predict) =>
          pathLogProbability(labels.subarray(first, end), labelCount, predict),
        ),
      ),
  };
}
