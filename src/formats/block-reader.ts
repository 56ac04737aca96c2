import { isUtf8 } from "#platform";
import { CorpusBuilder } from "../corpus/builder.ts";
import { typeCount, UNLABELLED } from "../corpus/corpus.ts";
import { InputError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { Batch } from "../words/batch.ts";
import type { WordStore } from "../words/store.ts";
import { formOf } from "./document.ts";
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
} from "./format.ts";
import { countLineEnds, decodeText, encodeText, encodingError, glance, lineAt } from "./lines.ts";
import { type Numbering, Scanner } from "./scanner.ts";

type ProseBlock = WordBlock & DocumentBlock;
type BlockTokens = Omit<Block, "types" | "labelNames">;

/** About what a type's strings and its place in the table take, besides their characters. */
const TYPE_BYTES = 200;

/** Reads blocks of files. Lines in its errors count from the start of the block. */
export class BlockReader {
  readonly #words: WordStore;
  /** Holds only the types and labels. */
  #table: CorpusBuilder;
  /** For a reader whose table is emptied with the store: the store's generation. */
  #generation: number | undefined;
  #known: { generation: number; table: CorpusBuilder; types: Map<number, number> } | undefined;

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
  readWords(bytes: Uint8Array, syntax: Exclude<Syntax, ParsedSyntax>, outline?: Outline): WordBlock {
    const words = this.#words;
    const width = this.#table.types.table.columns.length;
    const asWords: Numbering = (rows) => {
      const texts: string[] = [];
      for (const { fields } of rows)
        for (let column = 0; column < width; column++) texts.push(fields[column]);
      return { tokens: words.idsOf(texts, width) };
    };
    words.trim();
    const block =
      "mode" in syntax
        ? words.shared(Scanner).read(bytes, syntax, syntax.mode.isBare ? undefined : asWords)
        : readProse(bytes, syntax, outline);
    checkLengths(block.batch.sentenceStarts, block.lineOf);
    return block;
  }

  #number(rows: Row[]): { tokens: Int32Array; labels: Int32Array } {
    return {
      tokens: new Int32Array(rows.map(({ fields }) => this.#table.types.addRow(fields))),
      labels: new Int32Array(rows.map(({ tag }) => this.#table.labelOf(tag))),
    };
  }

  #scan(bytes: Uint8Array, syntax: Exclude<Syntax, ParsedSyntax>, outline?: Outline): BlockTokens {
    if ("mode" in syntax) {
      const scanner = this.#words.shared(Scanner);
      const { batch, ...block } = scanner.read(bytes, syntax, (rows) => this.#number(rows));
      const { tokens, sentenceStarts } = batch;
      return { ...block, tokens, sentenceStarts, labels: batch.copyOf(scanner.labels) };
    }
    const { batch, wordOf, tagOf, ...block } = readProse(bytes, syntax, outline);
    const types = this.#typesOf(batch);
    const { tokens } = batch;
    const labels = new Int32Array(tokens.length).fill(UNLABELLED);
    for (let token = 0; token < tokens.length; token++) {
      let type = types.get(tokens[token]);
      if (type === undefined) {
        type = this.#table.types.addWord(wordOf(token));
        types.set(tokens[token], type);
      }
      tokens[token] = type;
      if (tagOf) labels[token] = this.#table.labelOf(tagOf(token));
    }
    return { ...block, tokens, sentenceStarts: batch.sentenceStarts, labels };
  }

  /** [word] → type, so that one string is made for each word. It is kept while the words' ids hold. */
  #typesOf(batch: Batch): Map<number, number> {
    const { generation } = this.#words;
    // Another store may be cleared at any time.
    if (batch !== this.#words.shared(Batch)) return new Map();
    if (this.#known?.generation !== generation || this.#known.table !== this.#table)
      this.#known = { generation, table: this.#table, types: new Map() };
    return this.#known.types;
  }

  #parse(bytes: Uint8Array, syntax: ParsedSyntax): BlockTokens {
    const text = decodeText(bytes);
    const { rows, write, faults } = syntax.readRows(text);
    const starts: number[] = [];
    for (let token = 0; token < rows.length; token++) if (rows[token].opensSentence) starts.push(token);
    return {
      ...this.#number(rows),
      sentenceStarts: new Int32Array([...starts, rows.length]),
      faults,
      lineCount: countLineEnds(text),
      lineOf: (token) => rows[token]?.line,
      gapAfter: (token) => rows[token].gap ?? " ",
      rewrite: (tags, names, scores) => encodeText(write(tags, names, scores)),
    };
  }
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
  return {
    batch,
    lineCount: tokenizer.lineCount,
    wordOf: (token) => formOf(tokenizer, token, () => bytes.subarray(...tokenizer.placeOf(token))),
    lineOf: (token) => lineAt(bytes, tokenizer.placeOf(token)[0]),
    gapAfter(token) {
      if (token + 1 === tokenCount) return " ";
      const [start, end] = [tokenizer.placeOf(token)[1], tokenizer.placeOf(token + 1)[0]];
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
