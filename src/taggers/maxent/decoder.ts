import { FeatureSet } from "../../features/feature-set.ts";
import { parseTemplate } from "../../features/templates.ts";
import { functionsWith } from "../../features/word-knowledge.ts";
import { binary, type Exports, structs } from "../../generated/maxent.ts";
import { type Instance, instantiate } from "../../runtime/loader.ts";
import type { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import { Beam, type Predict, pathLogProbability } from "../history/beam.ts";
import { WindowScorer } from "../history/window-scorer.ts";
import type { Decoder } from "../model.ts";
import { loadForwardPass } from "./forward-pass.ts";
import { historyKey, historyKeyCount, type MaxentModel, WIDEST_BEAM } from "./model.ts";

/** Tagging gives up a path that is about 20,000 times less likely than the best. Most tokens then have few. */
const MARGIN = 10;

/** Makes the function from the address of a sentence's scores to its classifier. See assembly/taggers/maxent/. */
function loadHistory(
  { arena, kernels }: Instance<Exports>,
  model: MaxentModel,
  rowBytes: number,
): (scores: number) => Predict {
  const { keys, rowSizes, labels, values } = model.history;
  const labelCount = model.labels.length;
  const rows = arena.region(Int32Array, historyKeyCount(labelCount));
  const starts = [0, 0];
  for (let index = 0; index < keys.length; index++) {
    rows.view[keys[index]] = index + 1;
    starts.push(starts[index + 1] + rowSizes[index]);
  }
  // The kernel's row is longer, by less than a region may be overrun.
  const result = arena.region(Float32Array, labelCount);
  const { pointer } = arena.struct(structs.Predictor, {
    labelCount,
    rowBytes,
    rows,
    starts: arena.list(starts),
    labels: arena.copy(labels),
    weights: arena.copy(values),
    result,
    scratch: arena.allocate(rowBytes),
  });
  return (scores) => (token, beforeLast, last) => {
    const pair = historyKey(labelCount, last, beforeLast);
    kernels.predict(pointer, scores + token * rowBytes, historyKey(labelCount, last), pair);
    return result.view;
  };
}

export function openMaxent(model: MaxentModel, words: WordStore): Decoder {
  const labelCount = model.labels.length;
  const functions = functionsWith(model.knowledge);
  const templates = model.templates.map((text, index) => parseTemplate(text, index + 1, functions));
  const features = new FeatureSet(templates, [model.columnCount], functions);
  const scorer = new WindowScorer(words, features, model, model.weights);
  const { rowBytes } = scorer;
  const instance = instantiate(binary, words.arena);
  const classifierAt = loadHistory(instance, model, rowBytes);
  let forwardPass: number | undefined;
  const beam = new Beam(labelCount, model.beam, MARGIN);
  const result = words.arena.region(Int32Array);

  /** What `work` gives for each sentence's tokens and the address of their scores. */
  function bySentence<Result>(
    batch: Batch,
    work: (first: number, end: number, scores: number) => Result,
  ): Result[] {
    const starts = batch.sentenceStarts;
    const results: Result[] = [];
    scorer.scoreWindows(batch, (first, end, scores) => {
      for (let sentence = first; sentence < end; sentence++) {
        const own = scores + rowBytes * (starts[sentence] - starts[first]);
        results.push(work(starts[sentence], starts[sentence + 1], own));
      }
    });
    return results;
  }

  return {
    decode(batch) {
      const labels = new Int32Array(batch.tokenCount);
      bySentence(batch, (first, end, scores) =>
        beam.decode(end - first, classifierAt(scores), labels, first),
      );
      return result.holding(labels);
    },
    marginals(batch) {
      const rows = new Float32Array(batch.tokenCount * labelCount);
      bySentence(batch, (first, end, scores) => {
        forwardPass ??= loadForwardPass(words.arena, model, rowBytes);
        instance.kernels.findMarginals(forwardPass, scores, end - first);
        rows.set(
          new Float32Array(words.arena.integers.buffer, scores, (end - first) * labelCount),
          first * labelCount,
        );
      });
      return rows;
    },
    bestPaths(batch, count) {
      const wider = new Beam(labelCount, Math.max(model.beam, Math.min(count, WIDEST_BEAM)));
      return bySentence(batch, (first, end, scores) =>
        wider.bestPaths(end - first, classifierAt(scores), count),
      );
    },
    logProbabilities: (batch, labels) =>
      Float64Array.from(
        bySentence(batch, (first, end, scores) =>
          pathLogProbability(labels.subarray(first, end), labelCount, classifierAt(scores)),
        ),
      ),
  };
}
