import { recordFiller } from "#platform";
import type { AttributeItem } from "../corpus/attributes.ts";
import type { Sentences } from "../corpus/corpus.ts";
import { keyOfTarget } from "../corpus/targets.ts";
import { InputError, UsageError } from "../errors.ts";
import { checkTaggingCount } from "../lattice/best-paths.ts";
import { knowingMarksOf, normalizerOf } from "../text/normalize.ts";
import type { Batch } from "../words/batch.ts";
import { isOfLemmas, type ModelContents, targetsOf } from "./contents.ts";
import { illegalTransitions } from "./crf/legal-transitions.ts";
import type { CrfModel } from "./crf/model.ts";
import type { Decoder } from "./model.ts";
import { writeModel } from "./stored.ts";
import { type Columns, ColumnTagger, chooseTargets, knownValuesIn } from "./tagging/columns.ts";
import { type Hint, type Lexicon, labelIdsOf, packLexicon } from "./tagging/constraints.ts";
import { checkSentence, engineOf, inBatches, takesAttributes } from "./tagging/engine.ts";
import { sentenceScores } from "./tagging/sentence-scores.ts";
import { type FurtherValues, type TaggedToken, tagText } from "./tagging/text-tagger.ts";

/** A word; or a word and its other columns, or its attributes, for a model that was trained on those. */
export type Token = string | readonly string[] | AttributeItem;

export interface SentenceOptions {
  /** A hint fixes or restricts the tag of the token in its place. */
  hints?: readonly Hint[];
}

export interface ColumnOptions {
  /** The targets that each token is to have beside its tag: "all", or their names. */
  columns?: Columns;
}

/** A token's values, each under its key. */
export type Annotated = { tag: string } & FurtherValues & Record<string, string | undefined>;

export interface RankedTags {
  tags: string[];
  probability: number;
  /** The natural logarithm, which a long sentence cannot round to nothing. */
  logProbability: number;
}

/** Gives an object with a number for each tag, from those that lie at `start`. */
type RecordMaker = (values: Float32Array, start: number) => Record<string, number>;

function recordMaker(tags: readonly string[]): RecordMaker {
  // Copying an object is faster than building one, and keeps a tag such as __proto__ its own key.
  const blank: object = Object.fromEntries(tags.map((tag) => [tag, null]));
  const fill = recordFiller(tags);
  return (values, start) => {
    const record = { ...blank };
    fill(record, values, start);
    return record;
  };
}

/** A trained model of any family, ready to tag. */
export class Tagger {
  /** What `save` writes. */
  readonly contents: ModelContents;
  /** The tags it can give. */
  readonly labels: readonly string[];
  /** The names of the columns that it predicts. `tag` and `labels` are about the first. */
  readonly targets: readonly string[];
  /** What `tagText` gives unless it is told otherwise. */
  readonly #columns: Columns | undefined;
  #recordOf: RecordMaker | undefined;

  constructor(contents: ModelContents, columns?: Columns) {
    this.targets = targetsOf(contents);
    this.#columns = columns && chooseTargets(contents, columns);
    this.contents = contents;
    this.labels = contents.model.labels;
  }

  /** The family: "crf", "hmm" and so on. */
  get kind(): string {
    return this.contents.model.kind;
  }

  /** One tag for each token. */
  tag(tokens: readonly Token[], options?: SentenceOptions): string[] {
    if (isOfLemmas(this.contents)) {
      const hints = options?.hints?.map((tag) => ({ tag }));
      return this.annotate(tokens, { hints }).map(({ tag }) => tag);
    }
    return this.#tagsOf(engineOf(this).decoder.decode(this.#load(tokens, options)).view, 0, tokens.length);
  }

  tagAll(
    sentences: readonly (readonly Token[])[],
    options?: { hints?: readonly (readonly Hint[] | undefined)[] },
  ): string[][] {
    const engine = engineOf(this);
    const hints = options?.hints;
    if (isOfLemmas(this.contents))
      return sentences.map((tokens, at) => this.tag(tokens, { hints: hints?.[at] }));
    const tags = new Array<string[]>(sentences.length);
    inBatches(
      sentences.length,
      (sentence) => checkSentence(sentences[sentence]).length,
      (first, end) => {
        const own =
          hints &&
          sentences
            .slice(first, end)
            .flatMap((tokens, at) => tokens.map((_, token) => hints[first + at]?.[token]));
        const ids = engine.decoder.decode(engine.loadTokens(sentences, first, end, own)).view;
        for (let sentence = first, token = 0; sentence < end; token += sentences[sentence++].length)
          tags[sentence] = this.#tagsOf(ids, token, sentences[sentence].length);
      },
    );
    return tags;
  }

  /**
   * The values of all the model's targets for each token, or of those that `columns` names. A hint has the same keys,
   * and its values are kept.
   */
  annotate(
    tokens: readonly Token[],
    options?: ColumnOptions & { hints?: readonly (Record<string, Hint> | null | undefined)[] },
  ): Annotated[] {
    const columns = this.#columnTagger(options?.columns ?? this.#columns ?? "all");
    const keys = this.targets.map((name) => keyOfTarget(name, this.targets[0]));
    const known = options?.hints?.map((hint) => (hint ? knownValuesIn(hint, keys) : undefined));
    const hints = isOfLemmas(this.contents) ? undefined : options?.hints?.map((hint) => hint?.tag);
    const annotationOf = columns.annotate(this.#load(tokens, { hints }), known);
    return tokens.map((token, at) =>
      columns.fill({} as Annotated, annotationOf(at, Array.isArray(token) ? token[0] : token)),
    );
  }

  #columnTagger(columns: Columns): ColumnTagger {
    const names = new Set([this.targets[0], ...chooseTargets(this.contents, columns)]);
    return new ColumnTagger(engineOf(this), [...names]);
  }

  #tagsOf(ids: Int32Array, first: number, count: number): string[] {
    const tags = new Array<string>(count);
    for (let token = 0; token < count; token++) tags[token] = this.labels[ids[first + token]];
    return tags;
  }

  /**
   * Splits raw text into sentences and tokens, and tags them. Offsets are into `text`. With `confidence`, each
   * token also has the probability of its tag.
   */
  tagText(
    text: string,
    options: ColumnOptions & { confidence: true },
  ): (TaggedToken & { confidence: number })[][];
  tagText(text: string, options?: ColumnOptions & { confidence?: boolean }): TaggedToken[][];
  tagText(text: string, options?: ColumnOptions & { confidence?: boolean }): TaggedToken[][] {
    const columns = options?.columns ?? this.#columns ?? (isOfLemmas(this.contents) ? "all" : undefined);
    if (options?.confidence) this.#decoderWith("marginals");
    return tagText(
      this,
      text,
      columns === undefined ? columns : this.#columnTagger(columns),
      options?.confidence,
    );
  }

  /** For each token, every tag's probability given the whole sentence. */
  marginals(tokens: readonly Token[], options?: SentenceOptions): Record<string, number>[] {
    const decoder = this.#decoderWith("marginals");
    const batch = this.#load(tokens, options);
    const [{ marginals, stride }] = decoder.scoreSentences?.(batch, 0) ?? [
      { marginals: decoder.marginals(batch), stride: this.labels.length },
    ];
    this.#recordOf ??= recordMaker(this.labels);
    const rows = new Array<Record<string, number>>(tokens.length);
    for (let token = 0; token < rows.length; token++) rows[token] = this.#recordOf(marginals, token * stride);
    return rows;
  }

  /**
   * The `count` likeliest taggings, or as many as there are, best first. Tags with parts are searched over short lists,
   * and a `maxent` tagger's over a beam.
   */
  nBest(tokens: readonly Token[], count: number, options?: SentenceOptions): RankedTags[] {
    checkTaggingCount(count);
    this.#decoderWith("bestPaths");
    const [{ paths }] = sentenceScores(engineOf(this), this.#load(tokens, options), { nbest: count });
    return paths.map(({ labels, logProbability }) => ({
      tags: this.#tagsOf(labels, 0, labels.length),
      probability: Math.exp(logProbability),
      logProbability,
    }));
  }

  /** ln p(tags | tokens). It is -Infinity for tags that the constraints rule out. */
  logProbability(tokens: readonly Token[], tags: readonly string[], options?: SentenceOptions): number {
    const batch = this.#load(tokens, options);
    if (!Array.isArray(tags) || tags.length !== tokens.length)
      throw new InputError(`expected an array of ${tokens.length} tags, one for each token`);
    const labels = Int32Array.from(labelIdsOf(tags, this.labels, "the tagging"));
    return this.#decoderWith("logProbabilities").logProbabilities(batch, labels)[0];
  }

  #decoderWith(method: keyof Decoder): Required<Decoder> {
    const { decoder } = engineOf(this);
    if (decoder[method]) return decoder as Required<Decoder>;
    throw new UsageError(`this ${this.kind} tagger gives no probabilities; train a crf, hybrid or hmm`);
  }

  #load(tokens: readonly Token[], options?: SentenceOptions): Batch {
    return engineOf(this).loadTokens([checkSentence(tokens)], 0, 1, options?.hints);
  }

  /** Tags interned sentences, such as a corpus: [token] → index into `labels`. `hints` is by token too. */
  decode(sentences: Sentences, hints?: readonly Hint[]): Int32Array {
    return engineOf(this).decode(sentences, hints);
  }

  /** A tagger that gives each word of the lexicon only the tags listed for it. The lexicon is saved with it. */
  withLexicon(lexicon: Lexicon): Tagger {
    if (takesAttributes(this.contents))
      throw new UsageError("a model of attributes has no words to look up; use hints");
    // An entry for an unknown mark must not become one for its stand-in.
    const entries = Symbol.iterator in lexicon ? [...lexicon] : Object.entries(lexicon);
    const words = entries.map(([word]) => word);
    const normalization = knowingMarksOf(this.contents.normalization, words);
    return new Tagger(
      {
        ...this.contents,
        normalization,
        lexicon: packLexicon(entries, this.labels, normalizerOf(normalization)),
      },
      this.#columns,
    );
  }

  /** A tagger that gives only sequences that are legal in its tags' scheme: BIO, BIOES or BILOU. It saves so. */
  withLegalTransitions(): Tagger {
    if (this.kind !== "crf" && this.kind !== "hybrid")
      throw new UsageError(`legal transitions are for crf and hybrid taggers, not ${this.kind}`);
    if ((this.contents.model as CrfModel).weights.parts)
      throw new UsageError("legal transitions need every tag at every token; train with tagParts off");
    const model = { ...this.contents.model, forbidden: illegalTransitions(this.labels) };
    return new Tagger({ ...this.contents, model }, this.#columns);
  }

  /** The model file, which `load` opens. */
  save(): Uint8Array {
    return writeModel(this.contents);
  }
}
