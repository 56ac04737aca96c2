/**
 * Bytes in, bytes out: cuts input into items (lines or words), turns them into tokens, and writes the input
 * again with tags spliced in. The input is followed by a line feed, so no search needs a bound.
 *
 *   bounds   [item] × 8 bytes: the addresses of its start and end
 *   items    [item] → its entry in the word store: a Record or, in input of bare words, the word itself
 *   cuts     [token] × 8 bytes: the start and end of the part that a new tag replaces, which may be empty
 */
import { Entry, keyEnd } from "../../words/store";

/** In place of a token: the item is passed over, or it ends the sentence. */
const SKIP: i32 = -1;
const BREAK: i32 = -2;
const TAB: u8 = 9;
const LINE_FEED: u8 = 10;
const RETURN: u8 = 13;
const SPACE: u8 = 32;

/** What a format made of a distinct item. It is no word, so it has the use of the fields of its entry. */
@unmanaged
export class Record extends Entry {
  /** The number of the syntax that it was read with. */
  syntax: i32;
  token: i32;
  label: i32;
  opensSentence: i32;
  /** The cut's start and end, counted back from the item's end. */
  cutStart: u32;
  cutEnd: u32;
}

@unmanaged
export class ItemScan {
  /** The next input byte to scan or to copy, and the end of the input. */
  at: usize;
  end: usize;
  lineStart: usize;
  lineCount: i32;
  /** Whether a line's first tab ends an identifier, whether `<...>` is one item, and whether items are bare words. */
  identifiers: i32;
  markup: i32;
  isBare: i32;
  bounds: usize;
  items: usize;
  itemCount: i32;
  tokens: usize;
  labels: usize;
  cuts: usize;
  tokenCount: i32;
  sentenceStarts: usize;
  sentenceCount: i32;
  output: usize;
}

/** A bit for each of 16 bytes that ends a line. */
// @inline
function lineEndBits(at: usize): u32 {
  const bytes = v128.load(at);
  return i8x16.bitmask(
    v128.or(i8x16.eq(bytes, i8x16.splat(LINE_FEED)), i8x16.eq(bytes, i8x16.splat(RETURN))),
  );
}

/** Looking at 64 bytes at once ends most searches in one step, with no branch that depends on the length. */
// @inline
function findLineEnd(start: usize): usize {
  let at = start;
  while (true) {
    const low = lineEndBits(at) | (lineEndBits(at + 16) << 16);
    const high = lineEndBits(at + 32) | (lineEndBits(at + 48) << 16);
    const bits = <u64>low | ((<u64>high) << 32);
    if (bits !== 0) return at + <usize>ctz(bits);
    at += 64;
  }
}

/** A bit for each of 64 bytes that ends a word. */
// @inline
function wordEndBits(at: usize): u64 {
  let bits: u64 = 0;
  for (let part: usize = 0; part < 64; part += 16) {
    const bytes = v128.load(at + part);
    const gaps = v128.or(i8x16.eq(bytes, i8x16.splat(SPACE)), i8x16.eq(bytes, i8x16.splat(TAB)));
    bits |= (<u64>(<u32>i8x16.bitmask(gaps) | lineEndBits(at + part))) << part;
  }
  return bits;
}

/** Steps over LF, CR, CR LF, or the CR CR LF of a file converted twice. */
// @inline
function pastLineEnd(at: usize, end: usize): usize {
  if (load<u8>(at) === LINE_FEED) return at + 1;
  if (load<u8>(at, 1) === LINE_FEED) return at + 2;
  return load<u16>(at, 1) === 0x0a0d && at + 2 < end ? at + 3 : at + 1;
}

/** Files that were joined end to end have byte-order marks within them. */
// @inline
function pastMarks(at: usize): usize {
  while (load<u32>(at) << 8 === 0xbfbbef00) at += 3;
  return at;
}

// @inline
function addItem(scan: ItemScan, start: usize, end: usize): void {
  store<u64>(scan.bounds + (scan.itemCount++ << 3), <u64>start | ((<u64>end) << 32));
}

/** Makes an item of each line, until it has made `most` or the input ends. */
export function scanLines(scan: ItemScan, most: i32): void {
  let at = scan.at;
  for (; most > 0 && at < scan.end; most--, scan.lineCount++) {
    const lineEnd = findLineEnd(at);
    addItem(scan, pastMarks(at), lineEnd);
    at = pastLineEnd(lineEnd, scan.end);
  }
  scan.at = at;
}

/** Just past the line's first tab, or `start` if it has none. */
function findIdentifierEnd(start: usize): usize {
  const lineEnd = findLineEnd(start);
  for (let at = start; at < lineEnd; at++) if (load<u8>(at) === TAB) return at + 1;
  return start;
}

/** The end of a markup element such as `<Sentence id=1>`, or else `start`. */
function findMarkupEnd(start: usize): usize {
  let at = start + 1;
  while (true) {
    const byte = load<u8>(at);
    if (byte === 62 && load<u8>(at, 1) <= SPACE) return at + 1;
    if (byte === 60 || byte === 62 || byte === LINE_FEED || byte === RETURN) return start;
    at++;
  }
}

/** Makes an item of each word and an empty one of each line end. An identifier keeps its tab. */
export function scanWords(scan: ItemScan, most: i32): void {
  const end = scan.end;
  let at = scan.at;
  // The word ends in the 64 bytes from `window` serve for several words.
  let window = at;
  let ends = wordEndBits(window);
  for (; most > 0 && at < end; most--) {
    let wordEnd = scan.identifiers && at === scan.lineStart ? findIdentifierEnd(at) : at;
    if (wordEnd === at) {
      for (at = pastMarks(at); load<u8>(at) === SPACE || load<u8>(at) === TAB; ) at = pastMarks(at + 1);
      wordEnd = scan.markup && load<u8>(at) === 60 ? findMarkupEnd(at) : at;
    }
    if (wordEnd === at) {
      while (wordEnd - window >= 64 || ends >> (wordEnd - window) === 0) {
        window = wordEnd = max(wordEnd, window + 64);
        ends = wordEndBits(window);
      }
      wordEnd += <usize>ctz(ends >> (wordEnd - window));
    }
    addItem(scan, at, wordEnd);
    if (wordEnd === at) {
      at = pastLineEnd(at, end);
      scan.lineStart = at;
      scan.lineCount++;
    } else at = wordEnd + <usize>(load<u8>(wordEnd) === SPACE);
  }
  scan.at = at;
}

/** Marks the records that this syntax has yet to read, lists their items in `fresh`, and writes out a line for each. */
export function copyNewRecords(scan: ItemScan, syntax: i32, fresh: usize): void {
  for (let item = 0, count = 0; item < scan.itemCount; item++) {
    const record = load<Record>(scan.items + (item << 2));
    if (record.syntax === syntax) continue;
    record.syntax = syntax;
    store<i32>(fresh + (count++ << 2), item);
    scan.output = copyLoosely(scan.output, record.key, keyEnd(record)) + 1;
    store<u8>(scan.output - 1, LINE_FEED);
  }
}

/** Appends the tokens and the sentence ends among these items. No sentence is left empty. */
export function gatherTokens(scan: ItemScan, first: i32, last: i32): void {
  let token = scan.tokenCount;
  for (let item = first; item < last; item++) {
    const end = load<u32>(scan.bounds + (item << 3), 4);
    const record = load<Record>(scan.items + (item << 2));
    let found = load<u32>(scan.bounds + (item << 3)) === end ? BREAK : changetype<i32>(record);
    if (!scan.isBare) found = record.token;
    if (found === SKIP) continue;
    const isBreak = found === BREAK || (!scan.isBare && record.opensSentence);
    if (isBreak && token > load<i32>(scan.sentenceStarts + (scan.sentenceCount << 2)))
      store<i32>(scan.sentenceStarts + (++scan.sentenceCount << 2), token);
    if (found === BREAK) continue;
    store<i32>(scan.tokens + (token << 2), found);
    store<u32>(scan.cuts + (token << 3), scan.isBare ? end : end - record.cutStart);
    store<u32>(scan.cuts + (token << 3), scan.isBare ? end : end - record.cutEnd, 4);
    if (!scan.isBare) store<i32>(scan.labels + (token << 2), record.label);
    token++;
  }
  scan.tokenCount = token;
}

/** Copies in whole blocks of 64 bytes, which beats an exact copy for short spans. Gives the copy's end. */
// @inline
function copyLoosely(target: usize, from: usize, to: usize): usize {
  const length = to - from;
  let done: usize = 0;
  do {
    v128.store(target + done, v128.load(from + done));
    v128.store(target + done, v128.load(from + done, 16), 16);
    v128.store(target + done, v128.load(from + done, 32), 32);
    v128.store(target + done, v128.load(from + done, 48), 48);
    done += 64;
  } while (done < length);
  return target + length;
}

/** Writes the input from `at` through these tokens, with each one's cut replaced by the word `tags[label]`. */
export function spliceTags(scan: ItemScan, tags: usize, first: i32, last: i32): void {
  const cuts = scan.cuts;
  const labels = scan.labels;
  let at = scan.at;
  let output = scan.output;
  for (let token = first; token < last; token++) {
    output = copyLoosely(output, at, load<usize>(cuts + (token << 3)));
    at = load<usize>(cuts + (token << 3), 4);
    const tag = load<Entry>(tags + (load<u32>(labels + (token << 2)) << 2));
    output = copyLoosely(output, tag.key, keyEnd(tag));
  }
  scan.at = at;
  scan.output = output;
}

/** Writes a line for each of `count` sentences of raw text. `tags` is [label] → the word to follow a token, with a space. */
export function writeTaggedLines(
  places: usize,
  starts: usize,
  count: i32,
  labels: usize,
  tags: usize,
  target: usize,
): usize {
  for (let token = load<i32>(starts); count > 0; count--, starts += 4) {
    for (const last = load<i32>(starts, 4); token < last; token++) {
      const tag = load<Entry>(tags + (load<i32>(labels + (token << 2)) << 2));
      target = copyLoosely(target, load<usize>(places + (token << 3)), load<usize>(places + (token << 3), 4));
      target = copyLoosely(target, tag.key, keyEnd(tag));
    }
    store<u8>(target - 1, 0x0a);
  }
  return target;
}
