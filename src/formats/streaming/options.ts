import type { FormatName, FormatOptions, WriterOptions } from "../format.ts";

/** How each block is read, tagged and written. It is plain data, which is posted to workers. */
export interface TaggingOptions extends FormatOptions, Pick<WriterOptions, "placeholderHeads"> {
  /** The output's format. The default is the input's own layout. */
  to?: FormatName;
  /** Tag patterns, such as `ADJ* NOUN+`, whose matches each record gains as `phrases`. The output is `jsonl`. */
  phrases?: string | readonly string[];
  /** Set by the stream. XML from several inputs must be written anew to have one root. */
  hasSeveralInputs?: boolean;
  /** Names each sentence's file in the output. */
  withFilename?: boolean;
  /** Takes tags in the input as given; `A|B` leaves a choice. */
  hints?: boolean;
  /** Adds each tag's probability. */
  marginals?: boolean;
  /** Adds each sentence's probability. */
  probability?: boolean;
  /** Writes this many of each sentence's likeliest taggings. */
  nbest?: number;
}

export interface StreamProgress {
  /** Input bytes and tokens whose output has been handed over. */
  bytes: number;
  tokens: number;
}

export interface StreamOptions extends Omit<TaggingOptions, "hasSeveralInputs"> {
  /** The encoding of input bytes, as TextDecoder names it. The default is UTF-8, which output always is. */
  encoding?: string;
  /** The most threads to use, the caller's included. The default is all cores. Small input uses one. */
  threads?: number;
  /** Lends each output chunk only until the next is asked for, which spares a copy. */
  reuseBuffers?: boolean;
  onProgress?(progress: StreamProgress): void;
  /** Hears how an input is read where that was inferred, and whether the model suits it. */
  onNotice?(message: string): void;
  signal?: AbortSignal;
}

/** Text or bytes, cut anywhere. A chunk is copied before the next is asked for. */
export type Chunks = AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;

export interface Input {
  chunks: Chunks;
  /** The name to use in messages. */
  file?: string;
}
