import { type Sentences, typeCount } from "../corpus/corpus.ts";
import { TypeInterner } from "../corpus/interner.ts";
import { InputError } from "../errors.ts";
import { writeModelFile } from "../model/file.ts";
import { normalize } from "../text/normalize.ts";
import { allowedLabels, type Hint, type Lexicon, packLexicon } from "./constraints.ts";
import type { ModelContents } from "./contents.ts";
import { openModel } from "./decoders.ts";
import type { Batch, Decoder } from "./model.ts";
import { type TaggedToken, TextTagger } from "./text-tagger.ts";
import { WorkingTypes } from "./working-types.ts";

/** A word or, for a model trained on several columns, a word and its other columns. */
export type Token = string | readonly string[];

const MOST_REMEMBERED_TOKENS = 200_000;

/** A trained model of any family, ready to tag. */
export class Tagger {
  /** What `save` writes. */
  readonly contents: ModelContents;
  /** The tags it can give. */
  readonly labels: readonly string[];
  readonly #workingTypes: WorkingTypes;
  readonly #lexicon: Map<string, number[]> | undefined;
  #interner: TypeInterner;
  #decoder: Decoder | undefined;
  #textTagger: TextTagger | undefined;

  constructor(contents: ModelContents) {
    this.contents = contents;
    this.labels = contents.model.labels;
    this.#workingTypes = new WorkingTypes(contents.model.columnCount, (text) => this.normalize(text));
    this.#lexicon = contents.lexicon && new Map(contents.lexicon);
    this.#interner = new TypeInterner(contents.model.columnCount);
  }

  /** The family: "crf", "hmm" and so on. */
  get kind(): string {
    return this.contents.model.kind;
  }

  /** One tag for each token. A hint fixes or restricts the tag of the token in its place. */
  tag(tokens: readonly Token[], options?: { hints?: readonly Hint[] }): string[] {
    return this.tagAll([tokens], options?.hints && { hints: [options.hints] })[0];
  }

  tagAll(
    sentences: readonly (readonly Token[])[],
    options?: { hints?: readonly (readonly Hint[] | undefined)[] },
  ): string[][] {
    const batch = this.#intern(sentences);
    const hints = options?.hints;
    const ids = this.decode(
      batch,
      hints && sentences.flatMap((tokens, sentence) => tokens.map((_, token) => hints[sentence]?.[token])),
    );
    const { labels } = this;
    let next = 0;
    return sentences.map((tokens) => {
      const tags = new Array<string>(tokens.length);
      for (let token = 0; token < tags.length; token++) tags[token] = labels[ids[next++]];
      return tags;
    });
  }

  /** Splits raw text into sentences and tokens, and tags them. Offsets are into `text`. */
  tagText(text: string): TaggedToken[][] {
    this.#textTagger ??= new TextTagger(this);
    return this.#textTagger.tag(text);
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
    const batch: Batch = this.#workingTypes.translate(sentences);
    if (hints || this.#lexicon) batch.allowed = allowedLabels(batch, this.labels, hints, this.#lexicon);
    return batch;
  }

  /** A word as the model sees it. */
  normalize(word: string): string {
    return this.contents.normalization === "none" ? word : normalize(word);
  }

  /** A tagger that gives each word of the lexicon only the tags listed for it. The lexicon is saved with it. */
  withLexicon(lexicon: Lexicon): Tagger {
    return new Tagger({
      ...this.contents,
      lexicon: packLexicon(lexicon, this.labels, (word) => this.normalize(word)),
    });
  }

  /** The model file, which `load` opens. */
  save(): Uint8Array {
    return writeModelFile(this.contents);
  }

  #intern(sentences: readonly (readonly Token[])[]): Sentences {
    const { columnCount } = this.contents.model;
    if (typeCount(this.#interner.table) > MOST_REMEMBERED_TOKENS)
      this.#interner = new TypeInterner(columnCount);
    const interner = this.#interner;
    const sentenceStarts = new Int32Array(sentences.length + 1);
    for (let sentence = 0; sentence < sentences.length; sentence++) {
      if (!Array.isArray(sentences[sentence])) {
        throw new InputError("a sentence is an array of tokens; use tagText for raw text");
      }
      sentenceStarts[sentence + 1] = sentenceStarts[sentence] + sentences[sentence].length;
    }
    const tokens = new Int32Array(sentenceStarts[sentences.length]);
    let next = 0;
    for (const sentence of sentences) {
      for (const token of sentence) {
        if (typeof token === "string" && columnCount === 1) tokens[next++] = interner.addWord(token);
        else if (isRow(token, columnCount)) tokens[next++] = interner.addRow(token);
        else {
          const expected = columnCount === 1 ? "a string" : `an array of ${columnCount} strings`;
          throw new InputError(`this model takes each token as ${expected}, not ${JSON.stringify(token)}`);
        }
      }
    }
    return { types: interner.table, tokens, sentenceStarts };
  }
}

function isRow(token: unknown, columnCount: number): token is string[] {
  return (
    Array.isArray(token) && token.length >= columnCount && token.every((field) => typeof field === "string")
  );
}
