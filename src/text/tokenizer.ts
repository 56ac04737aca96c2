/**
 * Raw text to sentences and tokens. A kernel cuts the text at white space and numbers the distinct chunks, so the
 * rules run, and strings are made, only once for each of those.
 */
import { InputError } from "../errors.ts";
import { ChunkFinder, ID, LINE_BREAKS, RECORD, START } from "./chunk-finder.ts";
import { type Conventions, DEFAULT_CONVENTIONS } from "./conventions.ts";
import {
  BREAK,
  breaksInside,
  endingOf,
  endingOfChunk,
  LINE_BREAK_ENDING,
  openingOf,
  TRAILING,
} from "./sentence-rules.ts";
import { Splitter } from "./splitter.ts";

export interface TextToken {
  text: string;
  /** In UTF-16 code units, so that `slice(start, end)` of the original gives `text`. */
  start: number;
  end: number;
}

/** Text as interned `Sentences`, none empty. The arrays are views that the tokenizer's next call overwrites. */
export interface ScannedText {
  /** One column: tokens as the text spells them, among unused rows. The table is kept between calls, and grows. */
  types: { columns: string[][] };
  tokens: Int32Array;
  sentenceStarts: Int32Array;
  /** [token] → its offset in the text. Its length is that of its type. */
  starts: Int32Array;
}

/** Past either bound the cache starts afresh with the next text. */
const MOST_SPANS = 200_000;
const MOST_UNITS = 4_000_000;
/** The text goes to the kernel in windows of about this many units, which stay in the processor's cache. */
const WINDOW = 8192;
/** White space other than CR, after which a window may end. */
const WINDOW_END = /[^\S\r]|\r(?!\n)|$/g;

/** The numbers kept for each distinct chunk. Most are one token, and need no look at `pieces`. */
const CHUNK = 4;
const FIRST_TYPE = 0;
/** The range of `pieces` that holds the tokens after the first. */
const PIECES_FROM = 1;
const PIECES_TO = 2;
/** The opening strength, plus 8 times the ending strength, plus LEARNED; 0 until the chunk is split. */
const STRENGTHS = 3;
const LEARNED = 64;
/** The numbers kept for each piece: its type, and twice its offset in the chunk plus 1 if it starts a sentence. */
const PIECE = 2;

function withRoom(array: Int32Array, length: number): Int32Array {
  if (length <= array.length) return array;
  const grown = new Int32Array(Math.max(length, 2 * array.length));
  grown.set(array);
  return grown;
}

export class Tokenizer {
  readonly #splitter: Splitter;
  readonly #starters: Set<string>;
  #finder!: ChunkFinder;
  #types!: ScannedText["types"];
  #chunks!: Int32Array;
  #pieces!: Int32Array;
  #piecesUsed = 0;
  #tokens!: Int32Array;
  #starts!: Int32Array;
  #sentenceStarts!: Int32Array;
  #tokenCount = 0;
  #sentenceCount = 0;
  /** How strongly the text so far ends a sentence. */
  #ending = 0;

  constructor(given: Partial<Conventions> = {}) {
    const stated = Object.entries(given).filter(([, list]) => list !== undefined);
    const conventions: Conventions = { ...DEFAULT_CONVENTIONS, ...Object.fromEntries(stated) };
    this.#splitter = new Splitter(conventions);
    this.#starters = new Set(conventions.sentenceStarters);
    this.#reset();
  }

  #reset(): void {
    this.#finder = new ChunkFinder();
    this.#types = { columns: [this.#finder.spans] };
    this.#chunks = this.#pieces = this.#tokens = this.#starts = this.#sentenceStarts = new Int32Array(0);
    this.#piecesUsed = 0;
  }

  /** Sentences of tokens with their offsets. */
  tokenize(text: string): TextToken[][] {
    const { types, tokens, sentenceStarts, starts } = this.scan(text);
    const [words] = types.columns;
    return Array.from({ length: sentenceStarts.length - 1 }, (_, sentence) => {
      const result: TextToken[] = [];
      for (let token = sentenceStarts[sentence]; token < sentenceStarts[sentence + 1]; token++) {
        const word = words[tokens[token]];
        result.push({ text: word, start: starts[token], end: starts[token] + word.length });
      }
      return result;
    });
  }

  /** The same without an object for each token, ready for `Tagger.decode`. */
  scan(text: string): ScannedText {
    if (typeof text !== "string")
      throw new InputError("raw text must be a string; use tag for a list of tokens");
    if (this.#finder.spans.length > MOST_SPANS || this.#finder.storedUnits > MOST_UNITS) this.#reset();
    this.#tokenCount = this.#sentenceCount = this.#ending = 0;
    // The start of the text counts as a blank line.
    let lineBreaks = 2;
    let from = 0;
    do {
      let to = text.length;
      if (to - from > WINDOW) {
        WINDOW_END.lastIndex = from + WINDOW;
        WINDOW_END.test(text);
        to = WINDOW_END.lastIndex;
      }
      // Only its last chunk takes a window past its size.
      const mostChunks = (Math.min(to - from, WINDOW) >> 1) + 1;
      const count = this.#finder.find(text, from, to, mostChunks, lineBreaks);
      const most = this.#tokenCount + to - from;
      this.#tokens = withRoom(this.#tokens, most);
      this.#starts = withRoom(this.#starts, most);
      this.#sentenceStarts = withRoom(this.#sentenceStarts, this.#sentenceCount + to - from + 1);
      this.#learnChunks(count);
      this.#expand(from, count);
      lineBreaks = this.#finder.records[count * RECORD + LINE_BREAKS];
      from = to;
    } while (from < text.length);
    this.#sentenceStarts[this.#sentenceCount] = this.#tokenCount;
    return {
      types: this.#types,
      tokens: this.#tokens.subarray(0, this.#tokenCount),
      sentenceStarts: this.#sentenceStarts.subarray(0, this.#sentenceCount + 1),
      starts: this.#starts.subarray(0, this.#tokenCount),
    };
  }

  /**
   * The last offset at which a stream may be cut so that its two sides, taken apart, give the same sentences and
   * tokens as the whole; or 0 if there is none. `excerpt` may start and end anywhere in the stream, so a caller
   * need only ask about its newest part. It calls `scan`.
   */
  safeCut(excerpt: string): number {
    for (let size = 512; ; size *= 8) {
      const from = Math.max(0, excerpt.length - size);
      // The first and last chunks may be parts of longer ones, so neither is evidence.
      const skipped = excerpt.slice(from).search(/\s/);
      let to = excerpt.length;
      while (to > from && !/\s/.test(excerpt[to - 1])) to--;
      const whole = skipped < 0 ? "" : excerpt.slice(from + skipped, to);
      const { sentenceStarts, starts } = this.scan(whole);
      for (let sentence = sentenceStarts.length - 2; sentence > 0; sentence--) {
        const start = starts[sentenceStarts[sentence]];
        if (/\s/.test(whole[start - 1])) return from + skipped + start;
      }
      if (from === 0) return 0;
    }
  }

  #learnChunks(count: number): void {
    const finder = this.#finder;
    const chunks = withRoom(this.#chunks, CHUNK * finder.spans.length);
    this.#chunks = chunks;
    for (let record = 0, { records } = finder; record < count * RECORD; record += RECORD) {
      if (chunks[records[record + ID] * CHUNK + STRENGTHS] !== 0) continue;
      this.#learn(records[record + ID], records[record + START]);
      if (records.length === 0) records = finder.records;
    }
  }

  #learn(id: number, offset: number): void {
    const finder = this.#finder;
    const chunk = finder.spans[id];
    const ends = this.#splitter.split(chunk);
    const at = CHUNK * id;
    const firstType = ends.length === 1 ? id : finder.idOfPart(chunk, offset, 0, ends[0]);
    const first = finder.spans[firstType];
    if (ends.length > 1) this.#pieces = withRoom(this.#pieces, this.#piecesUsed + PIECE * ends.length);
    this.#chunks[at + FIRST_TYPE] = firstType;
    this.#chunks[at + PIECES_FROM] = this.#piecesUsed;
    let ending = endingOf(first, 0);
    for (let piece = 1; piece < ends.length; piece++) {
      const start = ends[piece - 1];
      const type = finder.idOfPart(chunk, offset, start, ends[piece]);
      const token = finder.spans[type];
      const isBreak =
        ending > 0 && breaksInside(chunk, start, ending, openingOf(chunk, start, token, this.#starters));
      this.#pieces[this.#piecesUsed++] = type;
      this.#pieces[this.#piecesUsed++] = 2 * start + Number(isBreak);
      ending = endingOf(token, isBreak ? 0 : ending);
    }
    this.#chunks[at + PIECES_TO] = this.#piecesUsed;
    this.#chunks[at + STRENGTHS] =
      openingOf(chunk, 0, first, this.#starters) + 8 * endingOfChunk(chunk, ending) + LEARNED;
  }

  /** Appends the tokens and sentences of the chunks that the kernel has just found. */
  #expand(offset: number, count: number): void {
    const { records } = this.#finder;
    const chunks = this.#chunks;
    const pieces = this.#pieces;
    const tokens = this.#tokens;
    const starts = this.#starts;
    const sentenceStarts = this.#sentenceStarts;
    let token = this.#tokenCount;
    let sentence = this.#sentenceCount;
    let ending = this.#ending;
    for (let record = 0; record < count * RECORD; record += RECORD) {
      const chunk = records[record + ID] * CHUNK;
      const start = offset + records[record + START];
      const lineBreaks = records[record + LINE_BREAKS];
      const strengths = chunks[chunk + STRENGTHS] - LEARNED;
      const opening = strengths & 7;
      const piecesFrom = chunks[chunk + PIECES_FROM];
      const piecesTo = chunks[chunk + PIECES_TO];
      if (lineBreaks > 0) ending = lineBreaks > 1 ? BREAK : Math.max(ending, LINE_BREAK_ENDING);
      if (ending + opening >= BREAK) {
        sentenceStarts[sentence++] = token;
        ending = 0;
      }
      // A closing mark that stands alone passes on the stop before it.
      const isAlone = opening === TRAILING && piecesFrom === piecesTo;
      ending = isAlone ? Math.max(Math.min(ending, 3), strengths >> 3) : strengths >> 3;
      tokens[token] = chunks[chunk + FIRST_TYPE];
      starts[token++] = start;
      for (let piece = piecesFrom; piece < piecesTo; piece += PIECE) {
        if (pieces[piece + 1] & 1) sentenceStarts[sentence++] = token;
        tokens[token] = pieces[piece];
        starts[token++] = start + (pieces[piece + 1] >> 1);
      }
    }
    this.#tokenCount = token;
    this.#sentenceCount = sentence;
    this.#ending = ending;
  }
}
