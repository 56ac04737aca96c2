import { sentenceCount, UNLABELLED } from "../../corpus/corpus.ts";
import { spanKeysFor } from "../../corpus/spans.ts";
import { findLabel } from "../../corpus/targets.ts";
import { UsageError } from "../../errors.ts";
import type { Hint } from "../../taggers/constraints.ts";
import { type Engine, takesAttributes } from "../../taggers/engine.ts";
import { tokenizerOf } from "../../taggers/text-tagger.ts";
import { BlockReader } from "../block-reader.ts";
import type { Block, FormatName, Syntax, SyntaxOptions } from "../format.ts";
import { formatNamed, openSyntax } from "../index.ts";
import { unknownTagError } from "../lexicon.ts";
import { encodeText } from "../lines.ts";
import { writeSentences } from "../write.ts";
import type { TaggingOptions } from "./options.ts";
import { scoreColumns, scoreKeys, wantsScores } from "./scores.ts";

/** How one input is read and written. Any thread can make it again from the same opening `lines`. */
export interface Layout {
  lines: string[];
  format: FormatName;
  syntax: Syntax;
  /** The format to write anew, or nothing if tags are written into the input as it stands. */
  to?: FormatName;
}

export interface TaggedBlock {
  bytes: Uint8Array;
  lineCount: number;
  tokenCount: number;
}

/** One thread's share of a stream: whole sentences in, their tagged form out. */
export class BlockTagger {
  readonly options: TaggingOptions & SyntaxOptions;
  readonly #engine: Engine;
  readonly #reader: BlockReader;
  #sentencesWritten = 0;
  /** An array for each block would leave the collector tens of megabytes behind. */
  #labels = new Int32Array(0);

  constructor(engine: Engine, options: TaggingOptions) {
    const { model, target, training } = engine.contents;
    const { phrases, to = phrases === undefined ? undefined : "jsonl" } = options;
    if (phrases !== undefined && to !== "jsonl")
      throw new UsageError(`${to} has no place for phrases; give --to jsonl`);
    const hasSpans = to === "jsonl" && !takesAttributes(engine.contents);
    this.options = {
      ...options,
      to,
      model,
      target,
      tokenizer: () => tokenizerOf(engine),
      integerTags: training?.integerTags === true,
      spanKeys: hasSpans ? spanKeysFor(model.labels, phrases) : undefined,
    };
    this.#engine = engine;
    this.#reader = new BlockReader(engine.words, model.columnCount, { isBounded: true });
  }

  open(lines: string[]): Layout {
    const { options } = this;
    const { format, syntax } = openSyntax({ lines }, options);
    const kept = formatNamed(format).holds.tags ? format : "inline";
    // Of the input's own layouts, only JSON Lines has a place for scores.
    const isKept = (options.to ?? kept) === kept && (!wantsScores(options) || format === "jsonl");
    return { lines, format, syntax, to: isKept ? undefined : (options.to ?? "columns") };
  }

  /** Numbers the sentences from 1 again. */
  startOutput(): void {
    this.#sentencesWritten = 0;
  }

  /** The result's bytes last until the next call. */
  tag(bytes: Uint8Array, { format, syntax, to }: Layout): TaggedBlock {
    const engine = this.#engine;
    const isOfAttributes = format === "crfsuite" || takesAttributes(engine.contents);
    if (to || this.options.hints || isOfAttributes || "readRows" in syntax) {
      const block = this.#reader.read(bytes, syntax);
      return {
        lineCount: block.lineCount,
        tokenCount: block.tokens.length,
        bytes: this.#tagTable(block, to),
      };
    }
    const { batch, lineCount, rewrite } = this.#reader.readWords(bytes, syntax);
    if (this.#labels.length < batch.tokenCount) this.#labels = new Int32Array(2 * batch.tokenCount);
    const labels = this.#labels.subarray(0, batch.tokenCount);
    labels.set(engine.decoder.decode(engine.restrict(batch)).view.subarray(0, labels.length));
    return { lineCount, tokenCount: labels.length, bytes: rewrite(labels, engine.contents.model.labels) };
  }

  /** The slower way, for whatever needs the words or the input's tags as strings. */
  #tagTable(block: Block, to: FormatName | undefined): Uint8Array {
    const { options } = this;
    const engine = this.#engine;
    const labelNames = engine.contents.model.labels;
    const batch = engine.prepare(block, options.hints ? hintsOf(block, labelNames) : undefined);
    const isScored = wantsScores(options);
    if (isScored && to === "columns") return encodeText(scoreColumns(engine, batch, block, options));
    const [labels, scores] = isScored
      ? scoreKeys(engine, batch, options)
      : [batch.copyOf(engine.decoder.decode(batch))];
    if (!to) return block.rewrite(labels, labelNames, scores);
    const before = formatNamed(to).isNumbered ? this.#sentencesWritten : undefined;
    this.#sentencesWritten += sentenceCount(block);
    return encodeText(writeSentences({ ...block, labels, labelNames }, to, { ...options, before, scores }));
  }
}

/** [token] → what its tag in the input says: the tag itself, a choice such as `A|B`, or with `_` or `?` nothing. */
function hintsOf({ labels: given, labelNames, lineOf }: Block, labels: readonly string[]): Hint[] {
  const hints = new Map<number, Hint>([[UNLABELLED, undefined]]);
  const hintOf = (name: string, token: number): Hint => {
    if (findLabel(labels, name) >= 0) return name;
    if (name === "_" || name === "?") return undefined;
    const unknown = name.split("|").find((tag) => findLabel(labels, tag) < 0);
    if (unknown !== undefined) throw unknownTagError(unknown, labels, { line: lineOf(token) });
    return name.split("|");
  };
  return Array.from(given, (label, token) => {
    if (!hints.has(label)) hints.set(label, hintOf(labelNames[label], token));
    return hints.get(label);
  });
}
