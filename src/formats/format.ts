/** What every file format provides. A format is a file or a folder in formats/ and a line in formats/index.ts. */

import type { Corpus, Sentences } from "../corpus/corpus.ts";
import type { Spacing } from "../corpus/spacing.ts";
import type { SpanKeys } from "../corpus/spans.ts";
import type { LanguagePack } from "../morphology/pack.ts";
import type { MultiwordPart, Tokenizer } from "../text/tokenizer.ts";
import type { Batch } from "../words/batch.ts";
import type { SentenceOutput } from "./sentence-output.ts";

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
  "trees",
  "chunked",
  "angles",
  "vertical",
  "xml",
] as const;

export type FormatName = (typeof FORMAT_NAMES)[number];

/** How to read a file. Whatever is left out is settled from its content. */
export interface FormatOptions {
  format?: FormatName;
  /** The column of tags: its number, from 1, or its name in a header or in CoNLL-U. Or several names with commas between, or "all". */
  column?: number | string;
  /** The column that a model was trained on. It holds the tags if the file has it, unless `column` names another. */
  target?: string;
  /** The field of CSV, TSV or JSON Lines that holds running text: its name, or a table's column from 1. */
  textColumn?: number | string;
  /** For `xml`: the only elements whose text is read, and those whose text is not. */
  elements?: readonly string[];
  skipElements?: readonly string[];
  /** For `inline`: what stands between a word and its tag. */
  separator?: string;
  /** For `inline`: which separator starts the tag where a token has several. */
  split?: "first" | "last";
  /** Reads `columns` as CRF++ does: runs of spaces and tabs, the tag last, no headers, markers or comments. */
  plainColumns?: boolean;
  /** For text with labelled spans: the pack whose conventions cut it into tokens. */
  language?: Pick<LanguagePack, "tokenizer">;
  /** Keeps a first column that only numbers the tokens, because a template counts on it. */
  keepNumbers?: boolean;
  /** How many input columns a model reads, which shows whether such numbers are among them. */
  columnCount?: number;
}

export interface WriterOptions extends FormatOptions {
  /** A model's targets. In writing, each tag is then their values joined by tabs. */
  targets?: readonly string[];
  /** The targets whose tags, such as 5, JSON is to hold as numbers. */
  integerTargets?: string[];
  /** Gives the entities and phrases that each JSON record is to have. */
  spanKeys?: SpanKeys;
  /** In CoNLL-U, gives a sentence without heads a flat tree, for tools that demand one. */
  placeholderHeads?: boolean;
}

export interface SyntaxOptions extends WriterOptions {
  /** Set when the input is to be tagged, and so need have no tags: what the model reads and gives. */
  model?: { columnCount: number; labels: readonly string[] };
  /** The names of columns that are read as further targets, and so are no input. */
  laterTargets?: readonly string[];
  /** All the targets of a model that has several. With hints, the input is read once for each. */
  modelTargets?: string[];
  /** Whether the input's tags are hints, which most tokens may lack. */
  hints?: boolean;
  /** Whether the input is to be trained on, and whether JSON is to have probabilities. */
  needsTags?: boolean;
  hasScores?: boolean;
  /** Whether a document's sentences are to be written apart from it, and so need to say where they came from. */
  readsSources?: boolean;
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
  part?: MultiwordPart;
  /** Whether it starts a sentence even with no break before it, as a row numbered 1 does. */
  opensSentence?: boolean;
}

/** A token in a record, which is a line or a word. A new tag replaces the characters from `cutStart` to `cutEnd`. */
export interface RecordRow extends Row {
  cutStart: number;
  cutEnd: number;
}

interface CommonSyntax {
  /** Input columns for each token. */
  columnCount: number;
  /** The name of the tags' column, if it has one. */
  target?: string;
  /** Whether the tags are JSON's numbers. */
  integerTags?: boolean;
  /** Where the words and tags were found, for a notice. */
  description?: string;
  /** The id of the sentence that a line starts or belongs to, in formats other than CoNLL-U that have one. */
  idOf?(line: string): string | undefined;
  /** What the bytes of a block, once it is read, say of running text. */
  readSpacing?(bytes: Uint8Array, block: Sentences): Spacing;
  /** What stands between the fields of CSV. */
  delimiter?: string;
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
  mode: {
    /** With "word", each line end is an empty record. */
    unit: "line" | "word";
    /** A line's first tab ends an identifier, which is one record, tab included. */
    identifiers?: boolean;
    /** `<...>` is one record, even if it holds spaces. */
    markup?: boolean;
    /** Each word is a token as it stands, and a line is a sentence. */
    isBare?: boolean;
  };
  /** What is written before a new tag. */
  joiner: string;
  /** A tag as it is written, if not as it is. */
  spell?(tag: string): string;
  /** How its bytes stand for text, if not as UTF-8. */
  decode?(bytes: Uint8Array): string;
  /** A fault is thrown as an InputError without a place. */
  readRecord(text: string): RecordRow | "skip" | "break";
}

/** The same text with [token] → index into `names` written in, and in JSON with [sentence] → further keys. */
type Rewriter<Output> = (tags: Int32Array, names: readonly string[], scores?: readonly object[]) => Output;

export type ParsedRow = Row & { line: number };

/** Annotation that a corpus cannot hold as it stands. */
export interface Fault {
  line: number;
  reason: string;
  /** What was done about it. */
  outcome: string;
  /** What follows the count of such faults, in a notice. */
  kind: string;
}

/** A layout that a parser reads as a whole. */
export interface ParsedSyntax extends CommonSyntax {
  /** Reads whole sentences. The first row of each has `opensSentence`. */
  readRows(text: string): { rows: ParsedRow[]; write: Rewriter<string>; faults?: Fault[] };
}

/** Raw text, whose tokens are not marked. */
export interface TextSyntax extends CommonSyntax {
  /** What stands between a word and its tag in output. */
  joiner: string;
  tokenizer: Tokenizer;
}

/** What any thread needs to know of the document around a block, to read it. It is plain data. */
export interface Outline {
  /** The block's bytes and line ends. */
  length: number;
  lineCount?: number;
}

/** Hears of something that the user should know, at an offset in the bytes at hand. */
export type Remark = (reason: string, offset: number) => void;

/**
 * Makes a function that goes through one document. That outlines a block of about `wanted` bytes at the start of
 * `bytes`, or gives nothing if it needs more of them. Its next `bytes` start after the block.
 */
export type Outliner<Own = Outline> = (
  remark: Remark,
  readsTags?: boolean,
) => (bytes: Uint8Array, isEnded: boolean, wanted: number) => Own | undefined;

/** Where a sentence came from: its record's other fields, or the ids of the elements around it. */
export type Source = Record<string, string>;

/** What is written with a sentence, where its format has a place for it. */
export type SentenceKeys = { source?: Source };

export interface DocumentBlock extends Omit<WordBlock, "lineCount"> {
  wordOf(token: number): string;
  tagOf?(token: number): string | undefined;
}

/** Running text within other data, whose blocks cannot be read in isolation. See reading/document.ts. */
export interface DocumentSyntax<Own extends Outline = Outline> extends Omit<CommonSyntax, "lastBoundary"> {
  outliner: Outliner<Own>;
  readOutlined(bytes: Uint8Array, outline: Own): DocumentBlock;
}

/** A layout that can be cut by a look at the lines around a place. */
export type LineSyntax = ScannedSyntax | ParsedSyntax | TextSyntax;

/** The layout of one file. */
export type Syntax = LineSyntax | DocumentSyntax;

/** Some whole sentences of a file. They last until the reader's store is next given a block. */
interface BlockText {
  lineCount: number;
  /** The line of a token, from 1 within the block. It is slow, and meant for messages. */
  lineOf(token: number): number;
  /** For raw text: what stands between a token and the next, as it was written. */
  gapAfter?(token: number): string;
  /** For raw text: the multiword token that it is a word of. */
  partOf?(token: number): MultiwordPart | undefined;
  sourceOf?(token: number): Source | undefined;
  rewrite: Rewriter<Uint8Array>;
  faults?: Fault[];
}

/** Those sentences as strings in a reader's table, or else as words in its store's batch. */
export type Block = BlockText & Corpus;
export type WordBlock = BlockText & { batch: Batch };
export type SpacedCorpus = Corpus & Partial<Pick<Block, "gapAfter" | "partOf" | "lineOf">>;

/** Writes the tokens from `first` to `end` as a sentence, with its final line end. */
export type SentenceWriter = (first: number, end: number, keys?: SentenceKeys) => void;
export type TokenWriter = (token: number) => void;

export interface Format {
  open(sample: Sample, options: SyntaxOptions): Syntax;
  /** Whether it holds tags, input columns besides the word, spaces within a word, and several targets. */
  holds: { tags: boolean; columns: boolean; spaces: boolean; targets?: boolean };
  writeHeader?(columnCount: number, targets?: readonly string[]): string;
  writeFooter?(): string;
  /** The start tag of the `<text>` that holds an input's sentences. Inputs are numbered from 1. */
  startText?(number: number, file?: string): string;
  writer(output: SentenceOutput, options: WriterOptions): SentenceWriter;
}
