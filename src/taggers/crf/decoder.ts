import { FeatureSet } from "../../features/feature-set.ts";
import type { FieldFunctions } from "../../features/functions.ts";
import { parseTemplate, type Template } from "../../features/templates.ts";
import { functionsWith, type WordKnowledge } from "../../features/word-knowledge.ts";
import type { SentenceScores } from "../../lattice/best-paths.ts";
import { LatticeRunner } from "../../lattice/lattice-runner.ts";
import type { Region } from "../../runtime/arena.ts";
import type { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import { codeOf } from "../lazy-code.ts";
import type { Decoder, Model, RankedPath } from "../model.ts";
import type { CrfModel, LinearChain } from "./model.ts";
import { type ColumnSource, CrfScorer } from "./scorer.ts";

export class ChainDecoder implements Decoder {
  readonly chain: LinearChain;
  readonly templates: Template[];
  /** Without one, the tokens are given as attributes. */
  readonly source: ColumnSource | undefined;
  readonly functions: FieldFunctions;
  readonly #runner: Required<Decoder>;

  constructor(
    words: WordStore,
    chain: Model & LinearChain & { knowledge?: WordKnowledge },
    source?: ColumnSource,
  ) {
    const { parts } = chain.weights;
    const labelCount = chain.labels.length;
    const functions = functionsWith(chain.knowledge);
    const templates = (source ? chain.templates : ["B"]).map((text, index) =>
      parseTemplate(text, index + 1, functions),
    );
    const { groupColumns = [], profiling } = source ?? {};
    // A profile's columns are no words of the store, and so have no n-grams.
    const isStored = (column: number): boolean =>
      !profiling || column < profiling.firstProfiled || column >= groupColumns[0];
    const features = new FeatureSet(templates, groupColumns, functions, chain.smallColumns?.filter(isStored));
    const weights = new CrfScorer(words, features, source, chain, parts?.names.length ?? labelCount);
    const scorer = source ? weights : new (codeOf("attributes").AttributeScorer)(words, weights);
    this.#runner = parts
      ? new (codeOf("parts").ShortListRunner)(words, scorer, parts)
      : new LatticeRunner(words, scorer, labelCount, chain.forbidden?.ends);
    this.chain = chain;
    this.templates = templates;
    this.source = source;
    this.functions = functions;
  }

  decode(batch: Batch): Region<Int32Array> {
    return this.#runner.decode(batch);
  }

  marginals(batch: Batch): Float32Array {
    return this.#runner.marginals(batch);
  }

  scoreSentences(batch: Batch, pathCount: number): Iterable<SentenceScores> {
    return this.#runner.scoreSentences(batch, pathCount);
  }

  bestPaths(batch: Batch, count: number): RankedPath[][] {
    return this.#runner.bestPaths(batch, count);
  }

  logProbabilities(batch: Batch, labels: Int32Array): Float64Array {
    return this.#runner.logProbabilities(batch, labels);
  }
}

export function openCrf(model: CrfModel, words: WordStore): Decoder {
  const columns: ColumnSource = { groupColumns: [model.columnCount], wordsOf: (batch) => [batch.words] };
  return new ChainDecoder(words, model, model.input ? undefined : columns);
}
