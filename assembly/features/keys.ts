/**
 * Attribute names as 64-bit fingerprints, so that no string is built for a feature.
 *
 * A string's fingerprint is a pair of polynomial hashes mod 2^32, and h(ab) = h(a) · p^|b| + h(b). An atom
 * (one word, suffix or literal) is stored as 16 bytes, [h1, h2, p1^length, p2^length], and the fingerprint of
 * an expanded template follows from its atoms. Equal strings get equal keys however they were put together.
 *
 * A key table is open-addressed, in buckets of one cache line:
 *   0 four h1    16 four h2    32 four values    48 count    52 a bit for each key that spilled onwards
 */

@unmanaged
export class KeyTable {
  buckets: usize;
  bucketCount: u32;
  size: i32;
}

/** Sets `count` keys to the fingerprint of the atom at `literal`. */
export function startKeys(keys: usize, count: i32, literal: usize): void {
  const key = v128.load64_splat(literal);
  for (const end = keys + (count << 3); keys < end; keys += 16) v128.store(keys, key);
}

/** Appends to key i the atom `ids[i]`, then the atom at `literal`. Ids may be negative. */
export function extendKeys(keys: usize, count: i32, atoms: usize, ids: usize, literal: usize): void {
  const literalHash = v128.load64_splat(literal);
  const literalPower = v128.load64_splat(literal, 8);
  const end = ids + (count << 2);
  for (; ids < end; ids += 8, keys += 16) {
    const first = v128.load(atoms + (load<i32>(ids) << 4));
    const second = v128.load(atoms + (select<i32>(load<i32>(ids, 4), 0, ids + 4 < end) << 4));
    const hashes = v128.shuffle<i64>(first, second, 0, 2);
    const powers = v128.shuffle<i64>(first, second, 1, 3);
    const joined = i32x4.add(i32x4.mul(v128.load(keys), powers), hashes);
    v128.store(keys, i32x4.add(i32x4.mul(joined, literalPower), literalHash));
  }
}

// @inline
function homeOf(key: usize, buckets: usize, bucketCount: u64): usize {
  return buckets + ((<usize>((((load<u64>(key) * 0x9e3779b97f4a7c15) >> 32) * bucketCount) >> 32)) << 6);
}

// @inline
function nextBucket(table: KeyTable, bucket: usize): usize {
  return bucket + 64 === table.buckets + (table.bucketCount << 6) ? table.buckets : bucket + 64;
}

/** One of 32 bits, so that the search for an absent key seldom has to leave its first bucket. */
// @inline
function spillBit(key: usize): i32 {
  return 1 << (load<u32>(key, 4) >> 27);
}

/** The key's value in this bucket, or 0. A miss selects lane 4, the count, and masks it out: no branch. */
// @inline
function valueIn(bucket: usize, key: usize): i32 {
  const first = i32x4.eq(v128.load(bucket), v128.load32_splat(key));
  const second = i32x4.eq(v128.load(bucket, 16), v128.load32_splat(key, 4));
  const lane = ctz(i32x4.bitmask(v128.and(first, second)) | 16);
  return load<i32>(bucket + (lane << 2), 32) & ((lane - 4) >> 31);
}

/** Writes each key's value, or 0 for a key that is absent, to every `step`th byte of `values`. */
export function findKeys(table: KeyTable, keys: usize, count: i32, values: usize, step: usize): void {
  const buckets = table.buckets;
  const bucketCount = <u64>table.bucketCount;
  // WebAssembly has no prefetch, but a loop this short keeps many cache misses under way at once.
  let touched = 0;
  for (let key = keys, end = keys + (count << 3); key < end; key += 8)
    touched |= load<i32>(homeOf(key, buckets, bucketCount));
  store<i32>(values, touched);
  for (const end = keys + (count << 3); keys < end; keys += 8, values += step) {
    let bucket = homeOf(keys, buckets, bucketCount);
    let value = valueIn(bucket, keys);
    while (load<i32>(bucket, 52) & select<i32>(0, spillBit(keys), value !== 0)) {
      bucket = nextBucket(table, bucket);
      value = valueIn(bucket, keys);
    }
    store<i32>(values, value);
  }
}

/** The value of a key, which is stored with `value` (not 0) if it is absent. The caller leaves room. */
// @inline
function findOrInsert(table: KeyTable, key: usize, value: i32): i32 {
  let bucket = homeOf(key, table.buckets, table.bucketCount);
  while (true) {
    const found = valueIn(bucket, key);
    if (found !== 0) return found;
    const count = load<i32>(bucket, 48);
    if (count < 4) {
      const slot = bucket + (count << 2);
      store<i32>(slot, load<i32>(key));
      store<i32>(slot, load<i32>(key, 4), 16);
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
    if (value !== 0) findOrInsert(table, keys + (index << 3), value);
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
    store<i32>(values, findOrInsert(table, keys, size + 1));
  }
}
