import { hasAttributes } from "../../corpus/attributes.ts";
import { sentenceCount, type TypeTable, typeCount } from "../../corpus/corpus.ts";
import { TypeTracker } from "../../corpus/interner.ts";
import { allowedLabels, type Hint } from "../../taggers/constraints.ts";
import type { Batch } from "../../taggers/model.ts";
import type { Tagger } from "../../taggers/tagger.ts";
import { tokenizerFor } from "../../taggers/text-tagger.ts";
import type { Tokenizer } from "../../text/tokenizer.ts";
import { type Block, BlockReader } from "../block-reader.ts";
import type { FormatName, Syntax } from "../format.ts";
import { formatNamed, openSyntax } from "../index.ts";
import { unknownTagError } from "../lexicon.ts";
import { encodeText } from "../lines.ts";
import { rowsOf, writeSentence } from "../write.ts";
import type { TaggingOptions } from "./options.ts";
import { wantsScores, writeScores } from "./scores.ts";

/** One input's layout. Any thread can make it again from the same opening `lines`. */
export interface Layout {
  lines: string[];
  format: FormatName;
  syntax: Syntax;
  /** The format to write anew, or nothing if tags are written into the input as it stands. */
  to: FormatName | undefined;
}

export interface TaggedBlock {
  bytes: Uint8Array;
  lineCount: number;
  tokenCount: number;
}

/** A decoder meets new types this many at a time, so that the strings it makes of them die young and cheaply. */
const TYPES_AT_ONCE = 2048;
/** What stands for no hint, unless the model has such a tag. */
const NO_HINT = ["_", "?"];

/** One thread's share of a stream: whole sentences in, their tagged form out. */
export class BlockTagger {
  readonly #tagger: Tagger;
  readonly #options: TaggingOptions;
  readonly #reader: BlockReader;
  readonly #lexicon: Map<string, number[]> | undefined;
  readonly #tracker = new TypeTracker();
  #normalized: TypeTable = { columns: [] };
  #tokenizer: Tokenizer | undefined;
  #sentencesWritten = 0;

  constructor(tagger: Tagger, options: TaggingOptions) {
    this.#tagger = tagger;
    this.#options = options;
    this.#lexicon = tagger.contents.lexicon && new Map(tagger.contents.lexicon);
    this.#reader = new BlockReader(tagger.contents.model.columnCount, { isBounded: true });
  }

  open(lines: string[]): Layout {
    const { contents } = this.#tagger;
    const tokenizer = (): Tokenizer => {
      this.#tokenizer ??= tokenizerFor(contents);
      return this.#tokenizer;
    };
    const { format, syntax } = openSyntax({ lines }, { ...this.#options, model: contents.model, tokenizer });
    const { to } = this.#options;
    if (wantsScores(this.#options))
      return { lines, format, syntax, to: to ?? (format === "jsonl" ? format : "columns") };
    const keptFormat = formatNamed(format).holds.tags ? format : "inline";
    return { lines, format, syntax, to: to === keptFormat ? undefined : to };
  }

  /** The result's bytes last until the next call. */
  tag(bytes: Uint8Array, { syntax, to }: Layout): TaggedBlock {
    const block = this.#reader.read(bytes, syntax);
    const counts = { lineCount: block.lineCount, tokenCount: block.tokens.length };
    const tagger = this.#tagger;
    const batch = this.#prepare(block);
    if (wantsScores(this.#options))
      return { ...counts, bytes: encodeText(writeScores(tagger, block, batch, { ...this.#options, to })) };
    const labels = counts.tokenCount > 0 ? tagger.decoder.decode(batch) : new Int32Array(0);
    if (!to) return { ...counts, bytes: block.rewrite(labels, tagger.labels) };
    const { columns } = block.types;
    const tagged = {
      ...block,
      types: { columns: formatNamed(to).holds.columns ? columns : columns.slice(0, 1) },
      labels,
      labelNames: tagger.contents.model.labels,
    };
    const sentences = Array.from({ length: sentenceCount(block) }, (_, sentence) => {
      const number = formatNamed(to).isNumbered ? ++this.#sentencesWritten : undefined;
      return writeSentence(rowsOf(tagged, sentence), number, to, this.#options);
    });
    return { ...counts, bytes: encodeText(sentences.join("")) };
  }

  /**
   * `Tagger.prepare` for a table that is the decoder's only one, and is bounded already. That spares a pass
   * over the tokens, and a second table whose size would decide the decoder's memory.
   */
  #prepare(block: Block): Batch {
    const tagger = this.#tagger;
    const hints = this.#options.hints ? this.#hintsOf(block) : undefined;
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

  #hintsOf({ labels: given, labelNames, lineOf }: Block): Hint[] {
    const { labels } = this.#tagger;
    const hints = new Map<number, Hint>([[-1, undefined]]);
    const hintOf = (name: string, token: number): Hint => {
      if (labels.includes(name)) return name;
      if (NO_HINT.includes(name)) return undefined;
      const unknown = name.split("|").find((tag) => !labels.includes(tag));
      if (unknown !== undefined) throw unknownTagError(unknown, labels, { line: lineOf(token) });
      return name.split("|");
    };
    return Array.from(given, (label, token) => {
      if (!hints.has(label)) hints.set(label, hintOf(labelNames[label], token));
      return hints.get(label);
    });
  }
}
