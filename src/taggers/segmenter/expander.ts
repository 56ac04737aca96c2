/** Replaces each multiword token in a batch by its words. */
import type { SplitModel } from "../../morphology/multiwords/model.ts";
import { Splitter } from "../../morphology/multiwords/splitter.ts";
import type { Region } from "../../runtime/arena.ts";
import type { MultiwordPart } from "../../text/tokenizer.ts";
import type { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import { writtenTextOf } from "./entries.ts";

/** About what a part takes outside the store. */
const PART_BYTES = 200;

interface Part extends MultiwordPart {
  word: number;
  isToken: boolean;
  /** Its share of the token, in bytes. */
  start: number;
  end: number;
}

export class Expander {
  readonly #words: WordStore;
  readonly #splitter: Splitter;
  readonly #places: Region<Int32Array>;
  readonly #partsOf: (word: number) => Part[] | undefined;
  readonly #encoder = new TextEncoder();
  /** [token] → what it is in the last batch, if that is a word of a multiword token. */
  #parts: (Part | undefined)[] = [];

  /** `places` is [token] → its start and end. */
  constructor(words: WordStore, model: SplitModel, places: Region<Int32Array>) {
    this.#words = words;
    this.#splitter = new Splitter(model);
    this.#places = places;
    this.#partsOf = words.memo((word) => this.#split(word));
  }

  partOf(token: number): MultiwordPart | undefined {
    return this.#parts[token];
  }

  #split(word: number): Part[] | undefined {
    const text = writtenTextOf(this.#words, word);
    const split = this.#splitter.split(text);
    if (!split) return undefined;
    const { words, areTokens: isToken } = split;
    const ids = this.#words.idsOf(words);
    const ends = split.ends.map((end) => this.#encoder.encode(text.slice(0, end)).length);
    this.#words.charge(PART_BYTES * words.length);
    return ends.map((end, index) => ({
      text,
      words,
      index,
      word: ids[index],
      isToken,
      start: ends[index - 1] ?? 0,
      end,
    }));
  }

  expand(batch: Batch): void {
    const { tokens, sentenceCount } = batch;
    const multiwords: [token: number, parts: Part[]][] = [];
    let added = 0;
    for (let token = 0; token < tokens.length; token++) {
      const parts = this.#partsOf(tokens[token]);
      if (!parts) continue;
      multiwords.push([token, parts]);
      added += parts.length - 1;
    }
    this.#parts = new Array(added > 0 ? tokens.length + added : 0);
    batch.words.reserve(tokens.length + added);
    const places = this.#places.reserve(2 * (tokens.length + added)).view;
    const [words, starts] = [batch.words.view, batch.starts.view];
    // From the back, so that nothing is written over before it has moved.
    let [end, sentence] = [tokens.length, sentenceCount];
    for (const [token, parts] of multiwords.reverse()) {
      for (; starts[sentence] > token; sentence--) starts[sentence] += added;
      words.copyWithin(token + 1 + added, token + 1, end);
      places.copyWithin(2 * (token + 1 + added), 2 * (token + 1), 2 * end);
      added -= parts.length - 1;
      const start = places[2 * token];
      for (const part of parts) {
        const at = token + added + part.index;
        words[at] = part.word;
        places[2 * at] = start + part.start;
        places[2 * at + 1] = start + part.end;
        if (!part.isToken) this.#parts[at] = part;
      }
      end = token;
    }
    batch.close(sentenceCount);
  }
}
