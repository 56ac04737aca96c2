/** Reads a corpus with the tags of one column. */

import { sentenceCount, UNLABELLED } from "../../corpus/corpus.ts";
import type { Spacing } from "../../corpus/spacing.ts";
import { InputError, locate } from "../../errors.ts";
import { WordStore } from "../../words/store.ts";
import { joinSpacings } from "../conllu-spacing.ts";
import type {
  Block,
  FormatName,
  FormatOptions,
  Outline,
  Sample,
  SpacedCorpus,
  Syntax,
  SyntaxOptions,
} from "../format.ts";
import { describeSyntax, formatNamed, openColumn, openSyntax } from "../index.ts";
import { bodyStart, decodeText, encodeText, glance, placed, splitBlocks, takeSample } from "../lines.ts";
import { type Notify, withoutRepeats } from "../notices.ts";
import { BlockReader } from "./block-reader.ts";
import { OutlinedDocument } from "./document.ts";

export interface CorpusOptions extends FormatOptions {
  /** The encoding of bytes, as TextDecoder names it. The default is UTF-8. */
  encoding?: string;
  /** Refuses a token without a tag, which is otherwise kept as unlabelled, and a span that tags cannot show. */
  strict?: boolean;
  /** Leaves out every input column but the word, so that a model trained on it can tag raw text. */
  wordsOnly?: boolean;
  /** A model's targets, of which those that the file has are read, unless `column` names others. */
  targets?: readonly string[];
  /** Refuses XML in which no tags can be found. */
  needsTags?: boolean;
  /** Hears how each file is read, unless that is as an earlier one was. */
  onRead?(message: string): void;
  /** Hears of likely faults, such as tokens without tags. Each message names its place. */
  onNotice?(message: string): void;
  /** Says what is wrong with a tag, if anything. That is a notice at its first line, or an error if `strict`. */
  checkTag?(tag: string): string | undefined;
}

const MOST_NOTICES = 10;

/** No language has sentences of this many tokens on average. */
const ENDLESS_SENTENCE = 300;

function concatenate(parts: Int32Array[]): Int32Array {
  const whole = new Int32Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export type ParserOptions = CorpusOptions &
  SyntaxOptions & {
    keepsSpacing?: boolean;
    /** Set for a target after the first, of which only the labels are wanted. */
    isFurther?: boolean;
  };

function bytesOf(contents: string | Uint8Array, encoding: string | undefined): Uint8Array {
  if (typeof contents !== "string" && !ArrayBuffer.isView(contents))
    throw new InputError("expected a file's contents, as a string or a Uint8Array");
  const source = typeof contents !== "string" && encoding ? decodeText(contents, encoding) : contents;
  return typeof source === "string" ? encodeText(source) : source;
}

function sampleOf(bytes: Uint8Array): Required<Sample> {
  return { ...takeSample(bytes), whole: (): string => glance(bytes) };
}

/** Reads any number of files, each in its own format, into one corpus. */
export class ColumnParser {
  readonly #options: ParserOptions;
  readonly #describe: Notify;
  /** [token] → what follows it in raw text, if the options ask for that. */
  readonly #gaps: string[] = [];
  /** [file][block] → its spacing and its first token, if its format has any. */
  readonly #spacings: [Spacing, number][][] = [];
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
  /** Whether the file at hand has been said to lack sentence ends. */
  #lacksEnds = false;
  #integerTags: boolean | undefined;
  /** How many faults there have been of each kind. */
  readonly #faults = new Map<string, number>();

  constructor(options: ParserOptions = {}) {
    this.#describe = withoutRepeats(options.onRead);
    this.#options = options;
  }

  /** The name of the tags' column, once a file is read. */
  get target(): string | undefined {
    return this.#target;
  }

  get tokenCount(): number {
    return this.#tokenCount;
  }

  /** Whether a file has the column that this is to read. */
  hasColumn(contents: string | Uint8Array): boolean {
    const { encoding, column } = this.#options;
    return openColumn(sampleOf(bytesOf(contents, encoding)), String(column), this.#options) !== undefined;
  }

  /** Adds a file's contents, and gives its format, or nothing if it is blank. */
  add(contents: string | Uint8Array, file?: string): FormatName | undefined {
    if (file !== undefined) this.#files.push(file);
    let linesBefore = 0;
    this.#lacksEnds = false;
    try {
      const bytes = bytesOf(contents, this.#options.encoding);
      const sample = sampleOf(bytes);
      if (sample.lines.join("").trim() === "" && sample.whole().trim() === "") return undefined;
      const target = this.#options.target ?? this.#target;
      const { format, syntax } = openSyntax(sample, { ...this.#options, target });
      this.#target ??= syntax.target;
      this.#checkTarget(syntax.target);
      this.#integerTags ||= syntax.integerTags;
      this.#describe(describeSyntax({ format, syntax }), { file });
      const columnCount = this.#options.wordsOnly ? 1 : syntax.columnCount;
      const expected = this.#last?.types.columns.length ?? columnCount;
      if (columnCount !== expected) {
        throw new InputError(
          `its tokens have ${columnCount} input columns, but those before it have ${expected}; give every file the same columns`,
        );
      }
      if (!this.#reader || !this.#last) this.#reader = new BlockReader(new WordStore(), expected);
      linesBefore = syntax.preambleLines ?? 0;
      const readSpacing = this.#options.isFurther ? undefined : syntax.readSpacing;
      if (readSpacing) this.#spacings.push([]);
      const body = bytes.subarray(bodyStart(bytes, syntax));
      for (const { bytes: part, outline } of this.#blocksOf(body, syntax, file)) {
        const block = this.#reader.read(part, syntax, outline);
        this.#check(block, format, file, linesBefore);
        if (readSpacing) this.#spacings.at(-1)?.push([readSpacing(part, block), this.#tokenCount]);
        this.#append(block);
        linesBefore += block.lineCount;
      }
      return format;
    } catch (error) {
      throw placed(error, file, linesBefore);
    }
  }

  /** Where a file lacks the first of several targets, another's values must not be taken for it. */
  #checkTarget(found: string | undefined): void {
    const { laterTargets = [], isFurther } = this.#options;
    const names = [found, this.#target];
    if (isFurther || found === this.#target || !laterTargets.some((name) => names.includes(name))) return;
    throw new InputError(
      `its first column of tags is ${found ?? "unnamed"}, but before it that was ${this.#target}; name the columns that every file has with --column`,
    );
  }

  *#blocksOf(
    body: Uint8Array,
    syntax: Syntax,
    file?: string,
  ): Generator<{ bytes: Uint8Array; outline?: Outline }> {
    if (!("outliner" in syntax)) {
      for (const bytes of splitBlocks(body, syntax)) yield { bytes };
      return;
    }
    const document = new OutlinedDocument(syntax.outliner, syntax.preambleLines);
    yield* document.blocks(body, true);
    for (const { reason, line } of document.notices) this.#options.onNotice?.(locate(reason, { file, line }));
  }

  #check(block: Block, format: FormatName, file: string | undefined, linesBefore: number): void {
    const { checkTag, strict, onNotice } = this.#options;
    const { types, tokens, labels, labelNames, lineOf } = block;
    const notify = (fault: string, token: number): void =>
      onNotice?.(locate(fault, { file, line: lineOf(token) + linesBefore }));
    for (const { line, reason, outcome, kind } of block.faults ?? []) {
      // With nobody to tell, the annotation would change unnoticed.
      const remedy = strict ? "leave out --strict" : "pass onNotice to read on";
      if (strict || !onNotice) throw new InputError(`${reason}; mend it, or ${remedy}`, { line });
      const count = (this.#faults.get(kind) ?? 0) + 1;
      this.#faults.set(kind, count);
      if (count <= MOST_NOTICES)
        onNotice?.(locate(`${reason}, ${outcome}`, { file, line: line + linesBefore }));
    }
    const needsTags = strict || (onNotice && formatNamed(format).holds.tags);
    for (let token = 0; needsTags && token < tokens.length; token++) {
      if (labels[token] !== UNLABELLED || ++this.#unlabelled > MOST_NOTICES) continue;
      const fault = `${JSON.stringify(types.columns[0][tokens[token]])} has no tag`;
      if (strict)
        throw new InputError(`${fault}; give it one, or leave out --strict`, { line: lineOf(token) });
      const mayBeTitle = token === 0 && lineOf(0) + linesBefore === 1;
      const doubt = mayBeTitle ? "; if it is a title or header, remove the line" : "";
      notify(`${fault}, and is kept as unlabelled${doubt}`, token);
    }
    for (; checkTag && this.#tagsChecked < labelNames.length; this.#tagsChecked++) {
      const fault = checkTag(labelNames[this.#tagsChecked]);
      if (fault && strict) throw new InputError(fault, { line: lineOf(labels.indexOf(this.#tagsChecked)) });
      if (fault) notify(fault, labels.indexOf(this.#tagsChecked));
    }
    this.#lacksEnds ||= this.#checkSentenceEnds(block, notify);
  }

  /** Says so, and gives true, if the block seems to lack them. */
  #checkSentenceEnds(block: Block, notify: (fault: string, token: number) => void): boolean {
    const { tokens, labelNames } = block;
    const isEndless = tokens.length > ENDLESS_SENTENCE * sentenceCount(block) && labelNames.length > 0;
    // A word list has no sentences either, but its words do not recur.
    if (!isEndless || new Set(tokens).size > 0.75 * tokens.length) return false;
    const evidence = `${tokens.length} tokens from here on have ${sentenceCount(block) - 1} among them`;
    notify(`sentence ends seem to be missing, as ${evidence}; put a blank line after each sentence`, 0);
    return true;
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
    for (const [kind, count] of this.#faults) this.#options.onNotice?.(`${kind}: ${count} in all`);
    return {
      types: this.#last.types,
      tokens: concatenate(this.#tokens),
      sentenceStarts: concatenate(this.#sentenceStarts),
      labels: concatenate(this.#labels),
      labelNames: this.#last.labelNames,
      target: this.#target,
      ...(this.#spacings.length > 0 && { spacing: joinSpacings(this.#spacings, this.#tokenCount) }),
      ...(this.#integerTags && this.#target && { integerTargets: [this.#target] }),
      ...(this.#options.keepsSpacing && { gapAfter: (token) => this.#gaps[token] }),
    };
  }
}
