import { type AttributeItem, hasAttributes, type ItemSentences } from "../corpus/attributes.ts";
import { type Sentences, type TypeTable, typeCount } from "../corpus/corpus.ts";
import { TypeInterner } from "../corpus/interner.ts";
import { InputError, UsageError } from "../errors.ts";
import { checkTaggingCount } from "../lattice/best-paths.ts";
import { knowingMarksOf, normalizerOf } from "../text/normalize.ts";
import { WorkingTypes } from "../words/working-types.ts";
import { allowedLabels, type Hint, type Lexicon, labelIdsOf, packLexicon } from "./constraints.ts";
import type { ModelContents } from "./contents.ts";
import { illegalTransitions } from "./crf/legal-transitions.ts";
import { openModel } from "./decoders.ts";
import type { Batch, Decoder } from "./model.ts";
import { writeModel } from "./stored.ts";
import { type TaggedToken, TextTagger } from "./text-tagger.ts";

/** A word; or a word and its other columns, or its attributes, for a model that was trained on those. */
export type Token = string | readonly string[] | AttributeItem;

export interface SentenceOptions {
  /** A hint fixes or restricts the tag of the token in its place. */
  hints?: readonly Hint[];
}

export interface RankedTags {
  tags: string[];
  probability: number;
  /** The natural logarithm, which a long sentence cannot round to nothing. */
  logProbability: number;
}

const MOST_REMEMBERED_TOKENS = 200_000;
const LONGEST_REUSED = 128;

/** A trained model of any family, ready to tag. */
export class Tagger {
  /** What `save` writes. */
  readonly contents: ModelContents;
  /** The tags it can give. */
  readonly labels: readonly string[];
  /** Whether its tokens are attributes, not words. */
  readonly takesAttributes: boolean;
  readonly #normalize: (text: string) => string;
  readonly #workingTypes: WorkingTypes;
  readonly #lexicon: Map<string, number[]> | undefined;
  /** [length] → arrays for one sentence. Making new ones would take as long as tagging it. */
  readonly #reused: Omit<Sentences, "types">[] = new Array(LONGEST_REUSED + 1);
  #interner: TypeInterner;
  #decoder: Decoder | undefined;
  #textTagger: TextTagger | undefined;
  #blankMarginals: Record<string, number> | undefined;

  constructor(contents: ModelContents) {
    this.contents = contents;
    this.labels = contents.model.labels;
    this.#normalize = normalizerOf(contents.normalization);
    this.#workingTypes = new WorkingTypes(contents.model.columnCount, this.#normalize);
    this.#lexicon = contents.lexicon && new Map(contents.lexicon);
    this.takesAttributes = "input" in contents.model && contents.model.input === "attributes";
    this.#interner = new TypeInterner(contents.model.columnCount);
  }

  /** The family: "crf", "hmm" and so on. */
  get kind(): string {
    return this.contents.model.kind;
  }

  /** One tag for each token. */
  tag(tokens: readonly Token[], options?: SentenceOptions): string[] {
    const isPlain = !(options?.hints || this.#lexicon || this.takesAttributes) && Array.isArray(tokens);
    if (!isPlain || tokens.length > LONGEST_REUSED)
      return this.tagAll([tokens], options?.hints && { hints: [options.hints] })[0];
    const { length } = tokens;
    this.#reused[length] ??= { tokens: new Int32Array(length), sentenceStarts: Int32Array.of(0, length) };
    const { tokens: ids, sentenceStarts } = this.#reused[length];
    const own = this.#boundedTypes();
    this.#internTokens(tokens, ids, 0);
    const batch = { types: this.#workingTypes.renumber(own, ids, ids), tokens: ids, sentenceStarts };
    const { decoder } = this;
    return this.#tagsOf(decoder.decodeInPlace?.(batch) ?? decoder.decode(batch), 0, length);
  }

  tagAll(
    sentences: readonly (readonly Token[])[],
    options?: { hints?: readonly (readonly Hint[] | undefined)[] },
  ): string[][] {
    const batch = this.intern(sentences);
    const hints = options?.hints;
    const ids = this.decode(
      batch,
      hints && sentences.flatMap((tokens, sentence) => tokens.map((_, token) => hints[sentence]?.[token])),
    );
    const starts = batch.sentenceStarts;
    return sentences.map((tokens, sentence) => this.#tagsOf(ids, starts[sentence], tokens.length));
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
  tagText(text: string, options: { confidence: true }): (TaggedToken & { confidence: number })[][];
  tagText(text: string, options?: { confidence?: boolean }): TaggedToken[][];
  tagText(text: string, options?: { confidence?: boolean }): TaggedToken[][] {
    this.#textTagger ??= new TextTagger(this);
    const sentences = this.#textTagger.tag(text);
    if (!options?.confidence) return sentences;
    const { labels } = this;
    return sentences.map((tokens) => {
      const rows = this.#decoderWith("marginals").marginals(this.#prepareOne(tokens.map(({ text }) => text)));
      return tokens.map(({ text, tag, start, end }, at) => ({
        text,
        tag,
        start,
        end,
        confidence: rows[at * labels.length + labels.indexOf(tag)],
      }));
    });
  }

  /** For each token, every tag's probability given the whole sentence. */
  marginals(tokens: readonly Token[], options?: SentenceOptions): Record<string, number>[] {
    const rows = this.#decoderWith("marginals").marginals(this.#prepareOne(tokens, options));
    const { labels } = this;
    // Copying an object is several times as fast as building one, and keeps a tag such as __proto__ its own key.
    this.#blankMarginals ??= Object.fromEntries(labels.map((tag) => [tag, Number.NaN]));
    return tokens.map((_, token) => {
      const row = { ...this.#blankMarginals };
      for (let label = 0; label < labels.length; label++)
        row[labels[label]] = rows[token * labels.length + label];
      return row;
    });
  }

  /** The `count` likeliest taggings, or as many as there are, best first. The search is exact. */
  nBest(tokens: readonly Token[], count: number, options?: SentenceOptions): RankedTags[] {
    checkTaggingCount(count);
    const [paths] = this.#decoderWith("bestPaths").bestPaths(this.#prepareOne(tokens, options), count);
    return paths.map(({ labels, logProbability }) => ({
      tags: this.#tagsOf(labels, 0, labels.length),
      probability: Math.exp(logProbability),
      logProbability,
    }));
  }

  /** ln p(tags | tokens). It is -Infinity for tags that the constraints rule out. */
  logProbability(tokens: readonly Token[], tags: readonly string[], options?: SentenceOptions): number {
    const batch = this.#prepareOne(tokens, options);
    if (!Array.isArray(tags) || tags.length !== tokens.length)
      throw new InputError(`expected an array of ${tokens.length} tags, one for each token`);
    const labels = Int32Array.from(labelIdsOf(tags, this.labels, "the tagging"));
    return this.#decoderWith("logProbabilities").logProbabilities(batch, labels)[0];
  }

  #decoderWith(method: keyof Decoder): Required<Decoder> {
    if (this.decoder[method]) return this.decoder as Required<Decoder>;
    throw new UsageError(`this ${this.kind} tagger gives no probabilities; train a crf, hybrid or hmm`);
  }

  #prepareOne(tokens: readonly Token[], options?: SentenceOptions): Batch {
    return this.prepare(this.intern([tokens]), options?.hints);
  }

  /** Tags interned sentences, such as a corpus: [token] → index into `labels`. `hints` is by token too. */
  decode(sentences: Sentences, hints?: readonly Hint[]): Int32Array {
    return this.decoder.decode(this.prepare(sentences, hints));
  }

  /** The family's own decoder, for batches from `prepare`. */
  get decoder(): Decoder {
    this.#decoder ??= openModel(this.contents.model);
    return this.#decoder;
  }

  /** Normalises sentences and applies the hints and the lexicon. */
  prepare(sentences: Sentences, hints?: readonly Hint[]): Batch {
    if (hasAttributes(sentences) !== this.takesAttributes && sentences.tokens.length > 0) {
      throw new InputError(
        this.takesAttributes
          ? "this model takes tokens as attributes, not words; give it attributes, or a file in the crfsuite format"
          : "this model takes words, not attributes; give it words",
      );
    }
    const batch: Batch = this.takesAttributes ? { ...sentences } : this.#workingTypes.translate(sentences);
    if (hints || this.#lexicon) batch.allowed = allowedLabels(batch, this.labels, hints, this.#lexicon);
    return batch;
  }

  /** A word as the model sees it. */
  normalize(word: string): string {
    return this.#normalize(word);
  }

  /** A tagger that gives each word of the lexicon only the tags listed for it. The lexicon is saved with it. */
  withLexicon(lexicon: Lexicon): Tagger {
    if (this.takesAttributes)
      throw new UsageError("a model of attributes has no words to look up; use hints");
    // An entry for an unknown mark must not become one for its stand-in.
    const entries = Symbol.iterator in lexicon ? [...lexicon] : Object.entries(lexicon);
    const words = entries.map(([word]) => word);
    const normalization = knowingMarksOf(this.contents.normalization, words);
    return new Tagger({
      ...this.contents,
      normalization,
      lexicon: packLexicon(entries, this.labels, normalizerOf(normalization)),
    });
  }

  /** A tagger that gives only sequences that are legal in its tags' scheme: BIO, BIOES or BILOU. It saves so. */
  withLegalTransitions(): Tagger {
    if (this.kind !== "crf" && this.kind !== "hybrid")
      throw new UsageError(`legal transitions are for crf and hybrid taggers, not ${this.kind}`);
    const model = { ...this.contents.model, forbidden: illegalTransitions(this.labels) };
    return new Tagger({ ...this.contents, model });
  }

  /** The model file, which `load` opens. */
  save(): Uint8Array {
    return writeModel(this.contents);
  }

  /** Sentences in the form that `decode` and `prepare` take. */
  intern(sentences: readonly (readonly Token[])[]): ItemSentences {
    const sentenceStarts = new Int32Array(sentences.length + 1);
    for (let sentence = 0; sentence < sentences.length; sentence++) {
      if (!Array.isArray(sentences[sentence])) {
        throw new InputError("a sentence is an array of tokens; use tagText for raw text");
      }
      sentenceStarts[sentence + 1] = sentenceStarts[sentence] + sentences[sentence].length;
    }
    const tokens = new Int32Array(sentenceStarts[sentences.length]);
    const types = this.#boundedTypes();
    if (this.takesAttributes) {
      const items: Token[] = [];
      for (const sentence of sentences) for (const token of sentence) items.push(token);
      return { types, tokens, sentenceStarts, items };
    }
    for (let sentence = 0; sentence < sentences.length; sentence++)
      this.#internTokens(sentences[sentence], tokens, sentenceStarts[sentence]);
    return { types, tokens, sentenceStarts };
  }

  /** The interner's table, started afresh if it has grown too large. */
  #boundedTypes(): TypeTable {
    if (typeCount(this.#interner.table) > MOST_REMEMBERED_TOKENS)
      this.#interner = new TypeInterner(this.contents.model.columnCount);
    return this.#interner.table;
  }

  #internTokens(sentence: readonly Token[], target: Int32Array, first: number): void {
    const { columnCount } = this.contents.model;
    const interner = this.#interner;
    for (let index = 0; index < sentence.length; index++) {
      const token = sentence[index];
      if (typeof token === "string" && columnCount === 1) target[first + index] = interner.addWord(token);
      else if (isRow(token, columnCount)) target[first + index] = interner.addRow(token);
      else {
        const expected = columnCount === 1 ? "a string" : `an array of ${columnCount} strings`;
        throw new InputError(`this model takes each token as ${expected}, not ${JSON.stringify(token)}`);
      }
    }
  }
}

function isRow(token: unknown, columnCount: number): token is string[] {
  return (
    Array.isArray(token) && token.length >= columnCount && token.every((field) => typeof field === "string")
  );
}
