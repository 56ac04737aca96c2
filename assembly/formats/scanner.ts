/**
 * Bytes in, bytes out: cuts input into items (lines or words), turns them into tokens, and writes the input
 * again with tags spliced in. The input is followed by a line feed, so no search needs a bound.
 *
 *   items     [item] × 8 bytes: span id, address of its end
 *   meanings  [span] × 16 bytes: type (or SKIP or BREAK), label, and the cut's start and end, counted back
 *             from the span's end. The cut is the part that a new tag replaces; it may be empty.
 *   cuts      [token] × 8 bytes: the addresses of its cut's start and end
 */
import { hashSpan, internHashed, SpanTable, warmSpans } from "../words/spans";

const BREAK: i32 = -2;
const TAB: u8 = 9;
const LINE_FEED: u8 = 10;
const RETURN: u8 = 13;
const SPACE: u8 = 32;

@unmanaged
export class Scan {
  table: SpanTable;
  /** The next input byte to scan or to copy, and the end of the input. */
  at: usize;
  end: usize;
  lineStart: usize;
  lineCount: i32;
  /** Whether a line's first tab ends an identifier, and whether `<...>` is one item, spaces and all. */
  identifiers: i32;
  markup: i32;
  items: usize;
  itemCount: i32;
  /** Scratch for the items of one call. */
  hashes: usize;
  warmed: u32;
  meanings: usize;
  tokens: usize;
  labels: usize;
  cuts: usize;
  tokenCount: i32;
  sentenceStarts: usize;
  sentenceCount: i32;
  /** [token] → tag, and [tag + 1] → the address of its bytes. */
  tags: usize;
  tagStarts: usize;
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

// @inline
function findWordEnd(start: usize): usize {
  let at = start;
  while (true) {
    const bytes = v128.load(at);
    const gaps = v128.or(i8x16.eq(bytes, i8x16.splat(SPACE)), i8x16.eq(bytes, i8x16.splat(TAB)));
    const bits = <u32>i8x16.bitmask(gaps) | lineEndBits(at);
    if (bits !== 0) return at + ctz(bits);
    at += 16;
  }
}

/** Steps over LF, CR, CR LF, or the CR CR LF of a file converted twice. */
// @inline
function pastLineEnd(at: usize, end: usize): usize {
  if (load<u8>(at) === LINE_FEED) return at + 1;
  if (load<u8>(at, 1) === LINE_FEED) return at + 2;
  return load<u16>(at, 1) === 0x0a0d && at + 2 < end ? at + 3 : at + 1;
}

/** Notes the `index`th item of this call. Until `internItems`, it holds its start in place of its span id. */
// @inline
function noteItem(items: usize, hashes: usize, index: i32, start: usize, end: usize): void {
  store<usize>(items + (index << 3), start);
  store<usize>(items + (index << 3), end, 4);
  store<u32>(hashes + (index << 2), hashSpan(start, <u32>(end - start)));
}

/** Gives the noted items their span ids, and counts them in. */
function internItems(scan: Scan, items: usize, count: i32): void {
  const table = scan.table;
  const hashes = scan.hashes;
  scan.warmed = warmSpans(table, hashes, count);
  for (let index = 0; index < count; index++) {
    const start = load<u32>(items + (index << 3));
    const length = load<u32>(items + (index << 3), 4) - start;
    store<i32>(items + (index << 3), internHashed(table, start, length, load<u32>(hashes + (index << 2))));
  }
  scan.itemCount += count;
}

/** Makes an item of each line, until it has made `most` or the input ends. */
export function scanLines(scan: Scan, most: i32): void {
  const end = scan.end;
  const hashes = scan.hashes;
  const items = scan.items + (scan.itemCount << 3);
  let at = scan.at;
  let count = 0;
  for (; count < most && at < end; count++) {
    const lineEnd = findLineEnd(at);
    noteItem(items, hashes, count, at, lineEnd);
    at = pastLineEnd(lineEnd, end);
  }
  scan.at = at;
  scan.lineCount += count;
  internItems(scan, items, count);
}

/** Just past the line's first tab, or `start` if it has none. */
function findIdentifierEnd(start: usize): usize {
  const lineEnd = findLineEnd(start);
  for (let at = start; at < lineEnd; at++) if (load<u8>(at) === TAB) return at + 1;
  return start;
}

/** The end of a markup element such as `<Sentence id=1>`, or else of the word. */
function findMarkupEnd(start: usize): usize {
  let at = start + 1;
  while (true) {
    const byte = load<u8>(at);
    if (byte === 62 && load<u8>(at, 1) <= SPACE) return at + 1;
    if (byte === 60 || byte === 62 || byte === LINE_FEED || byte === RETURN) return findWordEnd(start);
    at++;
  }
}

/** Makes an item of each word and an empty one of each line end. An identifier keeps its tab. */
export function scanWords(scan: Scan, most: i32): void {
  const end = scan.end;
  const hashes = scan.hashes;
  const items = scan.items + (scan.itemCount << 3);
  let at = scan.at;
  let count = 0;
  for (; count < most && at < end; count++) {
    let wordEnd = scan.identifiers && at === scan.lineStart ? findIdentifierEnd(at) : at;
    if (wordEnd === at) {
      while (load<u8>(at) === SPACE || load<u8>(at) === TAB) at++;
      wordEnd = scan.markup && load<u8>(at) === 60 ? findMarkupEnd(at) : findWordEnd(at);
    }
    noteItem(items, hashes, count, at, wordEnd);
    if (wordEnd === at) {
      at = pastLineEnd(at, end);
      scan.lineStart = at;
      scan.lineCount++;
    } else at = wordEnd + <usize>(load<u8>(wordEnd) === SPACE);
  }
  scan.at = at;
  internItems(scan, items, count);
}

/** Appends the tokens and the sentence ends among these items. No sentence is left empty. */
export function gatherTokens(scan: Scan, first: i32, last: i32): void {
  const items = scan.items;
  const meanings = scan.meanings;
  const tokens = scan.tokens;
  const labels = scan.labels;
  const cuts = scan.cuts;
  let token = scan.tokenCount;
  for (let item = first; item < last; item++) {
    const meaning = meanings + (load<u32>(items + (item << 3)) << 4);
    const type = load<i32>(meaning);
    if (type >= 0) {
      const end = load<u32>(items + (item << 3), 4);
      store<i32>(tokens + (token << 2), type);
      store<i32>(labels + (token << 2), load<i32>(meaning, 4));
      store<u32>(cuts + (token << 3), end - load<u32>(meaning, 8));
      store<u32>(cuts + (token << 3), end - load<u32>(meaning, 12), 4);
      token++;
    } else if (type === BREAK && token > load<i32>(scan.sentenceStarts + (scan.sentenceCount << 2))) {
      store<i32>(scan.sentenceStarts + (++scan.sentenceCount << 2), token);
    }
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

/** Writes the input from `at` through these tokens, with each one's cut replaced by its tag. */
export function spliceTags(scan: Scan, first: i32, last: i32): void {
  const cuts = scan.cuts;
  const tags = scan.tags;
  const tagStarts = scan.tagStarts;
  let at = scan.at;
  let output = scan.output;
  for (let token = first; token < last; token++) {
    output = copyLoosely(output, at, load<usize>(cuts + (token << 3)));
    at = load<usize>(cuts + (token << 3), 4);
    const tag = tagStarts + (load<u32>(tags + (token << 2)) << 2);
    output = copyLoosely(output, load<usize>(tag), load<usize>(tag, 4));
  }
  scan.at = at;
  scan.output = output;
}
