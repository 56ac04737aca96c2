/** The rules that cut one chunk, a run of text without white space, into tokens. All take linear time. */
import {
  after,
  CASELESS,
  classAt,
  DIGIT,
  EMOJI,
  LETTER,
  LOWER,
  MARK,
  REGION,
  STOP,
  skip,
  UPPER,
  WORD,
} from "./characters.ts";
import type { Conventions } from "./conventions.ts";
import { normalize } from "./normalize.ts";

const URL_START = /(?:[a-z]{3,6}:\/\/|www\.|mailto:)(?=[^.])/iy;
const URL_END = /[<>"“”«»|।॥۔،]|$/g;
const EMAIL = /\w[\w.%+-]{0,63}@\w[\w-]{0,62}(?:\.[\w-]{1,63}){0,8}/y;
const HOST_OR_FILE =
  /(?:[\w-]{1,63}\.){1,6}(?:com|org|net|edu|gov|info|io|(?:co|ac|gov|nic|org)\.[a-z]{2}|docx?|xlsx?|pptx?|pdf|txt|csv|html?|jpe?g|png|gif|zip|exe)\b/iy;
/** "U.S.", "a.m" and "Ph.D.". */
const DOTTED_LETTERS = /(?:[A-Z][a-z]?|[a-z])(?:\.[A-Za-z](?![\w'’])){1,12}(?:\.(?!\.\.))?/y;
/** Telephone numbers and dates, whose hyphens are not those of a range. */
const HYPHENATED_NUMBER = /(?:\d{1,4}(?:[-/]\d{1,4}){2,4}|\d{1,3}-\d{4}|\d{5}-\d{4})(?!\d)/y;
const EMOTICON = /(?:[:;=]-?(?:\){1,3}|[(DPp/])|\(:|\^_?\^|<3|-_-)(?![\w/])/y;
/** Marks of which a run is one token: dashes, rules and doubled quotes. */
const REPEATING = "-*=+_~<>#$/\\'`‘’—";
const ZERO_WIDTH_JOINER = 0x200d;

/** The end of the match of a sticky pattern at `at`, or 0. */
function matchEnd(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

/** Whether a token is a face, drawn or typed. */
export function isFace(token: string): boolean {
  return (classAt(token, 0) & (EMOJI | REGION)) !== 0 || matchEnd(EMOTICON, token, 0) > 0;
}

/** The end of a web address that goes on from `at`, less the punctuation of the sentence around it. */
function urlEnd(chunk: string, at: number): number {
  URL_END.lastIndex = at;
  let end = (URL_END.exec(chunk) as RegExpExecArray).index;
  while (end > at && ".,;:!?'’)]}".includes(chunk[end - 1])) end--;
  const address = chunk.slice(at, end);
  const isOpen = address.lastIndexOf("(") > address.lastIndexOf(")");
  return skip(chunk, isOpen && chunk[end] === ")" ? end + 1 : end, MARK);
}

function addressEnd(chunk: string, at: number): number {
  const scheme = matchEnd(URL_START, chunk, at);
  if (scheme) return urlEnd(chunk, scheme);
  const host = matchEnd(EMAIL, chunk, at) || matchEnd(HOST_OR_FILE, chunk, at);
  return host && chunk[host] === "/" ? urlEnd(chunk, host) : host;
}

/** The end of digits with the separators of decimals, thousands, times and fractions. */
function numberEnd(chunk: string, at: number): number {
  let end = skip(chunk, at, DIGIT);
  if (chunk[end] === "-" || chunk[end] === "/") end = matchEnd(HYPHENATED_NUMBER, chunk, at) || end;
  while (classAt(chunk, end + 1) === DIGIT && ".,:/٫٬".includes(chunk[end]))
    end = skip(chunk, end + 1, DIGIT);
  return end;
}

/** One spelling for the apostrophes and for the hyphens that people type. */
function plain(character: string): string {
  if (character === "’" || character === "`" || character === "´") return "'";
  return character === "‐" || character === "‑" ? "-" : character;
}

/** The form in which words are looked up in the conventions. */
function keyOf(word: string): string {
  return normalize(word).toLowerCase().replace(/[’`´]/g, "'");
}

function filterRow(text: string, start: number, end: number): number {
  return ((end - start) & 7) * 32 + (text.charCodeAt(end - 1) & 31);
}

export class Splitter {
  readonly #abbreviations: Set<string>;
  readonly #clitics: string[];
  /** Those that a word with no apostrophe or hyphen may have. */
  readonly #plainClitics: string[];
  /** The lengths of each contraction's parts. */
  readonly #contractions = new Map<string, number[]>();
  /** A bit for each contraction's length, last letter and first letter, so that most words skip the map. */
  readonly #contractionFilter = new Int32Array(256);
  readonly #wordInternal: Set<string>;
  readonly #hyphenPrefixes: Set<string>;
  readonly #units: Set<string>;

  constructor(conventions: Conventions) {
    this.#abbreviations = new Set(
      conventions.abbreviations
        .map(normalize)
        .flatMap((word) => [word, word.charAt(0).toUpperCase() + word.slice(1)]),
    );
    this.#clitics = conventions.clitics.map(keyOf);
    this.#plainClitics = this.#clitics.filter((clitic) => skip(clitic, 0, WORD) === clitic.length);
    for (const contraction of conventions.contractions) {
      const parts = keyOf(contraction).trim().split(/\s+/);
      const word = parts.join("");
      this.#contractions.set(
        word,
        parts.map((part) => part.length),
      );
      // Only in ASCII do the two cases of a letter share their low bits.
      if (/^[a-z].*[a-z]$/.test(word))
        this.#contractionFilter[filterRow(word, 0, word.length)] |= 1 << word.charCodeAt(0);
      else this.#contractionFilter.fill(-1);
    }
    this.#wordInternal = new Set(conventions.wordInternal.map(plain));
    this.#hyphenPrefixes = new Set(conventions.hyphenPrefixes.map(keyOf));
    this.#units = new Set(conventions.units.map(keyOf));
  }

  /** The offset at which each token of the chunk ends. Nothing is left out, so each starts where the last ends. */
  split(chunk: string): number[] {
    const ends: number[] = [];
    for (let start = 0; start < chunk.length; start = ends[ends.length - 1]) {
      const first = skip(chunk, start, MARK);
      if (first === chunk.length) ends.push(first);
      else if (classAt(chunk, first) & WORD) this.#addWord(chunk, first, ends);
      else ends.push(skip(chunk, this.#symbolEnd(chunk, first), MARK));
    }
    return ends;
  }

  #addWord(chunk: string, start: number, ends: number[]): void {
    const runEnd = skip(chunk, start, WORD);
    const special = runEnd < chunk.length ? this.#specialEnd(chunk, start, runEnd) : 0;
    if (special) {
      ends.push(skip(chunk, special, MARK));
      return;
    }
    let end = runEnd;
    if (classAt(chunk, start) === DIGIT) {
      const digitsEnd = numberEnd(chunk, start);
      end = skip(chunk, digitsEnd, WORD);
      if (end > digitsEnd && this.#units.has(keyOf(chunk.slice(digitsEnd, end)))) {
        ends.push(digitsEnd, end);
        return;
      }
    }
    const plainEnd = end;
    while (end + 1 < chunk.length && this.#joins(chunk, start, end, end === plainEnd))
      end = skip(chunk, end + 1, WORD);
    if (this.#addContraction(chunk, start, end, ends)) return;
    if (end === plainEnd && this.#plainClitics.length === 0) ends.push(end);
    else this.#addClitics(chunk, start, end, ends);
  }

  /** The end of the address or abbreviation at `start`, or 0. Its letters and digits stop at `runEnd`. */
  #specialEnd(chunk: string, start: number, runEnd: number): number {
    if (runEnd + 1 < chunk.length && ".:@-_+%".includes(chunk[runEnd])) {
      const end = addressEnd(chunk, start) || matchEnd(DOTTED_LETTERS, chunk, start);
      if (end) return end;
    }
    if (chunk[runEnd] !== "." || chunk.startsWith("...", runEnd)) return 0;
    // The longest listed abbreviation wins, as some have stops inside.
    let found = 0;
    let end = runEnd;
    for (let part = 0; part < 4 && chunk[end] === "."; part++, end = skip(chunk, end + 1, WORD)) {
      if (this.#abbreviations.has(normalize(chunk.slice(start, end + 1)))) found = end + 1;
    }
    const isInitial = runEnd === start + 1 && classAt(chunk, start) === UPPER && chunk[start] !== "I";
    return found || (isInitial ? runEnd + 1 : 0);
  }

  /** Whether the mark at `at` is inside the word that begins at `start`. */
  #joins(chunk: string, start: number, at: number, isFirst: boolean): boolean {
    const next = classAt(chunk, at + 1);
    if (!(next & WORD)) return false;
    const mark = plain(chunk[at]);
    if (mark === "_" || (next & LETTER && this.#wordInternal.has(mark))) return true;
    // "b/c" and "n/a".
    if (mark === "/")
      return at - start === 1 && next & (LOWER | UPPER) ? !(classAt(chunk, at + 2) & WORD) : false;
    if (mark === "&") return at - start <= 2 && next === UPPER;
    return mark === "-" && isFirst && this.#hyphenPrefixes.has(keyOf(chunk.slice(start, at)));
  }

  #addContraction(chunk: string, start: number, end: number, ends: number[]): boolean {
    if (!(this.#contractionFilter[filterRow(chunk, start, end)] & (1 << chunk.charCodeAt(start))))
      return false;
    const key = keyOf(chunk.slice(start, end));
    const lengths = key.length === end - start && this.#contractions.get(key);
    if (!lengths) return false;
    let at = start;
    for (const length of lengths) {
      at += length;
      ends.push(at);
    }
    return true;
  }

  /** Adds the word, with up to three clitics split from its end: "should", "n't", "'ve". */
  #addClitics(chunk: string, start: number, end: number, ends: number[], depth = 0): void {
    for (const clitic of this.#clitics) {
      const at = end - clitic.length;
      if (depth === 3 || at <= start || !this.#hasClitic(chunk, at, clitic)) continue;
      this.#addClitics(chunk, start, at, ends, depth + 1);
      break;
    }
    ends.push(end);
  }

  #hasClitic(chunk: string, at: number, clitic: string): boolean {
    for (let index = 0; index < clitic.length; index++) {
      const unit = chunk.charCodeAt(at + index);
      const wanted = clitic.charCodeAt(index);
      if (unit === wanted || (unit >= 0x41 && unit + 0x20 === wanted)) continue;
      if (wanted !== 0x27 || plain(chunk[at + index]) !== "'") return false;
    }
    return chunk.charCodeAt(at - 1) !== ZERO_WIDTH_JOINER && classAt(chunk, at) !== MARK;
  }

  #symbolEnd(chunk: string, start: number): number {
    const kind = classAt(chunk, start);
    const character = chunk[start];
    let end = after(chunk, start);
    if (end === chunk.length) return end;
    const next = classAt(chunk, end);
    if (kind === REGION) return next === REGION ? after(chunk, end) : end;
    if (kind === EMOJI) {
      for (end = skip(chunk, end, MARK); chunk.charCodeAt(end - 1) === ZERO_WIDTH_JOINER; ) {
        if (classAt(chunk, end) !== EMOJI) break;
        end = skip(chunk, after(chunk, end), MARK);
      }
      return end;
    }
    if (start === 0 && character === "." && next === DIGIT) return numberEnd(chunk, end);
    if (kind === STOP) return skip(chunk, end, STOP);
    if (start === 0 && (character === "@" || character === "#") && next & (LOWER | UPPER | CASELESS)) {
      while (chunk[end] === "_" || classAt(chunk, end) & WORD) end = after(chunk, end);
      return end;
    }
    const face = matchEnd(EMOTICON, chunk, start);
    if (face) return face;
    for (const clitic of this.#clitics) {
      const cliticEnd = start + clitic.length;
      if (this.#hasClitic(chunk, start, clitic) && !(classAt(chunk, cliticEnd) & WORD)) return cliticEnd;
    }
    if (REPEATING.includes(character)) while (chunk[end] === character) end++;
    return end;
  }
}
