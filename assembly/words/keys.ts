/**
 * A table from 64-bit keys, the hashes of texts, to 32-bit values. It is open-addressed, in buckets of one cache line:
 *
 *   0 four low halves    16 four high halves    32 four values    48 count    52 a bit for each key that spilled onwards
 */
@unmanaged
export class KeyTable {
  buckets: usize;
  bucketCount: u32;
  size: i32;
}

// @inline
function homeOf(key: u64, buckets: usize, bucketCount: u64): usize {
  return buckets + ((<usize>((((key * 0x9e3779b97f4a7c15) >> 32) * bucketCount) >> 32)) << 6);
}

// @inline
function nextBucket(table: KeyTable, bucket: usize): usize {
  return bucket + 64 === table.buckets + (table.bucketCount << 6) ? table.buckets : bucket + 64;
}

/** One of 32 bits, so that the search for an absent key seldom has to leave its first bucket. */
// @inline
function spillBit(key: u64): i32 {
  return 1 << (<i32>(key >> 59));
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
function valueFrom(table: KeyTable, bucket: usize, key: u64): i32 {
  let value = valueIn(bucket, key);
  while (load<i32>(bucket, 52) & select<i32>(0, spillBit(key), value !== 0)) {
    bucket = nextBucket(table, bucket);
    value = valueIn(bucket, key);
  }
  return value;
}

/** A key's value, or 0 if it is absent. */
export function findKey(table: KeyTable, key: u64): i32 {
  return valueFrom(table, homeOf(key, table.buckets, table.bucketCount), key);
}

/** Writes each key's value to every `step`th byte of `values`. */
export function findKeys(table: KeyTable, keys: usize, count: i32, values: usize, step: usize): void {
  const buckets = table.buckets;
  const bucketCount = <u64>table.bucketCount;
  // WebAssembly has no prefetch, but a loop this short keeps many cache misses under way at once.
  let touched = 0;
  for (let key = keys, end = keys + (count << 3); key < end; key += 8)
    touched |= load<i32>(homeOf(load<u64>(key), buckets, bucketCount));
  if (count > 0) store<i32>(values, touched);
  for (const end = keys + (count << 3); keys < end; keys += 8, values += step) {
    const key = load<u64>(keys);
    store<i32>(values, valueFrom(table, homeOf(key, buckets, bucketCount), key));
  }
}

/** The value of a key, which is stored with `value` (not 0) if it is absent. The caller leaves room. */
// @inline
function findOrInsert(table: KeyTable, key: u64, value: i32): i32 {
  let bucket = homeOf(key, table.buckets, table.bucketCount);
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
