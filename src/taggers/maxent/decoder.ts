import { FeatureSet } from "../../features/feature-set.ts";
import { parseTemplate } from "../../features/templates.ts";
import { functionsWith } from "../../features/word-knowledge.ts";
import type { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import { Beam, pathLogProbability } from "../history/beam.ts";
import { WindowScorer } from "../history/window-scorer.ts";
import type { Decoder } from "../model.ts";
import { Classifier } from "./classifier.ts";
import { type MaxentModel, WIDEST_BEAM } from "./model.ts";

/** Tagging gives up a path that is about 20,000 times less likely than the best. Most tokens then have few. */
const MARGIN = 10;

export function openMaxent(model: MaxentModel, words: WordStore): Decoder {
  const labelCount = model.labels.length;
  const functions = functionsWith(model.knowledge);
  const templates = model.templates.map((text, index) => parseTemplate(text, index + 1, functions));
  const features = new FeatureSet(templates, [model.columnCount], functions);
  const scorer = new WindowScorer(words, features, model, model.weights);
  const { rowBytes } = scorer;
  const classifier = new Classifier(words.arena, model, rowBytes);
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
        beam.decode(end - first, classifier.at(scores), labels, first),
      );
      return result.holding(labels);
    },
    marginals(batch) {
      const rows = new Float32Array(batch.tokenCount * labelCount);
      bySentence(batch, (first, end, scores) => {
        classifier.findMarginals(scores, end - first);
        const padded = new Float32Array(words.arena.memory.buffer, scores, ((end - first) * rowBytes) / 4);
        for (let token = first, at = 0; token < end; token++, at += rowBytes / 4)
          rows.set(padded.subarray(at, at + labelCount), token * labelCount);
      });
      return rows;
    },
    bestPaths(batch, count) {
      const wider = new Beam(labelCount, Math.max(model.beam, Math.min(count, WIDEST_BEAM)));
      return bySentence(batch, (first, end, scores) =>
        wider.bestPaths(end - first, classifier.at(scores), count),
      );
    },
    logProbabilities: (batch, labels) =>
      Float64Array.from(
        bySentence(batch, (first, end, scores) =>
          pathLogProbability(labels.subarray(first, end), labelCount, classifier.at(scores)),
        ),
      ),
  };
}
