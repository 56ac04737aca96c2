import type { Region } from "../runtime/arena.ts";
import type { AttributeSink } from "./attribute-keys.ts";
import type { WordStore } from "./store.ts";

/** The labels each token may take: `labels[starts[token]]` up to `starts[token + 1]`. An empty list means any. */
export interface Allowed {
  starts: Int32Array;
  labels: Int32Array;
}

/** The labels that a token is restricted to, or nothing if it may take any. */
export function allowedAt(allowed: Allowed | undefined, token: number): Int32Array | undefined {
  if (!allowed || allowed.starts[token] === allowed.starts[token + 1]) return undefined;
  return allowed.labels.subarray(allowed.starts[token], allowed.starts[token + 1]);
}

export function isAllowed(allowed: Allowed | undefined, token: number, label: number): boolean {
  return allowedAt(allowed, token)?.includes(label) !== false;
}

/**
 * The sentences that a store's decoders are about to tag. Every entry point fills the store's one batch, through
 * JavaScript or a kernel, and is done with it before it returns.
 */
export class Batch {
  /** [token] → word. */
  readonly words: Region<Int32Array>;
  /** [sentence + 1] → first token, from 0. A sentence may be empty. */
  readonly starts: Region<Int32Array>;
  tokenCount = 0;
  sentenceCount = 0;
  allowed: Allowed | undefined;
  /** For a model of attributes, in place of `words`: adds to `target` those of the tokens from `first` to `end`. */
  attributes: ((target: AttributeSink, first: number, end: number) => void) | undefined;
  /** How many of the caller's sentences came before these, for messages. */
  sentencesBefore = 0;

  constructor({ arena }: WordStore) {
    this.words = arena.region(Int32Array, 1);
    this.starts = arena.region(Int32Array, 1);
  }

  /** Takes what is now in the regions as so many sentences, with no restrictions. */
  close(sentenceCount: number): this {
    this.sentenceCount = sentenceCount;
    this.tokenCount = this.starts.view[sentenceCount];
    this.allowed = this.attributes = undefined;
    this.sentencesBefore = 0;
    return this;
  }

  /** A copy of the labels that a decoder gave. */
  copyOf(labels: Region<Int32Array>): Int32Array {
    return labels.view.slice(0, this.tokenCount);
  }

  /** Copies of `words` and `starts`, which stay valid when the memory grows. */
  get tokens(): Int32Array {
    return this.copyOf(this.words);
  }

  get sentenceStarts(): Int32Array {
    return this.starts.view.slice(0, this.sentenceCount + 1);
  }
}
