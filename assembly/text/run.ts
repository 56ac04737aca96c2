/** A run is the text between two spaces. This is what the rules can find out about the one they are splitting. */
import { claim, rewind } from "../runtime/heap";
import { ask } from "../runtime/host";
import { addProperties, propertiesOf } from "../words/characters";
import { decodeText } from "../words/spelling";
import { WordStore } from "../words/store";
import { lengthOf, pointAt, startOf, Text, unitAt, unitsIn } from "../words/text";

/** A character is in at most one class. src/text/token-classes.ts has their tests, and the signatures. */
export const LOWER = 1 << 9;
export const UPPER = 1 << 10;
export const CASELESS = 1 << 11;
export const DIGIT = 1 << 12;
/** Belongs to the character before it: vowel signs, ZWJ and ZWNJ, skin tones, variation selectors. */
export const MARK = 1 << 13;
export const EMOJI = 1 << 14;
/** Half of a flag emoji. */
export const REGION = 1 << 15;
/** May end a sentence. */
export const STOP = 1 << 16;
/** A closing bracket or quotation mark. */
export const CLOSER = 1 << 17;
export const LETTER = LOWER | UPPER | CASELESS;
export const WORD = LETTER | DIGIT | MARK;
const SIGNATURE_SHIFT = 18;
const SIGNATURES = 2048;
const SIGNATURE_BITS = (SIGNATURES - 1) << SIGNATURE_SHIFT;
const CLASS_BITS = (1 << SIGNATURE_SHIFT) - LOWER;

const FULL_STOP = 0x2e;
export const ZWJ = 0x200d;

/** Those of src/text/lists.ts and then of patterns.ts, in their order, and last a character's bits. */
export enum Question {
  ABBREVIATION,
  CLITIC,
  CONTRACTION,
  WORD_INTERNAL,
  HYPHEN_PREFIX,
  UNIT,
  STARTER,
  WHOLE_WORD,
  ADDRESS,
  HYPHENATED_NUMBER,
  EMOTICON,
  REFERENCE,
  CHARACTER,
}

@unmanaged
export class Run {
  text: Text;
  words: WordStore;
  /** The store's number for the first Question. */
  questions: i32;
  /** [signature] u8: a bit for each list that has a word with it. */
  filter: usize;
  longestClitic: i32;
  longestWholeWord: i32;
  /** The offset that a question is about. */
  at: i32;
  /** Whether the host has the text already. */
  isTold: i32;
  /** The last "@", or letter after a full stop. Only an address with a scheme can start after it. */
  lastLink: i32;
  /** [unit] i32, from -1 to 3 past the end: its class, between the count of ZWJs and the sum of signatures before it. */
  classes: usize;
  /** Where the rules write the i32 offset at which the next token ends. */
  ends: usize;

  /** Starts on some bytes, in the store's scratch space. */
  open(start: usize, end: usize): void {
    const words = this.words;
    rewind(words.scratch);
    const text = decodeText(words, start, end);
    this.text = text;
    this.isTold = this.lastLink = 0;
    this.classes = claim(words.scratch, (lengthOf(text) + 4) << 3) + 4;
    this.ends = this.firstEnd;
    let properties = 0;
    for (let at = -1, sum = 0, next = 0; at < lengthOf(text) + 4; at++) {
      const before = sum;
      if (at === next) {
        const point = at < lengthOf(text) ? pointAt(text, at) : 0x20;
        properties = this.describe(point, at);
        sum = (sum + (properties & SIGNATURE_BITS) + <i32>(point === ZWJ)) & ~CLASS_BITS;
        next += unitsIn(point);
        if (point === 0x40 || (this.unitAt(at - 1) === FULL_STOP && properties & LETTER)) this.lastLink = at;
      }
      store<i32>(this.classes + (at << 2), (properties & CLASS_BITS) | before);
    }
  }

  /** A character's class and signature, which are added to its properties when they are first needed. */
  // @inline
  describe(point: u32, at: i32): i32 {
    if (at >= this.length) return 0;
    const known = propertiesOf(this.words, point) & (CLASS_BITS | SIGNATURE_BITS);
    if (known) return known;
    const found =
      <i32>ask(this.questions + Question.CHARACTER, startOf(this.text) + (at << 1), unitsIn(point)) * LOWER;
    addProperties(this.words, point, found);
    return found;
  }

  // @inline
  get length(): i32 {
    return lengthOf(this.text);
  }

  /** Where the first token's end is written. */
  // @inline
  get firstEnd(): usize {
    return this.classes + ((this.length + 4) << 2);
  }

  /** It is 0 outside the run. */
  unitAt(at: i32): u32 {
    return <u32>at < <u32>this.length ? unitAt(this.text, at) : 0;
  }

  has(at: i32, characters: string): bool {
    const unit = this.unitAt(at);
    for (let index = 0; index < characters.length; index++)
      if (load<u16>(changetype<usize>(characters) + (index << 1)) === unit) return true;
    return false;
  }

  // @inline
  classAt(at: i32): i32 {
    return load<i32>(this.classes + (at << 2));
  }

  after(at: i32): i32 {
    return at + unitsIn(pointAt(this.text, at));
  }

  /** The offset after the characters from `at` whose classes are in `mask`. */
  skip(at: i32, mask: i32): i32 {
    while (this.classAt(at) & mask) at++;
    return at;
  }

  /**
   * What a list says of a part of the run, or 0. The host knows the spellings, and is asked only if a listed word
   * has the same signature. A ZWJ may make another letter of the one before it, so then the signature says nothing.
   */
  lookUp(list: Question, start: i32, end: i32): i32 {
    const signature =
      ((this.classAt(end) >> SIGNATURE_SHIFT) - (this.classAt(start) >> SIGNATURE_SHIFT)) & (SIGNATURES - 1);
    const hasJoiner = (this.classAt(start) ^ this.classAt(end)) & (LOWER - 1);
    if (!hasJoiner && !(load<u8>(this.filter + signature) & (1 << list))) return 0;
    return <i32>ask(this.questions + list, startOf(this.text) + (start << 1), end - start);
  }

  /** The end of a pattern's match at `at`, or 0. The host is given the run only once, which keeps a long one linear. */
  matchEnd(pattern: Question, at: i32): i32 {
    const length = this.isTold ? 0 : this.length;
    this.isTold = 1;
    this.at = at;
    return <i32>ask(this.questions + pattern, startOf(this.text), length);
  }
}
