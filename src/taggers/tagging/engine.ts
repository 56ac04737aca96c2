/** A model at work: its word store and its decoder, and the ways to fill their batch. */

import { hasAttributes } from "../../corpus/attributes.ts";
import { type Sentences, typeCount } from "../../corpus/corpus.ts";
import { InputError } from "../../errors.ts";
import { normalizerOf } from "../../text/normalize.ts";
import { Batch } from "../../words/batch.ts";
import { WordStore } from "../../words/store.ts";
import type { ModelContents } from "../contents.ts";
import { openModel } from "../families.ts";
import { codeOf } from "../lazy-code.ts";
import type { Decoder } from "../model.ts";
import { allowedLabels, type Hint } from "./constraints.ts";

/** Long input is taken in batches of about this many tokens, between which the store can be trimmed. */
const BATCH_TOKENS = 8192;

/** Calls back with each run of sentences that makes a batch. */
export function inBatches(
  sentenceCount: number,
  lengthOf: (sentence: number) => number,
  visit: (first: number, end: number) => void,
): void {
  for (let first = 0, end = 0; first < sentenceCount; first = end) {
    for (let tokens = 0; end < sentenceCount && tokens < BATCH_TOKENS; end++) tokens += lengthOf(end);
    visit(first, end);
  }
}

export function checkSentence<Token>(tokens: readonly Token[]): readonly Token[] {
  if (Array.isArray(tokens)) return tokens;
  throw new InputError("a sentence is an array of tokens; use tagText for raw text");
}

export function takesAttributes({ model }: Pick<ModelContents, "model">): boolean {
  return "input" in model && model.input === "attributes";
}

export function checkInputKind(contents: ModelContents, isOfAttributes: boolean): void {
  if (isOfAttributes === takesAttributes(contents)) return;
  throw new InputError(
    isOfAttributes
      ? "this model takes words, not attributes; give it words"
      : "this model takes tokens as attributes, not words; give it attributes, or a file in the crfsuite format",
  );
}

export class Engine {
  readonly contents: ModelContents;
  readonly words: WordStore;
  readonly decoder: Decoder;
  readonly #batch: Batch;
  readonly #listedLabels: ((word: number) => number[] | undefined) | undefined;
  /** For the table last met, [type] → word, or 0 if it is not in the store yet. */
  #known?: { types: WeakRef<object>; generation: number; ids: Int32Array };

  constructor(contents: ModelContents) {
    const words = new WordStore(normalizerOf(contents.normalization));
    const lexicon = contents.lexicon && new Map(contents.lexicon);
    this.contents = contents;
    this.words = words;
    this.decoder = openModel(contents.model, words);
    this.#batch = words.shared(Batch);
    this.#listedLabels = lexicon && words.memo((word) => lexicon.get(words.textOf(word)));
  }

  /** Applies the hints, which are by token, and the lexicon. */
  restrict(batch: Batch, hints?: readonly Hint[]): Batch {
    const listed = this.#listedLabels;
    if (!hints && !listed) return batch;
    const { tokens } = batch;
    batch.allowed = allowedLabels(tokens.length, this.contents.model.labels, hints, (token) =>
      listed?.(tokens[token]),
    );
    return batch;
  }

  /** The batch of a caller's sentences from `first` to `end`, whose tokens are checked here. */
  loadTokens(
    sentences: readonly (readonly unknown[])[],
    first: number,
    end: number,
    hints?: readonly Hint[],
  ): Batch {
    const { words } = this;
    const batch = this.#batch;
    const { columnCount } = this.contents.model;
    const isOfAttributes = takesAttributes(this.contents);
    const starts = batch.starts.reserve(end - first + 1).view;
    const fields: unknown[] = [];
    for (let sentence = first; sentence < end; sentence++) {
      const tokens = sentences[sentence];
      starts[sentence - first + 1] = starts[sentence - first] + tokens.length;
      for (let index = 0; index < tokens.length; index++) {
        const token = tokens[index];
        if (isOfAttributes || (typeof token === "string" && columnCount === 1)) fields.push(token);
        else for (const field of columnsOf(token, columnCount)) fields.push(field);
      }
    }
    batch.close(end - first).sentencesBefore = first;
    if (isOfAttributes) {
      const items = { items: fields, sentenceStarts: batch.sentenceStarts };
      batch.attributes = (target, from, to) =>
        codeOf("attributes").readAttributes(target, items, from, to, first);
    } else {
      words.trim();
      words.intern(fields as string[], batch.words.reserve(batch.tokenCount).pointer, columnCount);
    }
    return this.restrict(batch, hints);
  }

  /** The batch of a corpus's sentences from `first` to `end`. The hints start with the batch's first token. */
  prepare(
    corpus: Sentences,
    hints?: readonly Hint[],
    first = 0,
    end = corpus.sentenceStarts.length - 1,
  ): Batch {
    const batch = this.#batch;
    const isOfAttributes = takesAttributes(this.contents);
    if (corpus.tokens.length > 0) checkInputKind(this.contents, hasAttributes(corpus));
    const offset = corpus.sentenceStarts[first];
    batch.starts.load(corpus.sentenceStarts.slice(first, end + 1).map((start) => start - offset));
    batch.close(end - first).sentencesBefore = first;
    if (isOfAttributes)
      batch.attributes = (target, from, to) =>
        codeOf("attributes").readAttributes(target, corpus, offset + from, offset + to);
    else batch.words.load(this.#wordsOf(corpus, corpus.tokens.slice(offset, offset + batch.tokenCount)));
    return this.restrict(batch, hints);
  }

  /** Replaces each of a table's types by its word. */
  #wordsOf({ types }: Sentences, tokens: Int32Array): Int32Array {
    const { words } = this;
    const { columnCount } = this.contents.model;
    if (types.columns.length < columnCount)
      throw new InputError(
        `the model reads ${columnCount} columns for each token, but the input has ${types.columns.length}`,
      );
    words.trim();
    let known = this.#known;
    if (
      known?.types.deref() !== types ||
      known.generation !== words.generation ||
      known.ids.length < typeCount(types)
    )
      known = {
        types: new WeakRef(types),
        generation: words.generation,
        ids: new Int32Array(2 * typeCount(types)),
      };
    this.#known = known;
    const { ids } = known;
    const fresh: number[] = [];
    for (let token = 0; token < tokens.length; token++) {
      if (ids[tokens[token]] === 0) ids[tokens[token]] = fresh.push(tokens[token]);
    }
    const found = words.internRows(types.columns.slice(0, columnCount), fresh);
    for (let index = 0; index < fresh.length; index++) ids[fresh[index]] = found[index];
    for (let token = 0; token < tokens.length; token++) tokens[token] = ids[tokens[token]];
    return tokens;
  }

  /** [token] → label, for a corpus of any size. */
  decode(corpus: Sentences, hints?: readonly Hint[]): Int32Array {
    const starts = corpus.sentenceStarts;
    const labels = new Int32Array(corpus.tokens.length);
    inBatches(
      starts.length - 1,
      (sentence) => starts[sentence + 1] - starts[sentence],
      (first, end) => {
        const batch = this.prepare(corpus, hints?.slice(starts[first], starts[end]), first, end);
        labels.set(this.decoder.decode(batch).view.subarray(0, batch.tokenCount), starts[first]);
      },
    );
    return labels;
  }
}

const engines = new WeakMap<ModelContents, Engine>();

/** A tagger's engine, which is opened when it is first needed. */
export function engineOf({ contents }: { contents: ModelContents }): Engine {
  let engine = engines.get(contents);
  if (!engine) {
    engine = new Engine(contents);
    engines.set(contents, engine);
  }
  return engine;
}

function columnsOf(token: unknown, columnCount: number): string[] {
  if (
    Array.isArray(token) &&
    token.length >= columnCount &&
    token.every((field) => typeof field === "string")
  )
    return token.length === columnCount ? token : token.slice(0, columnCount);
  const expected = columnCount === 1 ? "a string" : `an array of ${columnCount} strings`;
  throw new InputError(`this model takes each token as ${expected}, not ${JSON.stringify(token)}`);
}
