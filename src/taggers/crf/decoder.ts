import { FeatureSet } from "../../features/feature-set.ts";
import type { FieldFunctions } from "../../features/functions.ts";
import { parseTemplate, type Template } from "../../features/templates.ts";
import { functionsWith, type WordKnowledge } from "../../features/word-knowledge.ts";
import { LatticeRunner } from "../../lattice/lattice-runner.ts";
import type { WordStore } from "../../words/store.ts";
import type { Decoder, Model } from "../model.ts";
import { AttributeScorer } from "./attribute-scorer.ts";
import type { CrfModel, LinearChain } from "./model.ts";
import { type ColumnSource, CrfScorer } from "./scorer.ts";

export class ChainDecoder extends LatticeRunner implements Decoder {
  readonly chain: LinearChain;
  readonly templates: Template[];
  /** Without one, the tokens are given as attributes. */
  readonly source: ColumnSource | undefined;
  readonly functions: FieldFunctions;

  constructor(
    words: WordStore,
    chain: Model & LinearChain & { knowledge?: WordKnowledge },
    source?: ColumnSource,
  ) {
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
    const scorer = new CrfScorer(words, features, source, chain, labelCount);
    super(words, source ? scorer : new AttributeScorer(words, scorer), labelCount, chain.forbidden?.ends);
    this.chain = chain;
    this.templates = templates;
    this.source = source;
    this.functions = functions;
  }
}

export function openCrf(model: CrfModel, words: WordStore): Decoder {
  const columns: ColumnSource = { groupColumns: [model.columnCount], wordsOf: (batch) => [batch.words] };
  return new ChainDecoder(words, model, model.input ? undefined : columns);
}
