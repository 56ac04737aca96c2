/**
 * The word store maps bytes to an entry, whose address is the word's id. All that is ever worked out about a word
 * hangs from its entry: each user of the store has a field there, which is 0 until it has met the word.
 *
 *   slots     [mask + 1] u32: an entry's address, with six bits of its hash in the low bits; or 0
 *   entries   `entryBytes` each, a multiple of 64: an Entry, then the fields
 */
import { claim, Heap, rewind } from "../runtime/heap";
import { allocate } from "../runtime/host";
import { Text } from "./text";

/** What an entry's key is. Keys of different kinds are never equal. */
export enum Kind {
  /** UTF-8 text. */
  WORD = 0,
  /** The u32 ids of a token's columns, or of an n-gram's words. */
  ROW = 1 << 28,
  /** A line or other part of a file, which a format has to interpret. */
  RECORD = 2 << 28,
  /** A text that no normalisation or template function changes: a tag, or a place outside the sentence. */
  VERBATIM = 3 << 28,
}

const LENGTH_BITS: u32 = (1 << 28) - 1;

@unmanaged
export class Entry {
  /** The key's first 16 bytes, padded with zeros. Most keys have no more, so a look-up reads one cache line. */
  head: u64;
  headEnd: u64;
  /** The key's length, with its Kind. */
  size: u32;
  key: usize;
  /** The normal form, or 0 until `textOf` is asked for it. */
  text: Text;
}

@unmanaged
export class WordStore {
  slots: usize;
  mask: u32;
  count: u32;
  entryBytes: usize;
  /** Entries, and whatever else takes whole cache lines. An id's six low bits must be 0. */
  entries: Heap;
  /** What the fields point to. It is emptied with the entries. */
  data: Heap;
  /** Working space, which anything that starts on a word may rewind. */
  scratch: Heap;
  characters: usize;
  astralCharacters: usize;
}

// @inline
export function kindOf(word: Entry): Kind {
  return word.size & ~LENGTH_BITS;
}

// @inline
export function keyEnd(word: Entry): usize {
  return word.key + (word.size & LENGTH_BITS);
}

/** A row's word in some column. A word is its own only column. */
// @inline
export function columnOf(word: Entry, column: i32): Entry {
  return kindOf(word) === Kind.ROW ? load<Entry>(word.key + (column << 2)) : word;
}

/** 16 bytes of ones, then 16 of zeros. */
const MASKS = memory.data<u64>([u64.MAX_VALUE, u64.MAX_VALUE, 0, 0]);

/** Up to 16 of the `length` bytes at `start`, padded with zeros. */
// @inline
function loadPart(start: usize, length: u32): v128 {
  return v128.and(v128.load(start), v128.load(MASKS + 16 - min<u32>(length, 16)));
}

// @inline
function mix(hash: u64, part: v128): u64 {
  const low = (hash ^ i64x2.extract_lane(part, 0)) * 0x9e3779b97f4a7c15;
  return (rotl<u64>(low, 32) ^ i64x2.extract_lane(part, 1)) * 0xd6e8feb86659fd93;
}

// @inline
function hashOf(start: usize, size: u32): u32 {
  const length = size & LENGTH_BITS;
  let hash = mix((<u64>size) << 31, loadPart(start, length));
  for (let done: u32 = 16; done < length; done += 16)
    hash = mix(rotl<u64>(hash, 29), loadPart(start + done, length - done));
  return <u32>(((hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15) >> 32);
}

// @inline
function hasKey(word: Entry, start: usize, size: u32): bool {
  const length = size & LENGTH_BITS;
  const difference = v128.xor(v128.load(changetype<usize>(word)), loadPart(start, length));
  if (word.size !== size || v128.any_true(difference)) return false;
  for (let done: u32 = 16; done < length; done += 16) {
    const rest = length - done;
    if (v128.any_true(v128.xor(loadPart(word.key + done, rest), loadPart(start + done, rest)))) return false;
  }
  return true;
}

// @inline
function slotAt(words: WordStore, index: u32): usize {
  return words.slots + ((index & words.mask) << 2);
}

function growSlots(words: WordStore): void {
  const end = words.slots + ((words.mask + 1) << 2);
  let old = words.slots;
  words.mask = 4 * words.mask + 3;
  words.slots = allocate((words.mask + 1) << 2);
  for (; old < end; old += 4) {
    const word = changetype<Entry>(load<u32>(old) & ~63);
    if (changetype<usize>(word) === 0) continue;
    let index = hashOf(word.key, word.size);
    while (load<u32>(slotAt(words, index))) index++;
    store<u32>(slotAt(words, index), load<u32>(old));
  }
}

function addEntry(words: WordStore, start: usize, size: u32): Entry {
  const length = size & LENGTH_BITS;
  const address = claim(words.entries, words.entryBytes);
  const word = changetype<Entry>(address);
  v128.store(address, loadPart(start, length));
  for (let at: usize = 16; at < words.entryBytes; at += 16) v128.store(address + at, i32x4.splat(0));
  word.size = size;
  word.key = length > 16 ? claim(words.data, length) : address;
  if (length > 16) memory.copy(word.key, start, length);
  return word;
}

/** The entry for some bytes, which is added if they are new. */
export function intern(words: WordStore, start: usize, end: usize, kind: Kind): Entry {
  const size = <u32>(end - start) | kind;
  const hash = hashOf(start, size);
  let index = hash;
  for (; load<u32>(slotAt(words, index)) !== 0; index++) {
    const slot = load<u32>(slotAt(words, index));
    const word = changetype<Entry>(slot & ~63);
    if ((slot & 63) === hash >> 26 && hasKey(word, start, size)) return word;
  }
  const word = addEntry(words, start, size);
  store<u32>(slotAt(words, index), changetype<u32>(word) | (hash >> 26));
  if (++words.count > words.mask >> 1) growSlots(words);
  return word;
}

/**
 * Interns `count` keys, given as (start, end) addresses in `bounds`, and writes their ids to `target`. WebAssembly
 * has no prefetch, so each step is a loop of its own, short enough to keep many cache misses under way.
 */
export function internAll(words: WordStore, bounds: usize, count: i32, kind: Kind, target: usize): void {
  const end = target + (count << 2);
  for (let at = target, key = bounds; at < end; at += 4, key += 8) {
    const start = load<usize>(key);
    store<u32>(at, slotAt(words, hashOf(start, (load<u32>(key, 4) - start) | kind)));
  }
  for (let at = target; at < end; at += 4) store<u32>(at, load<u32>(load<usize>(at)) & ~63);
  for (let at = target, key = bounds; at < end; at += 4, key += 8) {
    const size = (load<u32>(key, 4) - load<u32>(key)) | kind;
    store<u32>(at, select<u32>(load<u32>(at), 0, load<Entry>(at).size === size));
  }
  for (let at = target, key = bounds; at < end; at += 4, key += 8) {
    const start = load<usize>(key);
    if (load<u32>(at) === 0 || !hasKey(load<Entry>(at), start, (load<u32>(key, 4) - start) | kind))
      store<Entry>(at, intern(words, start, load<usize>(key, 4), kind));
  }
}

/** Interns `count` tokens, whose `width` columns follow each other in `bounds`. It has room for their ids after them. */
export function internTokens(
  words: WordStore,
  bounds: usize,
  count: i32,
  width: i32,
  kind: Kind,
  target: usize,
): void {
  const columns = width === 1 ? target : bounds + 8 * count * width;
  internAll(words, bounds, count * width, kind, columns);
  for (let row = columns; width > 1 && count > 0; count--, row += width << 2, target += 4)
    store<Entry>(target, intern(words, row, row + (width << 2), Kind.ROW));
}

/** Forgets every word. */
export function clearWords(words: WordStore): void {
  memory.fill(words.slots, 0, (words.mask + 1) << 2);
  words.count = 0;
  rewind(words.entries);
  rewind(words.data);
}
