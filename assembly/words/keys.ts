/**
 * A table from 64-bit keys, the hashes of texts, to 32-bit values. It is open-addressed, in buckets of one cache line:
 *
 *   0 four low halves    16 four high halves    32 four values    48 count    52 a bit for each key that spilled onwards
 *
 * Most keys that are asked for are absent. A filter, small enough to stay in cache, turns nearly all of those away:
 * each key sets two bits in one of its 32-bit words.
 */
@unmanaged
export class KeyTable {
  buckets: usize;
  bucketCount: u32;
  size: i32;
  /** u32 [bucketCount / 2 + 1] */
  filter: usize;
}

/** A polynomial hash of a short text has poor high bits, so buckets and bits are chosen by this. */
// @inline
function scramble(key: u64): u64 {
  return key * 0x9e3779b97f4a7c15;
}

/** The index of the first bucket to search. */
// @inline
function homeOf(key: u64, bucketCount: u64): usize {
  return <usize>(((scramble(key) >> 32) * bucketCount) >> 32);
}

// @inline
function filterBits(key: u64): u32 {
  return (1 << (<u32>(scramble(key) >> 32))) | (1 << (<u32>(scramble(key) >> 27)));
}

// @inline
function mayHold(filter: usize, home: usize, key: u64): bool {
  return (filterBits(key) & ~load<u32>(filter + ((home >> 1) << 2))) === 0;
}

// @inline
function nextBucket(table: KeyTable, bucket: usize): usize {
  return bucket + 64 === table.buckets + (table.bucketCount << 6) ? table.buckets : bucket + 64;
}

/** One of 32 bits, so that the search for an absent key seldom has to leave its first bucket. */
// @inline
function spillBit(key: u64): i32 {
  return 1 << (<i32>(scramble(key) >> 22));
}

/** The key's value in this bucket, or 0. A miss selects lane 4, the count, and masks it out: no branch. */
// @inline
function valueIn(bucket: usize, key: u64): i32 {
  const first = i32x4.eq(v128.load(bucket), i32x4.splat(<i32>key));
  const second = i32x4.eq(v128.load(bucket, 16), i32x4.splat(<i32>(key >> 32)));
  const lane = ctz(i32x4.bitmask(v128.and(first, second)) | 16);
  return load<i32>(bucket + (lane << 2), 32) & ((lane - 4) >> 31);
}

// @inline
function valueFrom(table: KeyTable, home: usize, key: u64): i32 {
  let bucket = table.buckets + (home << 6);
  let value = valueIn(bucket, key);
  while (load<i32>(bucket, 52) & select<i32>(0, spillBit(key), value !== 0)) {
    bucket = nextBucket(table, bucket);
    value = valueIn(bucket, key);
  }
  return value;
}

/** A key's value, or 0 if it is absent. */
export function findKey(table: KeyTable, key: u64): i32 {
  const home = homeOf(key, table.bucketCount);
  return mayHold(table.filter, home, key) ? valueFrom(table, home, key) : 0;
}

/** Keys that pass the filter wait here, this many at most: the key, its bucket's index and its value's address. */
const MOST_WAITING = 256;
const WAITING = memory.data(16 * MOST_WAITING + 16, 16);

/** Writes each key's value to every `step`th byte of `values`. */
export function findKeys(table: KeyTable, keys: usize, count: i32, values: usize, step: usize): void {
  const filter = table.filter;
  const buckets = table.buckets;
  const bucketCount = <u64>table.bucketCount;
  for (; count > 0; count -= MOST_WAITING) {
    let last = WAITING;
    for (const end = keys + (min(count, MOST_WAITING) << 3); keys < end; keys += 8, values += step) {
      const key = load<u64>(keys);
      const home = homeOf(key, bucketCount);
      store<i32>(values, 0);
      store<u64>(last, key);
      store<usize>(last, home, 8);
      store<usize>(last, values, 12);
      last += (<usize>mayHold(filter, home, key)) << 4;
    }
    // WebAssembly has no prefetch, but a loop this short keeps many cache misses under way at once.
    let touched = 0;
    for (let at = WAITING; at < last; at += 16) touched |= load<i32>(buckets + (load<usize>(at, 8) << 6));
    store<i32>(last, touched);
    for (let at = WAITING; at < last; at += 16)
      store<i32>(load<usize>(at, 12), valueFrom(table, load<usize>(at, 8), load<u64>(at)));
  }
}

/** The value of a key, which is stored with `value` (not 0) if it is absent. The caller leaves room. */
// @inline
function findOrInsert(table: KeyTable, key: u64, value: i32): i32 {
  const home = homeOf(key, table.bucketCount);
  let bucket = table.buckets + (home << 6);
  while (true) {
    const found = valueIn(bucket, key);
    if (found !== 0) return found;
    const count = load<i32>(bucket, 48);
    if (count < 4) {
      const slot = bucket + (count << 2);
      store<i32>(slot, <i32>key);
      store<i32>(slot, <i32>(key >> 32), 16);
      store<i32>(slot, value, 32);
      store<i32>(bucket, count + 1, 48);
      const word = table.filter + ((home >> 1) << 2);
      store<u32>(word, load<u32>(word) | filterBits(key));
      table.size++;
      return value;
    }
    store<i32>(bucket, load<i32>(bucket, 52) | spillBit(key), 52);
    bucket = nextBucket(table, bucket);
  }
}

/** Stores each key with its value. Keys with the value 0 are left out. */
export function storeKeys(table: KeyTable, keys: usize, count: i32, values: usize): void {
  for (let index = 0; index < count; index++) {
    const value = load<i32>(values + (index << 2));
    if (value !== 0) findOrInsert(table, load<u64>(keys + (index << 3)), value);
  }
}

/**
 * Like findKeys, but numbers absent keys from 1 in order of appearance. For the key numbered n it keeps the key
 * in `known[n - 1]`, to fill a larger table from, and `first` plus its index in `origins[n - 1]`.
 */
export function numberKeys(
  table: KeyTable,
  keys: usize,
  count: i32,
  values: usize,
  step: usize,
  known: usize,
  origins: usize,
  first: i32,
): void {
  for (let index = 0; index < count; index++, keys += 8, values += step) {
    const size = table.size;
    store<u64>(known + (size << 3), load<u64>(keys));
    store<i32>(origins + (size << 2), first + index);
    store<i32>(values, findOrInsert(table, load<u64>(keys), size + 1));
  }
}
