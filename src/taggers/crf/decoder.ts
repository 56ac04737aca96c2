import { attributesOf } from "../../corpus/attributes.ts";
import { Extractor } from "../../features/extractor.ts";
import { type FeatureInput, FeatureSet } from "../../features/feature-set.ts";
import { BUILT_IN_FUNCTIONS, type FieldFunctions } from "../../features/functions.ts";
import { Grams } from "../../features/grams.ts";
import { parseTemplate, type Template } from "../../features/templates.ts";
import { TypeFeed } from "../../features/type-feed.ts";
import { functionsWith } from "../../features/word-knowledge.ts";
import { LatticeRunner } from "../../lattice/lattice-runner.ts";
import type { Batch, Decoder, RankedPath } from "../model.ts";
import { AttributeScorer } from "./attribute-scorer.ts";
import type { CrfModel, LinearChain } from "./model.ts";
import { CrfScorer } from "./scorer.ts";

/** Where a chain's columns come from: the batch itself, or the batch and what other taggers make of it. */
export interface ColumnSource {
  streamColumns: number[];
  inputOf(batch: Batch): FeatureInput;
}

export class ChainDecoder implements Decoder {
  readonly chain: LinearChain;
  readonly templates: Template[];
  /** Without one, the tokens are given as attributes. */
  readonly source: ColumnSource | undefined;
  readonly functions: FieldFunctions;
  readonly #grams: Grams;
  readonly #feed: TypeFeed;
  readonly #scorer: CrfScorer;
  readonly #runner: LatticeRunner;
  #batch!: Batch;

  constructor(
    chain: LinearChain,
    labelCount: number,
    source: ColumnSource | undefined,
    functions = BUILT_IN_FUNCTIONS,
  ) {
    const { weights, forbidden } = chain;
    this.chain = chain;
    this.source = source;
    this.functions = functions;
    this.templates = (source ? chain.templates : ["B"]).map((text, index) =>
      parseTemplate(text, index + 1, functions),
    );
    this.#grams = new Grams(this.templates, source?.streamColumns ?? [], chain.smallColumns);
    const features = new FeatureSet(this.#grams.templates, this.#grams.streamColumns, functions);
    const extractor = new Extractor(features);
    this.#scorer = new CrfScorer(extractor, weights, labelCount, forbidden);
    this.#feed = new TypeFeed(features, extractor, this.#scorer.table);
    const scorer = source
      ? this.#scorer
      : new AttributeScorer(this.#scorer, (first, end) => attributesOf(this.#batch, first, end));
    this.#runner = new LatticeRunner(extractor.instance, scorer, labelCount, forbidden?.ends);
  }

  #load(batch: Batch): Batch {
    if (!this.source) this.#batch = batch;
    else if (this.#feed.load(this.#grams.extend(this.source.inputOf(batch)))) this.#scorer.emptyCache();
    return batch;
  }

  decode(batch: Batch): Int32Array {
    return this.#runner.decode(this.#load(batch));
  }

  /** As `decode`, at the start of an array that lasts only until the next call. */
  decodeInPlace(batch: Batch): Int32Array {
    return this.#runner.decodeInPlace(this.#load(batch));
  }

  marginals(batch: Batch): Float32Array {
    return this.#runner.marginals(this.#load(batch));
  }

  bestPaths(batch: Batch, count: number): RankedPath[][] {
    return this.#runner.bestPaths(this.#load(batch), count);
  }

  logProbabilities(batch: Batch, labels: Int32Array): Float64Array {
    return this.#runner.logProbabilities(this.#load(batch), labels);
  }
}

export function openCrf(model: CrfModel): Decoder {
  const columns: ColumnSource = {
    streamColumns: [model.columnCount],
    inputOf: (batch) => ({ sentenceStarts: batch.sentenceStarts, streams: [batch] }),
  };
  const source = model.input ? undefined : columns;
  return new ChainDecoder(model, model.labels.length, source, functionsWith(model.knowledge));
}
