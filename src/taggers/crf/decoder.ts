import { type FeatureInput, FeatureSet } from "../../features/feature-set.ts";
import { BUILT_IN_FUNCTIONS } from "../../features/functions.ts";
import { parseTemplate } from "../../features/templates.ts";
import { TypeFeed } from "../../features/type-feed.ts";
import { CrfScorer } from "../../wasm/crf-scorer.ts";
import { Extractor } from "../../wasm/extractor.ts";
import { LatticeRunner } from "../../wasm/lattice-runner.ts";
import type { Batch, Decoder } from "../model.ts";
import type { CrfModel, LinearChain } from "./model.ts";

/** Where a chain's columns come from: the batch itself, or the batch and what other taggers make of it. */
export interface ColumnSource {
  streamColumns: number[];
  inputOf(batch: Batch): FeatureInput;
}

export class ChainDecoder implements Decoder {
  readonly #source: ColumnSource;
  readonly #feed: TypeFeed;
  readonly #scorer: CrfScorer;
  readonly #runner: LatticeRunner;

  constructor(
    { templates, weights }: LinearChain,
    labelCount: number,
    source: ColumnSource,
    functions = BUILT_IN_FUNCTIONS,
  ) {
    const parsed = templates.map((text, index) => parseTemplate(text, index + 1, functions));
    const features = new FeatureSet(parsed, source.streamColumns, functions);
    const extractor = new Extractor(features);
    this.#source = source;
    this.#scorer = new CrfScorer(extractor, weights, labelCount);
    this.#feed = new TypeFeed(features, extractor, this.#scorer.table);
    this.#runner = new LatticeRunner(extractor.instance, this.#scorer, labelCount);
  }

  #load(batch: Batch): Batch {
    if (this.#feed.load(this.#source.inputOf(batch))) this.#scorer.emptyCache();
    return batch;
  }

  decode(batch: Batch): Int32Array {
    return this.#runner.decode(this.#load(batch));
  }

  marginals(batch: Batch): Float32Array {
    return this.#runner.marginals(this.#load(batch));
  }

  logProbabilities(batch: Batch, labels: Int32Array): Float64Array {
    return this.#runner.logProbabilities(this.#load(batch), labels);
  }
}

export function openCrf(model: CrfModel): Decoder {
  return new ChainDecoder(model, model.labels.length, {
    streamColumns: [model.columnCount],
    inputOf: (batch) => ({ sentenceStarts: batch.sentenceStarts, streams: [batch] }),
  });
}
