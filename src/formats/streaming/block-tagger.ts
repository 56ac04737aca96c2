import { hasAttributes } from "../../corpus/attributes.ts";
import { type TypeTable, typeCount } from "../../corpus/corpus.ts";
import { TypeTracker } from "../../corpus/interner.ts";
import { allowedLabels } from "../../taggers/constraints.ts";
import type { Batch } from "../../taggers/model.ts";
import type { Tagger } from "../../taggers/tagger.ts";
import { tokenizerFor } from "../../taggers/text-tagger.ts";
import type { Tokenizer } from "../../text/tokenizer.ts";
import { type Block, BlockReader } from "../block-reader.ts";
import { SentenceWriter } from "../write.ts";
import { hintsOf } from "./hints.ts";
import { type Layout, openLayout } from "./layout.ts";
import type { TaggingOptions } from "./options.ts";
import { wantsScores, writeScores } from "./scores.ts";

export interface TaggedBlock {
  bytes: Uint8Array;
  lineCount: number;
  tokenCount: number;
}

/** A decoder meets new types this many at a time, so that the strings it makes of them die young and cheaply. */
const TYPES_AT_ONCE = 2048;

/** One thread's share of a stream: whole sentences in, their tagged form out. */
export class BlockTagger {
  readonly #tagger: Tagger;
  readonly #options: TaggingOptions;
  readonly #reader: BlockReader;
  readonly #writer: SentenceWriter;
  readonly #lexicon: Map<string, number[]> | undefined;
  readonly #tracker = new TypeTracker();
  #normalized: TypeTable = { columns: [] };
  #tokenizer: Tokenizer | undefined;

  constructor(tagger: Tagger, options: TaggingOptions) {
    this.#tagger = tagger;
    this.#options = options;
    this.#writer = new SentenceWriter({ ...options, target: tagger.contents.target });
    this.#lexicon = tagger.contents.lexicon && new Map(tagger.contents.lexicon);
    this.#reader = new BlockReader(tagger.contents.model.columnCount, { isBounded: true });
  }

  open(lines: string[]): Layout {
    const { contents } = this.#tagger;
    const tokenizer = (): Tokenizer => {
      this.#tokenizer ??= tokenizerFor(contents);
      return this.#tokenizer;
    };
    return openLayout(lines, contents, this.#options, tokenizer);
  }

  /** The result's bytes last until the next call. */
  tag(bytes: Uint8Array, { syntax, to }: Layout): TaggedBlock {
    const block = this.#reader.read(bytes, syntax);
    const counts = { lineCount: block.lineCount, tokenCount: block.tokens.length };
    const tagger = this.#tagger;
    const batch = this.#prepare(block);
    if (wantsScores(this.#options))
      return { ...counts, bytes: writeScores(tagger, block, batch, { ...this.#options, to }) };
    const labels = counts.tokenCount > 0 ? tagger.decoder.decode(batch) : new Int32Array(0);
    if (!to) return { ...counts, bytes: block.rewrite(labels, tagger.labels) };
    return {
      ...counts,
      bytes: this.#writer.write({ ...block, labels, labelNames: tagger.contents.model.labels }, to),
    };
  }

  /**
   * `Tagger.prepare` for a table that is the decoder's only one, and is bounded already. That spares a pass
   * over the tokens, and a second table whose size would decide the decoder's memory.
   */
  #prepare(block: Block): Batch {
    const tagger = this.#tagger;
    const hints = this.#options.hints ? hintsOf(block, tagger.labels) : undefined;
    if ("input" in tagger.contents.model || hasAttributes(block)) return tagger.prepare(block, hints);
    const first = this.#tracker.advance(block.types);
    if (first === 0) this.#normalized = { columns: block.types.columns.map(() => []) };
    const types = this.#normalized;
    for (let start = first, count = typeCount(block.types); start < count; start += TYPES_AT_ONCE) {
      const end = Math.min(count, start + TYPES_AT_ONCE);
      for (const [column, texts] of block.types.columns.entries()) {
        for (let type = start; type < end; type++) types.columns[column].push(tagger.normalize(texts[type]));
      }
      if (end < count)
        tagger.decoder.decode({ types, tokens: Int32Array.of(start), sentenceStarts: Int32Array.of(0, 1) });
    }
    const batch: Batch = {
      types,
      tokens: block.tokens,
      sentenceStarts: block.sentenceStarts,
    };
    if (hints || this.#lexicon) batch.allowed = allowedLabels(batch, tagger.labels, hints, this.#lexicon);
    return batch;
  }
}
