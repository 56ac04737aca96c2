import { type Corpus, typeCount, UNLABELLED } from "../corpus/corpus.ts";
import { StringInterner, TypeInterner, TypeTracker } from "../corpus/interner.ts";
import { InputError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { ParsedSyntax, Row, ScannedSyntax, SentenceScores, Syntax, TextSyntax } from "./format.ts";
import { countLineEnds, decodeText, encodeText, encodingError, lineAt, strictDecoder } from "./lines.ts";
import { BREAK, Scanner, SKIP } from "./scanner.ts";
import { writeTaggedLines } from "./text.ts";

/** Some whole sentences of a file. It lasts until its reader is next used. */
export interface Block extends Corpus {
  lineCount: number;
  /** The line of a token, from 1 within the block. It is slow, and meant for messages. */
  lineOf(token: number): number;
  /** For raw text: what stands between a token and the next, as it was written. */
  gapAfter?(token: number): string;
  /** The block in its own layout, with [token] → index into `names` written in. */
  rewrite(tags: Int32Array, names: readonly string[], scores?: SentenceScores): Uint8Array;
}

/** Past either bound the reader forgets the spans it has seen. */
const MOST_SPANS = 80_000;
const MOST_SPAN_BYTES = 8_000_000;
/** A decoder keeps about a kilobyte for each type, on each thread. */
const MOST_TYPES = 64_000;

/** The UTF-8 length of `text` from `start` on. */
function bytesFrom(text: string, start: number): number {
  let bytes = text.length - start;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 0x80) bytes += code < 0x800 || (code & 0xf800) === 0xd800 ? 1 : 2;
  }
  return bytes;
}

/** Added to the label of a record that opens a sentence, for its way through the scanner. */
const OPENER = 2 ** 30;

function splitAtOpeners({
  tokens,
  labels,
  sentenceStarts,
}: ReturnType<Scanner["gather"]>): ReturnType<Scanner["gather"]> {
  const starts: number[] = [];
  for (let token = 0, sentence = 0; token < labels.length; token++) {
    const isOpener = labels[token] >= OPENER + UNLABELLED;
    if (isOpener) labels[token] -= OPENER;
    if (token === sentenceStarts[sentence]) starts.push(sentenceStarts[sentence++]);
    else if (isOpener) starts.push(token);
  }
  starts.push(labels.length);
  return { tokens, labels, sentenceStarts: Int32Array.from(starts) };
}

/** Reads blocks of files into one type table. Lines in its errors count from the start of the block. */
export class BlockReader {
  #types: TypeInterner;
  #labelNames = new StringInterner();
  readonly #isBounded: boolean;
  readonly #scanner = new Scanner();
  /** The syntax that the scanner's spans were read with, and the tags that it can write. */
  #syntax: Syntax | undefined;
  #spelled: readonly string[] | undefined;
  #bytesRead = 0;
  #hasOpeners = false;

  /** [a tokenizer's type] → ours, or -1 until it is first met. */
  readonly #textTypes: number[] = [];
  #textTracker = new TypeTracker();

  /** A bounded reader starts a new table now and then, so that endless input fits in memory. */
  constructor(columnCount: number, { isBounded = false } = {}) {
    this.#types = new TypeInterner(columnCount);
    this.#isBounded = isBounded;
  }

  read(bytes: Uint8Array, syntax: Syntax): Block {
    const scanner = this.#scanner;
    if (syntax !== this.#syntax || scanner.spanCount > MOST_SPANS || scanner.spanBytes > MOST_SPAN_BYTES)
      scanner.forget();
    if (syntax !== this.#syntax) this.#spelled = undefined;
    this.#syntax = syntax;
    const wasEmpty = typeCount(this.#types.table) === 0;
    let block = this.#readAny(bytes, syntax);
    const isFull = typeCount(block.types) > MOST_TYPES || this.#bytesRead > 2 * MOST_SPAN_BYTES;
    // Reading the block again is rare, and means that a decoder never sees a table past the bound.
    if (this.#isBounded && isFull && !wasEmpty) {
      this.#renew();
      block = this.#readAny(bytes, syntax);
    }
    const starts = block.sentenceStarts;
    for (let sentence = 1; sentence < starts.length; sentence++) {
      if (starts[sentence] - starts[sentence - 1] > LIMITS.sentenceTokens)
        throw longSentenceError(block.lineOf(starts[sentence - 1]));
    }
    return block;
  }

  #renew(): void {
    this.#types = new TypeInterner(this.#types.table.columns.length);
    this.#labelNames = new StringInterner();
    this.#textTracker = new TypeTracker();
    this.#bytesRead = 0;
    this.#scanner.forget();
  }

  #readAny(bytes: Uint8Array, syntax: Syntax): Block {
    if ("mode" in syntax) return this.#readScanned(bytes, syntax);
    return "tokenize" in syntax ? this.#readText(bytes, syntax) : this.#readParsed(bytes, syntax);
  }

  #labelOf({ tag }: Row): number {
    return tag === undefined ? UNLABELLED : this.#labelNames.add(tag);
  }

  #readScanned(bytes: Uint8Array, syntax: ScannedSyntax): Block {
    const scanner = this.#scanner;
    const known = scanner.spanCount;
    const fresh = scanner.scan(bytes, syntax.mode);
    this.#bytesRead += fresh.length;
    let text: string;
    try {
      text = strictDecoder().decode(fresh);
    } catch {
      throw encodingError(bytes);
    }
    let span = known;
    try {
      for (let start = 0; start < text.length; span++) {
        const end = text.indexOf("\n", start);
        // Files that were joined end to end have byte-order marks within them.
        while (text.charCodeAt(start) === 0xfeff && (start + 1 < end || syntax.mode.unit === "line")) start++;
        this.#define(span, text.slice(start, end), syntax);
        start = end + 1;
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(error.reason, { line: lineAt(bytes, scanner.offsetOfSpan(span)) });
    }
    return {
      ...(this.#hasOpeners ? splitAtOpeners(scanner.gather()) : scanner.gather()),
      types: this.#types.table,
      labelNames: this.#labelNames.strings,
      lineCount: scanner.lineCount,
      lineOf: (token) => lineAt(bytes, scanner.offsetOfToken(token)),
      rewrite: (tags, names) => {
        if (names !== this.#spelled) scanner.spellTags(names.map((name) => encodeText(syntax.joiner + name)));
        this.#spelled = names;
        return scanner.splice(tags);
      },
    };
  }

  #define(span: number, text: string, syntax: ScannedSyntax): void {
    if (text.length > LIMITS.lineBytes) throw longLineError();
    const row = text === "\ufeff" ? "skip" : syntax.readRecord(text);
    if (typeof row === "string") this.#scanner.define(span, row === "skip" ? SKIP : BREAK);
    else {
      // The scanner has already found a bare word to be new, and a stream can bear the odd repeated type.
      const isBareWord = this.#isBounded && row.fields[0] === text;
      const type = isBareWord ? this.#types.table.columns[0].push(text) - 1 : this.#types.addRow(row.fields);
      const label = this.#labelOf(row) + (row.opensSentence ? OPENER : 0);
      if (row.opensSentence) this.#hasOpeners = true;
      this.#scanner.define(span, type, label, bytesFrom(text, row.cutStart), bytesFrom(text, row.cutEnd));
    }
  }

  #readText(bytes: Uint8Array, syntax: TextSyntax): Block {
    const text = decodeText(bytes);
    const { types, tokens, sentenceStarts, starts } = syntax.tokenize(text);
    const [spellings] = types.columns;
    const textTypes = this.#textTypes;
    textTypes.length = this.#textTracker.advance(types);
    while (textTypes.length < spellings.length) textTypes.push(-1);
    for (let token = 0; token < tokens.length; token++) {
      const type = tokens[token];
      if (textTypes[type] < 0) {
        textTypes[type] = this.#types.addWord(spellings[type]);
        this.#bytesRead += spellings[type].length;
      }
      tokens[token] = textTypes[type];
    }
    const read = { types: this.#types.table, tokens, sentenceStarts };
    return {
      ...read,
      labels: new Int32Array(tokens.length).fill(UNLABELLED),
      labelNames: this.#labelNames.strings,
      lineCount: countLineEnds(text),
      lineOf: (token) => countLineEnds(text.slice(0, starts[token])) + 1,
      gapAfter: (token) =>
        token + 1 < tokens.length
          ? text.slice(starts[token] + read.types.columns[0][tokens[token]].length, starts[token + 1])
          : " ",
      rewrite: (tags, names) => encodeText(writeTaggedLines(read, tags, names, syntax.joiner)),
    };
  }

  #readParsed(bytes: Uint8Array, syntax: ParsedSyntax): Block {
    const text = decodeText(bytes);
    const known = typeCount(this.#types.table);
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
    for (const column of this.#types.table.columns)
      for (let type = known; type < column.length; type++) this.#bytesRead += column[type].length;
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

export function longSentenceError(line: number): InputError {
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
