import { isUtf8 } from "#platform";
import { CorpusBuilder } from "../../corpus/builder.ts";
import { typeCount, UNLABELLED } from "../../corpus/corpus.ts";
import { PairTable } from "../../corpus/pair-table.ts";
import { InputError } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import type {
  Block,
  DocumentBlock,
  DocumentSyntax,
  Outline,
  ParsedSyntax,
  Row,
  Syntax,
  TextSyntax,
  WordBlock,
} from "../format.ts";
import { countLineEnds, decodeText, encodeText, encodingError, glance, lineAt } from "../lines.ts";
import { formOf, textAddress } from "./document.ts";
import { type Numbering, Scanner } from "./scanner.ts";

type ProseBlock = WordBlock & DocumentBlock;
type BlockTokens = Omit<Block, "types" | "labelNames">;

/** The words of prose that have a type already, so that only one string is made for each. */
interface KnownWords {
  /** Numbers the words' ids. */
  words: PairTable;
  /** [that number] → type. */
  types: number[];
  generation: number;
}

/** About what a type's strings and its place in the table take, besides their characters. */
const TYPE_BYTES = 200;

/** Reads blocks of files. Lines in its errors count from the start of the block. */
export class BlockReader {
  readonly #words: WordStore;
  /** Holds only the types and labels. */
  #table: CorpusBuilder;
  /** For a reader whose table is emptied with the store: the store's generation. */
  #generation: number | undefined;
  #known: KnownWords | undefined;

  /** A bounded reader's table counts towards the store's limit, so that endless input fits in memory. */
  constructor(words: WordStore, columnCount: number, { isBounded = false } = {}) {
    this.#words = words;
    this.#table = new CorpusBuilder(columnCount);
    this.#generation = isBounded ? words.generation : undefined;
  }

  /** Reads a block into the table, which all blocks share unless the reader is bounded. */
  read(bytes: Uint8Array, syntax: Syntax, outline?: Outline): Block {
    this.#words.trim();
    const isBounded = this.#generation !== undefined;
    if (isBounded && this.#generation !== this.#words.generation) {
      this.#generation = this.#words.generation;
      this.#known = undefined;
      this.#table = new CorpusBuilder(this.#table.types.table.columns.length);
    }
    const types = this.#table.types.table;
    const known = typeCount(types);
    const block = "readRows" in syntax ? this.#parse(bytes, syntax) : this.#scan(bytes, syntax, outline);
    for (const column of isBounded ? types.columns : [])
      for (const text of column.slice(known)) this.#words.charge(TYPE_BYTES + 2 * text.length);
    checkLengths(block.sentenceStarts, block.lineOf);
    return { ...block, types, labelNames: this.#table.labelNames.strings };
  }

  /** Reads a block straight into the store's batch, without its tags. */
  readWords(bytes: Uint8Array, syntax: Syntax, outline?: Outline): WordBlock {
    const words = this.#words;
    const width = this.#table.types.table.columns.length;
    const asWords: Numbering = (rows) => {
      const texts: string[] = [];
      for (const { fields } of rows)
        for (let column = 0; column < width; column++) texts.push(fields[column]);
      return { tokens: words.idsOf(texts, width) };
    };
    words.trim();
    let block: WordBlock;
    if ("readRows" in syntax) {
      const { rows, sentenceStarts, ...parsed } = parseRows(bytes, syntax);
      const batch = words.shared(Batch);
      batch.words.load(asWords(rows).tokens);
      batch.starts.load(sentenceStarts);
      block = { ...parsed, batch: batch.close(sentenceStarts.length - 1) };
    } else if ("mode" in syntax)
      block = words.shared(Scanner).read(bytes, syntax, syntax.mode.isBare ? undefined : asWords);
    else block = readProse(bytes, syntax, outline);
    checkLengths(block.batch.sentenceStarts, block.lineOf);
    return block;
  }

  #number(rows: Row[]): { tokens: Int32Array; labels: Int32Array } {
    const table = this.#table;
    const [tokens, labels] = [new Int32Array(rows.length), new Int32Array(rows.length)];
    for (let token = 0; token < rows.length; token++) {
      tokens[token] = table.types.addRow(rows[token].fields);
      labels[token] = table.labelOf(rows[token].tag);
    }
    return { tokens, labels };
  }

  #scan(bytes: Uint8Array, syntax: Exclude<Syntax, ParsedSyntax>, outline?: Outline): BlockTokens {
    if ("mode" in syntax) {
      const scanner = this.#words.shared(Scanner);
      const { batch, ...block } = scanner.read(bytes, syntax, (rows) => this.#number(rows));
      const { tokens, sentenceStarts } = batch;
      return { ...block, tokens, sentenceStarts, labels: batch.copyOf(scanner.labels) };
    }
    const { batch, wordOf, tagOf, ...block } = readProse(bytes, syntax, outline);
    const { words, types } = this.#knownWords(batch);
    const { tokens } = batch;
    const labels = new Int32Array(tokens.length).fill(UNLABELLED);
    for (let token = 0; token < tokens.length; token++) {
      const known = words.add(tokens[token], 0);
      if (known === types.length) types.push(this.#table.types.addWord(wordOf(token)));
      tokens[token] = types[known];
      if (tagOf) labels[token] = this.#table.labelOf(tagOf(token));
    }
    return { ...block, tokens, sentenceStarts: batch.sentenceStarts, labels };
  }

  /** They are kept for as long as both the words' ids and the types hold. Another store may be cleared at any time. */
  #knownWords(batch: Batch): KnownWords {
    const fresh = { words: new PairTable(), types: [], generation: this.#words.generation };
    if (batch !== this.#words.shared(Batch)) return fresh;
    if (this.#known?.generation !== fresh.generation) this.#known = fresh;
    return this.#known;
  }

  #parse(bytes: Uint8Array, syntax: ParsedSyntax): BlockTokens {
    const { rows, ...block } = parseRows(bytes, syntax);
    return { ...block, ...this.#number(rows) };
  }
}

function parseRows(
  bytes: Uint8Array,
  syntax: ParsedSyntax,
): Omit<BlockTokens, "tokens" | "labels"> & { rows: Row[] } {
  const text = decodeText(bytes);
  const { rows, write, faults } = syntax.readRows(text);
  const starts: number[] = [];
  for (let token = 0; token < rows.length; token++) if (rows[token].opensSentence) starts.push(token);
  return {
    rows,
    sentenceStarts: new Int32Array([...starts, rows.length]),
    faults,
    lineCount: countLineEnds(text),
    lineOf: (token) => rows[token]?.line,
    gapAfter: (token) => rows[token].gap ?? " ",
    rewrite: (tags, names, scores) => encodeText(write(tags, names, scores)),
  };
}

/** Raw text, or a block of a document. Without an outline, the bytes are the whole document. */
function readProse(bytes: Uint8Array, syntax: TextSyntax | DocumentSyntax, outline?: Outline): ProseBlock {
  if ("tokenizer" in syntax) return readText(bytes, syntax);
  const whole = bytes.length > 0 ? bytes : encodeText("\n");
  const own = outline ?? (syntax.outliner(() => {})(whole, true, Number.POSITIVE_INFINITY) as Outline);
  return { ...syntax.readOutlined(whole, own), lineCount: own.lineCount ?? 0 };
}

export function readText(bytes: Uint8Array, { tokenizer, joiner }: TextSyntax): ProseBlock {
  if (!isUtf8(bytes)) throw encodingError(bytes);
  const batch = tokenizer.scan(bytes);
  const { tokenCount } = batch;
  const base = textAddress(tokenizer);
  return {
    batch,
    lineCount: tokenizer.lineCount,
    wordOf: (token) => formOf(tokenizer, token, () => bytes.subarray(...tokenizer.placeOf(token))),
    lineOf: (token) => lineAt(bytes, tokenizer.placeOf(token)[0]),
    gapAfter(token) {
      if (token + 1 === tokenCount) return " ";
      const places = tokenizer.places.view;
      const start = (places[2 * token + 1] - base) | 0;
      const end = (places[2 * token + 2] - base) | 0;
      // Most gaps are too short to be worth a call to the decoder.
      if (end - start < 2) return start === end ? "" : String.fromCharCode(bytes[start]);
      return glance(bytes.subarray(start, end));
    },
    partOf: (token) => tokenizer.multiwordOf(token),
    rewrite: (tags, names) =>
      tokenizer.words.shared(Scanner).writeLines(...tokenizer.spellForms(), tags, names, joiner),
  };
}

function checkLengths(starts: Int32Array, lineOf: (token: number) => number): void {
  const long = starts.findIndex((start, sentence) => starts[sentence + 1] - start > LIMITS.sentenceTokens);
  if (long < 0) return;
  throw new InputError(
    `the sentence that starts here has more than ${LIMITS.sentenceTokens} tokens; mark where sentences end, or check --format`,
    { line: lineOf(starts[long]) },
  );
}
