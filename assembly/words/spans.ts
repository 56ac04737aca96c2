/**
 * Numbers distinct byte strings, such as lines or words, so that each is decoded and examined only once.
 *
 *   slots    [mask + 1] × 16 bytes: hash, id + 1 (0 if free), offset in `store`, length
 *   store    the bytes of every distinct span, each followed by a line feed, in order of id
 */

@unmanaged
export class SpanTable {
  slots: usize;
  mask: u32;
  count: i32;
  store: usize;
  storeUsed: u32;
}

const MIXER: u64 = 0x9e3779b97f4a7c15;

/** The `length` bytes at `at`, for a length from 0 to 8, as an integer. */
// @inline
function loadPartial(at: usize, length: u32): u64 {
  return select<u64>(0, load<u64>(at) << (<u64>(8 - length) * 8), length === 0);
}

// @inline
export function hashSpan(start: usize, length: u32): u32 {
  let hash = <u64>length;
  let done: u32 = 0;
  for (; done + 8 < length; done += 8) hash = rotl<u64>((hash ^ load<u64>(start + done)) * MIXER, 29);
  hash = (hash ^ loadPartial(start + done, length - done)) * MIXER;
  return <u32>(((hash ^ (hash >> 32)) * MIXER) >> 32);
}

// @inline
function sameBytes(first: usize, second: usize, length: u32): bool {
  let done: u32 = 0;
  while (true) {
    const equal = i8x16.bitmask(i8x16.eq(v128.load(first + done), v128.load(second + done)));
    const matching = <u32>ctz(~equal);
    if (done + matching >= length) return true;
    if (matching < 16) return false;
    done += 16;
  }
}

/** The id of a span. A new one gets `table.count`. The caller leaves room in the slots and the store. */
// @inline
export function internHashed(table: SpanTable, start: usize, length: u32, hash: u32): i32 {
  let index = hash;
  while (true) {
    const slot = table.slots + ((index & table.mask) << 4);
    const id = load<i32>(slot, 4) - 1;
    if (id < 0) {
      memory.copy(table.store + table.storeUsed, start, length);
      store<u32>(slot, hash);
      store<i32>(slot, ++table.count, 4);
      store<u32>(slot, table.storeUsed, 8);
      store<u32>(slot, length, 12);
      store<u8>(table.store + table.storeUsed + length, 10);
      table.storeUsed += length + 1;
      return table.count - 1;
    }
    const isAlike = load<u32>(slot) === hash && load<u32>(slot, 12) === length;
    if (isAlike && sameBytes(table.store + load<u32>(slot, 8), start, length)) return id;
    index++;
  }
}

// @inline
export function internSpan(table: SpanTable, start: usize, length: u32): i32 {
  return internHashed(table, start, length, hashSpan(start, length));
}

/**
 * Brings into the cache what looking up these hashes will read. A loop this short has dozens of misses under way
 * at once, where the look-ups would wait for each in turn. The result only keeps the loads from being dropped.
 */
export function warmSpans(table: SpanTable, hashes: usize, count: i32): u32 {
  const slots = table.slots;
  const mask = table.mask;
  const bytes = table.store;
  let sum: u32 = 0;
  for (let item = 0; item < count; item++)
    sum += load<u32>(slots + ((load<u32>(hashes + (item << 2)) & mask) << 4));
  for (let item = 0; item < count; item++) {
    const slot = slots + ((load<u32>(hashes + (item << 2)) & mask) << 4);
    const stored = bytes + load<u32>(slot, 8);
    sum += load<u8>(stored) + load<u8>(stored + load<u32>(slot, 12));
  }
  return sum;
}

/** Moves the table's entries into zeroed `slots`, of which there are `mask + 1`. */
export function rehashSpans(table: SpanTable, slots: usize, mask: u32): void {
  for (let old: u32 = 0; old <= table.mask; old++) {
    const entry = v128.load(table.slots + (old << 4));
    if (i32x4.extract_lane(entry, 1) === 0) continue;
    let index = <u32>i32x4.extract_lane(entry, 0);
    while (load<i32>(slots + ((index & mask) << 4), 4) !== 0) index++;
    v128.store(slots + ((index & mask) << 4), entry);
  }
  table.slots = slots;
  table.mask = mask;
}
