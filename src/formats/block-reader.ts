import { isUtf8 } from "#platform";
import { type Corpus, typeCount, UNLABELLED } from "../corpus/corpus.ts";
import { StringInterner, TypeInterner } from "../corpus/interner.ts";
import { InputError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { Region } from "../runtime/arena.ts";
import type { Batch } from "../words/batch.ts";
import type { WordStore } from "../words/store.ts";
import type {
  ParsedSyntax,
  RecordRow,
  Row,
  ScannedSyntax,
  SentenceScores,
  Syntax,
  TextSyntax,
} from "./format.ts";
import { countLineEnds, decodeText, encodeText, encodingError, glance, lineAt } from "./lines.ts";
import { BREAK, Scanner, SKIP } from "./scanner.ts";

/** Some whole sentences of a file. They last until the reader's store is next given a block. */
interface Sentences {
  lineCount: number;
  /** The line of a token, from 1 within the block. It is slow, and meant for messages. */
  lineOf(token: number): number;
  /** For raw text: what stands between a token and the next, as it was written. */
  gapAfter?(token: number): string;
  /** The block in its own layout, with [token] → index into `names` written in. */
  rewrite(tags: Int32Array, names: readonly string[], scores?: SentenceScores): Uint8Array;
}

/** Those sentences as strings in a reader's table, or else as words in its store's batch. */
export type Block = Sentences & Corpus;
export type WordBlock = Sentences & { batch: Batch };

/** About what a type's strings and its place in the table take, besides their characters. */
const TYPE_BYTES = 200;

/** The UTF-8 length of `text` from `start` on. */
function bytesFrom(text: string, start: number): number {
  let bytes = text.length - start;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 0x80) bytes += code < 0x800 || (code & 0xf800) === 0xd800 ? 1 : 2;
  }
  return bytes;
}

/** Reads blocks of files. Lines in its errors count from the start of the block. */
export class BlockReader {
  readonly #words: WordStore;
  readonly #scanner: Scanner;
  readonly #columnCount: number;
  /** For a reader whose table is emptied with the store: the store's generation. */
  #generation: number | undefined;
  #types: TypeInterner;
  #labelNames = new StringInterner();
  /** What the store's records were last read with, and its number. */
  #last?: { syntax: Syntax; asWords: boolean; number: number };

  /** A bounded reader's table counts towards the store's limit, so that endless input fits in memory. */
  constructor(words: WordStore, columnCount: number, { isBounded = false } = {}) {
    this.#words = words;
    this.#scanner = words.shared(Scanner);
    this.#columnCount = columnCount;
    this.#generation = isBounded ? words.generation : undefined;
    this.#types = new TypeInterner(columnCount);
  }

  /** Reads a block into the table, which all blocks share unless the reader is bounded. */
  read(bytes: Uint8Array, syntax: Syntax): Block {
    this.#trim();
    const known = typeCount(this.#types.table);
    let block: Block;
    if ("mode" in syntax) {
      const { batch, labels, ...sentences } = this.#readScanned(bytes, syntax, false);
      const { tokens, sentenceStarts } = batch;
      const [types, labelNames] = [this.#types.table, this.#labelNames.strings];
      block = { ...sentences, types, tokens, sentenceStarts, labels: batch.copyOf(labels), labelNames };
    } else block = "tokenizer" in syntax ? this.#spellText(bytes, syntax) : this.#readParsed(bytes, syntax);
    for (const column of this.#generation === undefined ? [] : this.#types.table.columns)
      for (let type = known; type < column.length; type++)
        this.#words.charge(TYPE_BYTES + 2 * column[type].length);
    checkLengths(block.sentenceStarts, block.lineOf);
    return block;
  }

  /** Reads a block straight into the store's batch, without its tags; or nothing, if its layout needs a parser. */
  readWords(bytes: Uint8Array, syntax: Syntax): WordBlock | undefined {
    if ("readRows" in syntax) return undefined;
    this.#trim();
    const block = "mode" in syntax ? this.#readScanned(bytes, syntax, true) : readText(bytes, syntax);
    checkLengths(block.batch.sentenceStarts, block.lineOf);
    return block;
  }

  #trim(): void {
    this.#words.trim();
    if ((this.#generation ?? this.#words.generation) === this.#words.generation) return;
    this.#generation = this.#words.generation;
    this.#types = new TypeInterner(this.#columnCount);
    this.#labelNames = new StringInterner();
  }

  #labelOf({ tag }: Row): number {
    return tag === undefined ? UNLABELLED : this.#labelNames.add(tag);
  }

  #readScanned(
    bytes: Uint8Array,
    syntax: ScannedSyntax,
    asWords: boolean,
  ): WordBlock & { labels: Region<Int32Array> } {
    const scanner = this.#scanner;
    const isBare = asWords && syntax.mode.isBare === true;
    if (!syntax.decode && !isUtf8(bytes)) throw encodingError(bytes);
    const { lineCount, longestItem } = scanner.scan(bytes, syntax.mode);
    if (longestItem > LIMITS.lineBytes)
      throw longLineError(lineAt(bytes, scanner.offsetOfLongItem(LIMITS.lineBytes)));
    scanner.intern(isBare);
    if (!isBare) this.#readRecords(bytes, syntax, asWords);
    return {
      ...scanner.gather(),
      lineCount,
      lineOf: (token) => lineAt(bytes, scanner.offsetOfToken(token)),
      rewrite: (tags, names) => scanner.splice(tags, names, syntax.joiner),
    };
  }

  /** Has the syntax read each distinct record of the block that it has not read before. */
  #readRecords(block: Uint8Array, syntax: ScannedSyntax, asWords: boolean): void {
    const scanner = this.#scanner;
    const last = this.#last;
    const number = last?.syntax === syntax && last.asWords === asWords ? last.number : scanner.newSyntax();
    // A fault leaves records that are marked as read and are not, so their number must not be used again.
    this.#last = undefined;
    const { items, bytes } = scanner.newRecords(number);
    const texts = (syntax.decode ?? decodeText)(bytes).split("\n");
    const rows: (RecordRow | undefined)[] = [];
    const fields: string[] = [];
    for (let index = 0; index < items.length; index++) {
      const row = readRecord(syntax, texts[index], () => lineAt(block, scanner.offsetOfItem(items[index])));
      if (typeof row === "string") scanner.define(items[index], row === "skip" ? SKIP : BREAK);
      else
        for (let column = 0; asWords && column < this.#columnCount; column++) fields.push(row.fields[column]);
      rows.push(typeof row === "string" ? undefined : row);
    }
    const words = this.#words.idsOf(fields, this.#columnCount);
    for (let index = 0, next = 0; index < items.length; index++) {
      const row = rows[index];
      if (!row) continue;
      const token = asWords ? words[next++] : this.#types.addRow(row.fields);
      const label = asWords ? UNLABELLED : this.#labelOf(row);
      const [cutStart, cutEnd] = [bytesFrom(texts[index], row.cutStart), bytesFrom(texts[index], row.cutEnd)];
      scanner.define(items[index], token, label, row.opensSentence, cutStart, cutEnd);
    }
    this.#last = { syntax, asWords, number };
  }

  /** Raw text with its words as strings, of which one is made for each distinct word. */
  #spellText(bytes: Uint8Array, syntax: TextSyntax): Block {
    const { batch, ...sentences } = readText(bytes, syntax);
    const types = new Map<number, number>();
    const tokens = batch.tokens.map((word, token) => {
      if (!types.has(word))
        types.set(word, this.#types.addWord(glance(bytes.subarray(...syntax.tokenizer.placeOf(token)))));
      return types.get(word) as number;
    });
    return {
      ...sentences,
      types: this.#types.table,
      tokens,
      sentenceStarts: batch.sentenceStarts,
      labels: new Int32Array(tokens.length).fill(UNLABELLED),
      labelNames: this.#labelNames.strings,
    };
  }

  #readParsed(bytes: Uint8Array, syntax: ParsedSyntax): Block {
    const text = decodeText(bytes);
    const tokens: number[] = [];
    const labels: number[] = [];
    const lines: number[] = [];
    const starts = [0];
    const endSentence = (): void => {
      if (tokens.length > starts[starts.length - 1]) starts.push(tokens.length);
    };
    const write = syntax.readRows(text, {
      add: (row, line) => {
        tokens.push(this.#types.addRow(row.fields));
        labels.push(this.#labelOf(row));
        lines.push(line);
      },
      endSentence,
    });
    endSentence();
    return {
      types: this.#types.table,
      tokens: new Int32Array(tokens),
      sentenceStarts: new Int32Array(starts),
      labels: new Int32Array(labels),
      labelNames: this.#labelNames.strings,
      lineCount: countLineEnds(text),
      lineOf: (token) => lines[token],
      rewrite: (tags, names, scores) =>
        encodeText(
          write(
            Array.from(tags, (tag) => names[tag]),
            scores,
          ),
        ),
    };
  }
}

function readText(bytes: Uint8Array, { tokenizer, joiner }: TextSyntax): WordBlock {
  if (!isUtf8(bytes)) throw encodingError(bytes);
  const batch = tokenizer.scan(bytes);
  const { tokenCount } = batch;
  return {
    batch,
    lineCount: tokenizer.lineCount,
    lineOf: (token) => lineAt(bytes, tokenizer.placeOf(token)[0]),
    gapAfter(token) {
      if (token + 1 === tokenCount) return " ";
      const [start, end] = [tokenizer.placeOf(token)[1], tokenizer.placeOf(token + 1)[0]];
      // Most gaps are too short to be worth a call to the decoder.
      if (end - start < 2) return start === end ? "" : String.fromCharCode(bytes[start]);
      return glance(bytes.subarray(start, end));
    },
    rewrite: (tags, names) => tokenizer.writeLines(tags, names, joiner),
  };
}

function readRecord(
  syntax: ScannedSyntax,
  text: string,
  lineOf: () => number,
): ReturnType<ScannedSyntax["readRecord"]> {
  try {
    return syntax.readRecord(text);
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.reason, { line: lineOf() }) : error;
  }
}

function checkLengths(starts: Int32Array, lineOf: (token: number) => number): void {
  for (let sentence = 1; sentence < starts.length; sentence++) {
    if (starts[sentence] - starts[sentence - 1] > LIMITS.sentenceTokens)
      throw longSentenceError(lineOf(starts[sentence - 1]));
  }
}

function longSentenceError(line: number): InputError {
  return new InputError(
    `the sentence that starts here has more than ${LIMITS.sentenceTokens} tokens; mark where sentences end, or check --format`,
    { line },
  );
}

export function longLineError(line?: number): InputError {
  return new InputError(`the line is longer than ${LIMITS.lineBytes / 2 ** 20} MB; break it into sentences`, {
    line,
  });
}
