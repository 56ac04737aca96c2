/** Raw text to the store's batch, with each token's place. The rules are in assembly/text. */
import { InputError } from "../errors.ts";
import { structs } from "../generated/tagging.ts";
import type { Region, Struct } from "../runtime/arena.ts";
import { Batch } from "../words/batch.ts";
import type { WordStore } from "../words/store.ts";
import { type Conventions, DEFAULT_CONVENTIONS } from "./conventions.ts";
import { listsOf } from "./lists.ts";
import { PATTERNS } from "./patterns.ts";
import { tokenBitsOf } from "./token-classes.ts";

export interface TextToken {
  text: string;
  /** In UTF-16 code units, so that `slice(start, end)` of the original gives `text`. */
  start: number;
  end: number;
  /** The word as a treebank would have it, if it is part of a multiword token or is written across a line end. */
  word?: string;
  /** The token that it shares with other words. Its own `text` is its share of that, and may be empty. */
  multiword?: { text: string; start: number; end: number };
}

/** One of the words that are written as a single token. */
export interface MultiwordPart {
  /** The token, as written. */
  text: string;
  words: readonly string[];
  /** Which of `words` this is. */
  index: number;
}

/** `index` is the token's place in the batch. `word` is as in TextToken. */
export type TokenMaker<Token> = (
  text: string,
  start: number,
  end: number,
  index: number,
  word?: string,
) => Token;

export function plainToken(text: string, start: number, end: number): TextToken {
  return { text, start, end };
}

/** A string is taken in windows of about this many units, which stay in the processor's cache. */
const WINDOW = 2 ** 14;
const WINDOW_END = /\s|$/g;
/** The runs that are looked up together. */
const RUNS_AT_ONCE = 256;
/** `findRuns` reads in steps of this many bytes. So it needs as many spaces after the text, and may find half as many runs too many. */
const PADDING = 48;
/** The ending at the start of a text, which opens a sentence whatever follows. */
const BREAK = 5;

export class Tokenizer {
  readonly words: WordStore;
  readonly #batch: Batch;
  readonly #scan: Struct<keyof typeof structs.Scan.fields>;
  readonly #encoder = new TextEncoder();
  /** The last scan's UTF-8, and [token] → its start and end addresses there. */
  readonly #text: Region<Uint8Array>;
  readonly places: Region<Int32Array>;
  /** [run] → start and end, and [run] → word. */
  readonly #bounds: Region<Int32Array>;
  readonly #ids: number;
  #length = 0;
  /** How many of the last scan's sentences are finished, whatever text comes next. */
  protected finishedCount = 0;
  /** The kernel that adds runs to the batch. */
  protected addRuns: WordStore["kernels"]["addRuns"];

  /** It adds a field to the store. The rules do not cut `wholeWords`. */
  constructor(words: WordStore, given: Partial<Conventions> = {}, wholeWords: readonly string[] = []) {
    const { arena } = words;
    const stated = Object.entries(given).filter(([, list]) => list !== undefined);
    const conventions: Conventions = { ...DEFAULT_CONVENTIONS, ...Object.fromEntries(stated) };
    const run = arena.struct(structs.Run);
    const { answers, filter, ...longest } = listsOf(conventions, wholeWords, () => run.get("at"));
    const [questions] = answers.map((answer) => words.addQuestion(answer));
    let told = "";
    for (const endOf of PATTERNS) {
      words.addQuestion((text) => {
        told = text || told;
        return endOf(told, run.get("at"));
      });
    }
    words.addQuestion(tokenBitsOf);
    run.set({ words, questions, filter: arena.copy(filter), ...longest });
    this.words = words;
    this.addRuns = words.kernels.addRuns;
    this.#batch = words.shared(Batch);
    this.#scan = arena.struct(structs.Scan, { run, field: words.addField() });
    this.#text = arena.region(Uint8Array);
    this.places = arena.region(Int32Array);
    this.#bounds = arena.region(Int32Array, 2 * RUNS_AT_ONCE + PADDING);
    this.#ids = arena.allocate(4 * (RUNS_AT_ONCE + PADDING));
  }

  /** Sentences of tokens, none empty. `prepare` is given the batch of each window, and says how to make its tokens. */
  split<Token>(text: string, prepare: (batch: Batch) => TokenMaker<Token>): Token[][] {
    if (typeof text !== "string")
      throw new InputError("raw text must be a string; use tag for a list of tokens");
    const sentences: Token[][] = [];
    for (let from = 0, size = WINDOW; from < text.length; ) {
      WINDOW_END.lastIndex = Math.min(from + size, text.length);
      WINDOW_END.test(text);
      const to = WINDOW_END.lastIndex;
      // A lone surrogate becomes U+FFFD, which is one unit too.
      const { written } = this.#encoder.encodeInto(
        text.slice(from, to),
        this.#text.reserve(3 * (to - from) + PADDING).view,
      );
      const batch = this.fill(written, false);
      const { tokenCount, sentenceCount } = batch;
      const count = to === text.length ? sentenceCount : this.finishedCount;
      size = count === 0 && tokenCount > 0 ? 4 * (to - from) : WINDOW;
      this.words.kernels.countUnits(this.#text.pointer, this.places.pointer, tokenCount);
      if (count > 0) this.#addSentences(sentences, text, from, prepare(batch.close(count)));
      // The unfinished sentence is read again with the next window.
      from = count === sentenceCount ? to : from + this.places.view[2 * batch.starts.view[count]];
    }
    return sentences;
  }

  #addSentences<Token>(sentences: Token[][], text: string, from: number, make: TokenMaker<Token>): void {
    const places = this.places.view;
    const starts = this.#batch.starts.view;
    for (let sentence = 1, token = 0; sentence <= this.#batch.sentenceCount; sentence++) {
      const tokens = new Array<Token>(starts[sentence] - token);
      for (let index = 0; index < tokens.length; index++, token++) {
        const start = from + places[2 * token];
        const end = from + places[2 * token + 1];
        tokens[index] = make(text.slice(start, end), start, end, token);
      }
      sentences.push(tokens);
    }
  }

  /** Fills the batch from valid UTF-8, in which a line that ends in a stop ends its sentence. */
  scan(bytes: Uint8Array): Batch {
    this.#text.reserve(bytes.length + PADDING).view.set(bytes);
    return this.fill(bytes.length, true);
  }

  /** The line ends in the last scan. */
  get lineCount(): number {
    return this.#scan.get("lineCount");
  }

  /** How much of the last scan is sentences that no further text could change, with the white space after them. */
  get finishedLength(): number {
    const count = this.finishedCount;
    if (count === this.#batch.sentenceCount) return this.#length;
    return count === 0 ? 0 : this.placeOf(this.#batch.starts.view[count])[0];
  }

  /** Where a token of the last scan starts and ends. */
  placeOf(token: number): [start: number, end: number] {
    const places = this.places.view;
    return [(places[2 * token] - this.#text.pointer) | 0, (places[2 * token + 1] - this.#text.pointer) | 0];
  }

  /** For a token of the batch: the multiword token that it is a word of. The rules know of none. */
  multiwordOf(_token: number): MultiwordPart | undefined {
    return undefined;
  }

  /** The address of [token] → the start and end of its form in word/TAG text, and a bound on all their bytes. */
  spellForms(): [places: number, size: number] {
    return [this.places.pointer, this.#length];
  }

  protected fill(length: number, isByLine: boolean): Batch {
    const { kernels } = this.words;
    const { words, starts } = this.#batch;
    const scan = this.#scan;
    const places = this.places;
    const bounds = this.#bounds;
    let at = this.#text.pointer;
    const end = at + length;
    this.words.trim();
    this.#text.view.fill(0x20, length, length + PADDING);
    scan.set({
      isByLine: Number(isByLine),
      at,
      tokenCount: 0,
      sentenceCount: 0,
      lineCount: 0,
      ending: BREAK,
    });
    for (let count = RUNS_AT_ONCE, tokenCount = 0; count >= RUNS_AT_ONCE; ) {
      count = kernels.findRuns(at, end, bounds.pointer, RUNS_AT_ONCE);
      const next = count > 0 ? bounds.view[2 * count - 1] >>> 0 : at;
      // At most, every byte is a token and a sentence.
      words.reserve(tokenCount + next - at);
      places.reserve(2 * (tokenCount + next - at));
      starts.reserve(scan.get("sentenceCount") + next - at + 1);
      tokenCount = this.addRuns(
        scan.pointer,
        bounds.pointer,
        count,
        this.#ids,
        words.pointer,
        places.pointer,
        starts.pointer,
      );
      at = next;
    }
    this.#length = length;
    this.finishedCount = kernels.closeScan(scan.pointer, end, places.pointer, starts.pointer);
    return this.#batch.close(scan.get("sentenceCount"));
  }
}
