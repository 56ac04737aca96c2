/**
 * The explicit feature space of the kernel. An example has one attribute in each slot. If two examples agree in
 * M slots, the linear kernel is M, and the polynomial one is M² = M + 2·M(M-1)/2: a feature of weight 1 for each
 * attribute, and one of weight 2 for each pair of attributes.
 *
 * Training sees a feature only through the set of examples that have it, its column. So features with equal
 * columns (a word, and that word with its own suffix) are merged by adding their weights, and a feature of a single
 * example is left to that example's diagonal. Both steps are exact, and they remove most of the features.
 */

@unmanaged
export class Expansion {
  /** i32 [position] → example, grouped by the attribute in the pair's first slot. Groups of one are left out. */
  order: usize;
  /** i32 [group] → its end in `order`. */
  groupEnds: usize;
  groupCount: i32;
  /** i32 [attribute] → the last candidate made for it. A candidate is a feature of the current pair of slots. */
  latest: usize;
  /** i32 [position] → candidate, from 1. */
  candidates: usize;
  /** i32 [candidate] → how many examples have it, and then its index among those kept, or -1. */
  counts: usize;
  /** u64 [candidate] → the sum of a hash of each of its examples. Those kept are moved to the front. */
  fingerprints: usize;
  /** i32 [kept candidate] → column, from 1. */
  columns: usize;
  /** u32 [example][rowBytes / 4] → 4 · column. */
  rows: usize;
  rowBytes: usize;
  /** u32 [example] → the bytes used in its row. */
  rowSizes: usize;
}

// @inline
export function scramble(number: u64): u64 {
  let bits = (number + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/** Splits each group by `second`, i32 [example] → attribute, and counts the parts with two examples or more. */
export function findColumns(expansion: Expansion, second: usize): i32 {
  const order = expansion.order;
  const latest = expansion.latest;
  const candidates = expansion.candidates;
  const counts = expansion.counts;
  const fingerprints = expansion.fingerprints;
  let count = 0;
  let position = 0;
  for (let group = 0; group < expansion.groupCount; group++) {
    const before = count;
    for (const end = load<i32>(expansion.groupEnds + (group << 2)); position < end; position++) {
      const example = load<i32>(order + (position << 2));
      const entry = latest + (load<i32>(second + (example << 2)) << 2);
      const known = load<i32>(entry);
      const isNew = known <= before;
      count += <i32>isNew;
      const candidate = select<i32>(count, known, isNew);
      store<i32>(entry, candidate);
      store<i32>(candidates + (position << 2), candidate);
      const tally = counts + (candidate << 2);
      const sum = fingerprints + (candidate << 3);
      store<i32>(tally, select<i32>(0, load<i32>(tally), isNew) + 1);
      store<u64>(sum, select<u64>(0, load<u64>(sum), isNew) + scramble(example));
    }
  }
  let kept = 0;
  for (let candidate = 1; candidate <= count; candidate++) {
    const isShared = load<i32>(counts + (candidate << 2)) > 1;
    store<u64>(fingerprints + (kept << 3), load<u64>(fingerprints + (candidate << 3)));
    store<i32>(counts + (candidate << 2), select<i32>(kept, -1, isShared));
    kept += <i32>isShared;
  }
  return kept;
}

/** Adds the columns numbered above `known` to their examples' rows. */
export function appendColumns(expansion: Expansion, known: i32): void {
  const end = load<i32>(expansion.groupEnds + ((expansion.groupCount - 1) << 2));
  for (let position = 0; position < end; position++) {
    const kept = load<i32>(expansion.counts + (load<i32>(expansion.candidates + (position << 2)) << 2));
    if (kept < 0) continue;
    const column = load<i32>(expansion.columns + (kept << 2));
    if (column <= known) continue;
    const example = load<i32>(expansion.order + (position << 2));
    const size = load<u32>(expansion.rowSizes + (example << 2));
    store<u32>(expansion.rows + example * expansion.rowBytes + size, column << 2);
    store<u32>(expansion.rowSizes + (example << 2), size + 4);
  }
}
