/** What every file format provides. A format is a file in formats/ and a line in formats/index.ts. */

import type { Tokenizer } from "../text/tokenizer.ts";
import type { ScanMode } from "./scanner.ts";

export const FORMAT_NAMES = [
  "text",
  "tokens",
  "inline",
  "columns",
  "conllu",
  "ssf",
  "csv",
  "jsonl",
  "crfsuite",
] as const;

export type FormatName = (typeof FORMAT_NAMES)[number];

/** How to read a file. Whatever is left out is settled from its content. */
export interface FormatOptions {
  format?: FormatName;
  /** The column of tags: its number, from 1, or its name in a header or in CoNLL-U. */
  column?: number | string;
  /** The column that a model was trained on. It holds the tags if the file has it, unless `column` names another. */
  target?: string;
  /** For `inline`: what stands between a word and its tag. */
  separator?: string;
  /** For `inline`: which separator starts the tag where a token has several. */
  split?: "first" | "last";
  /** Reads `columns` as CRF++ does: runs of spaces and tabs, the tag last, no headers, markers or comments. */
  plainColumns?: boolean;
  /** Keeps a first column that only numbers the tokens, because a template counts on it. */
  keepNumbers?: boolean;
  /** How many input columns a model reads, which shows whether such numbers are among them. */
  columnCount?: number;
}

export interface SyntaxOptions extends FormatOptions {
  /** Set when the input is to be tagged, and so need have no tags: what the model reads and gives. */
  model?: { columnCount: number; labels: readonly string[] };
  /** Whether the input's tags are hints, which most tokens may lack. */
  hints?: boolean;
  /** Makes the tokenizer for raw text, in place of the default one. */
  tokenizer?(): Tokenizer;
}

/** The opening of a file, from which its layout is settled. */
export interface Sample {
  /** Whole lines, without byte-order marks at their starts. */
  lines: string[];
  /** All the text that can be had, for a question that the opening cannot settle. */
  whole?(): string;
}

export interface Row {
  /** The word, then any other input columns. Fields beyond the syntax's `columnCount` are ignored. */
  fields: string[];
  tag: string | undefined;
  /** In raw text, what stands between it and the next token. */
  gap?: string;
}

/** A token in a record, which is a line or a word. A new tag replaces the characters from `cutStart` to `cutEnd`. */
export interface RecordRow extends Row {
  cutStart: number;
  cutEnd: number;
  /** Whether it starts a sentence even with no break before it, as a row numbered 1 does. */
  opensSentence?: boolean;
}

interface CommonSyntax {
  /** Input columns for each token. */
  columnCount: number;
  /** The name of the tags' column, if it has one. */
  target?: string;
  /** Where the words and tags were found, for a notice. */
  description?: string;
  /** The id of the sentence that a line starts or belongs to, in formats other than CoNLL-U that have one. */
  idOf?(line: string): string | undefined;
  /** The lines of a title and header, which hold no tokens. */
  preambleLines?: number;
  /** The header line as tagged output has it. */
  taggedHeader?(header: string): string;
  /**
   * The last place between two sentences, or 0 if none is known yet. `bytes` starts a sentence and may stop
   * anywhere. Only places from `from` on need be looked at.
   */
  lastBoundary(bytes: Uint8Array, from: number): number;
}

/** A layout whose records, which are its lines or words, can be read in isolation, so that each distinct one is read only once. */
export interface ScannedSyntax extends CommonSyntax {
  mode: ScanMode;
  /** What is written before a new tag. */
  joiner: string;
  /** How its bytes stand for text, if not as UTF-8. */
  decode?(bytes: Uint8Array): string;
  /** A fault is thrown as an InputError without a place. */
  readRecord(text: string): RecordRow | "skip" | "break";
}

export interface RowSink {
  add(row: Row, line: number): void;
  endSentence(): void;
}

/** [sentence] → further keys for its line of JSON. */
export type SentenceScores = readonly object[];

/** A layout that a parser reads as a whole. */
export interface ParsedSyntax extends CommonSyntax {
  /** Reads whole sentences, and gives a function that writes the same text with [token] → tag in it. */
  readRows(text: string, sink: RowSink): (tags: string[], scores?: SentenceScores) => string;
}

/** Raw text, whose tokens are not marked. */
export interface TextSyntax extends CommonSyntax {
  /** What stands between a word and its tag in output. */
  joiner: string;
  tokenizer: Tokenizer;
}

/** The layout of one file. */
export type Syntax = ScannedSyntax | ParsedSyntax | TextSyntax;

export interface Format {
  open(sample: Sample, options: SyntaxOptions): Syntax;
  /** Whether it holds tags, input columns besides the word, and spaces within a word. */
  holds: { tags: boolean; columns: boolean; spaces: boolean };
  /** Whether it writes each sentence's number. */
  isNumbered?: boolean;
  writeHeader?(columnCount: number): string;
  /** One sentence, with its final line end. Sentences are numbered from 1. */
  writeSentence(rows: Row[], number: number, options: FormatOptions): string;
}
