import { type Corpus, sentenceCount, UNLABELLED } from "../corpus/corpus.ts";
import { InputError, locate } from "../errors.ts";
import { WordStore } from "../words/store.ts";
import { type Block, BlockReader } from "./block-reader.ts";
import type { FormatName, FormatOptions, Syntax, SyntaxOptions } from "./format.ts";
import { describeSyntax, openSyntax } from "./index.ts";
import { bodyStart, decodeText, encodeText, glance, placed, takeSample } from "./lines.ts";

export interface CorpusOptions extends FormatOptions {
  /** The encoding of bytes, as TextDecoder names it. The default is UTF-8. */
  encoding?: string;
  /** Refuses a token without a tag, which is otherwise kept as unlabelled. */
  strict?: boolean;
  /** Hears how each file is read, unless that is as an earlier one was. */
  onRead?(message: string): void;
  /** Hears of likely faults, such as tokens without tags. Each message names its place. */
  onNotice?(message: string): void;
  /** Says what is wrong with a tag, if anything. That is a notice at its first line, or an error if `strict`. */
  checkTag?(tag: string): string | undefined;
}

/** Blocks of this size stay in the processor's cache, and spare the pages that a copy of a file would touch. */
const BLOCK_BYTES = 2 ** 18;
const MOST_NOTICES = 10;

/** No language has sentences of this many tokens on average. */
const ENDLESS_SENTENCE = 300;

/** Passes on each notice once, with the first file that it is about, so that a folder does not bury the rest. */
export function withoutRepeats(
  listener?: (message: string) => void,
): (message: string, file?: string) => void {
  const said = new Set<string>();
  return (message, file) => {
    if (!said.has(message)) listener?.(locate(message, { file }));
    said.add(message);
  };
}

function concatenate(parts: Int32Array[]): Int32Array {
  const whole = new Int32Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** A corpus or a block, with its spacing if it is raw text. */
export type SpacedCorpus = Corpus & Pick<Block, "gapAfter">;

type ParserOptions = CorpusOptions & SyntaxOptions & { keepsSpacing?: boolean };

/** Reads any number of files, each in its own format, into one corpus. */
export class CorpusParser {
  readonly #options: ParserOptions;
  readonly #describe: ReturnType<typeof withoutRepeats>;
  /** [token] → what follows it in raw text, if the options ask for that. */
  readonly #gaps: string[] = [];
  #target: string | undefined;
  #reader: BlockReader | undefined;
  #last: Block | undefined;
  readonly #files: string[] = [];
  readonly #tokens: Int32Array[] = [];
  readonly #labels: Int32Array[] = [];
  readonly #sentenceStarts: Int32Array[] = [new Int32Array(1)];
  #tokenCount = 0;
  #unlabelled = 0;
  #tagsChecked = 0;

  constructor(options: ParserOptions = {}) {
    this.#describe = withoutRepeats(options.onRead);
    this.#options = options;
  }

  /** Adds a file's contents, and gives its format, or nothing if it is blank. */
  add(contents: string | Uint8Array, file?: string): FormatName | undefined {
    const { encoding } = this.#options;
    if (file !== undefined) this.#files.push(file);
    let linesBefore = 0;
    try {
      if (typeof contents !== "string" && !ArrayBuffer.isView(contents))
        throw new InputError("expected a file's contents, as a string or a Uint8Array");
      const source = typeof contents !== "string" && encoding ? decodeText(contents, encoding) : contents;
      const bytes = typeof source === "string" ? encodeText(source) : source;
      const sample = { ...takeSample(bytes), whole: (): string => glance(bytes) };
      if (sample.lines.join("").trim() === "" && sample.whole().trim() === "") return undefined;
      const { format, syntax } = openSyntax(sample, {
        ...this.#options,
        target: this.#options.target ?? this.#target,
      });
      this.#target ??= syntax.target;
      this.#describe(describeSyntax({ format, syntax }), file);
      const reader = this.#readerFor(syntax);
      linesBefore = syntax.preambleLines ?? 0;
      for (let start = bodyStart(bytes, syntax); start < bytes.length; ) {
        const end = blockEnd(bytes, start, syntax);
        const block = reader.read(bytes.subarray(start, end), syntax);
        this.#reportUnlabelled(block, format, file, linesBefore);
        this.#checkTags(block, file, linesBefore);
        this.#checkSentenceEnds(block, file, linesBefore);
        this.#append(block);
        linesBefore += block.lineCount;
        start = end;
      }
      return format;
    } catch (error) {
      throw placed(error, file, linesBefore);
    }
  }

  #readerFor({ columnCount }: Syntax): BlockReader {
    const expected = this.#last?.types.columns.length ?? columnCount;
    if (columnCount !== expected) {
      throw new InputError(
        `its tokens have ${columnCount} input columns, but those before it have ${expected}; give every file the same columns`,
      );
    }
    if (!this.#reader || !this.#last) this.#reader = new BlockReader(new WordStore(), columnCount);
    return this.#reader;
  }

  #reportUnlabelled(block: Block, format: FormatName, file: string | undefined, linesBefore: number): void {
    const { strict, onNotice } = this.#options;
    const { labels } = block;
    if (!strict && (!onNotice || format === "text" || format === "tokens")) return;
    for (let token = labels.indexOf(UNLABELLED); token >= 0; token = labels.indexOf(UNLABELLED, token + 1)) {
      if (++this.#unlabelled > MOST_NOTICES) continue;
      const fault = `${JSON.stringify(block.types.columns[0][block.tokens[token]])} has no tag`;
      const line = block.lineOf(token);
      if (strict) throw new InputError(`${fault}; give it one, or leave out --strict`, { line });
      const place = { file, line: line + linesBefore };
      const doubt = place.line === 1 && token === 0 ? "; if it is a title or header, remove the line" : "";
      onNotice?.(new InputError(`${fault}, and is kept as unlabelled${doubt}`, place).message);
    }
  }

  #checkTags({ labels, labelNames, lineOf }: Block, file: string | undefined, linesBefore: number): void {
    const { checkTag, strict, onNotice } = this.#options;
    for (; checkTag && this.#tagsChecked < labelNames.length; this.#tagsChecked++) {
      const fault = checkTag(labelNames[this.#tagsChecked]);
      if (fault === undefined) continue;
      const line = lineOf(labels.indexOf(this.#tagsChecked));
      if (strict) throw new InputError(fault, { line });
      onNotice?.(new InputError(fault, { file, line: line + linesBefore }).message);
    }
  }

  /** A word list has no sentences either, but its words do not recur. */
  #checkSentenceEnds(block: Block, file: string | undefined, linesBefore: number): void {
    const { tokens, labelNames } = block;
    const isEndless = tokens.length > ENDLESS_SENTENCE * sentenceCount(block) && labelNames.length > 0;
    if (!isEndless || new Set(tokens).size > 0.75 * tokens.length) return;
    const fault = `sentence ends seem to be missing, as ${tokens.length} tokens from here on have ${sentenceCount(block) - 1} among them; put a blank line after each sentence`;
    this.#options.onNotice?.(locate(fault, { file, line: block.lineOf(0) + linesBefore }));
  }

  #append(block: Block): void {
    const offset = this.#tokenCount;
    this.#tokens.push(block.tokens);
    this.#labels.push(block.labels);
    for (let token = 0; this.#options.keepsSpacing && token < block.tokens.length; token++)
      this.#gaps.push(block.gapAfter?.(token) ?? " ");
    this.#sentenceStarts.push(block.sentenceStarts.subarray(1).map((start) => start + offset));
    this.#tokenCount += block.tokens.length;
    this.#last = block;
  }

  finish(): SpacedCorpus {
    if (!this.#last || this.#tokenCount === 0) {
      throw new InputError("the corpus is empty; give a file with at least one sentence", {
        file: this.#files.length === 1 ? this.#files[0] : undefined,
      });
    }
    if (this.#unlabelled > MOST_NOTICES)
      this.#options.onNotice?.(`${this.#unlabelled} tokens in all have no tag`);
    return {
      types: this.#last.types,
      tokens: concatenate(this.#tokens),
      sentenceStarts: concatenate(this.#sentenceStarts),
      labels: concatenate(this.#labels),
      labelNames: this.#last.labelNames,
      target: this.#target,
      ...(this.#options.keepsSpacing && { gapAfter: (token) => this.#gaps[token] }),
    };
  }
}

/** The end of the block that begins at `start`: a place between sentences, about `wanted` bytes on. */
export function blockEnd(bytes: Uint8Array, start: number, syntax: Syntax, wanted = BLOCK_BYTES): number {
  for (let size = wanted; start + size < bytes.length; size *= 4) {
    const boundary = syntax.lastBoundary(bytes.subarray(start, start + size), 0);
    if (boundary > 0) return start + boundary;
  }
  return bytes.length;
}

/** Reads a corpus in any format, which is recognised from the content unless `format` names it. */
export function parseCorpus(
  contents: string | Uint8Array,
  options: CorpusOptions & { /** The name to use in messages. */ file?: string } = {},
): Corpus {
  const parser = new CorpusParser(options);
  parser.add(contents, options.file);
  return parser.finish();
}
