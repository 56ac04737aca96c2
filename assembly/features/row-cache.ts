/**
 * The templates that read one position are summed once for each type, into a dense row that is kept. A type's
 * rows for all the positions of its stream lie side by side, since neighbouring tokens will want them all.
 */
import { denseReference, Rows, scoreItems } from "../lattice/rows";

@unmanaged
export class RowCache {
  rows: Rows;
  /** The byte offset among the weights of the next free row. The caller leaves room, and empties the cache. */
  next: usize;
  /** The start and end of one item, for scoreItems. */
  itemStart: i32;
  itemEnd: i32;
}

/** `groups` is [group][2]: a pointer to the references to sum, u32 [type][width], and that width. */
function sumRowsOfType(cache: RowCache, type: i32, groups: usize, groupCount: i32): u32 {
  const reference = denseReference(cache.next);
  const starts = changetype<usize>(cache) + offsetof<RowCache>("itemStart");
  for (; groupCount > 0; groupCount--, groups += 8) {
    cache.itemEnd = load<i32>(groups, 4);
    const members = load<usize>(groups) + ((type * cache.itemEnd) << 2);
    scoreItems(cache.rows, members, starts, 1, cache.rows.weights + cache.next);
    cache.next += cache.rows.rowBytes;
  }
  return reference;
}

/**
 * For each of `count` tokens, writes the reference of its type's row for `group` to every `step`th byte of `target`.
 *
 *   types    i32 [token], which may be negative
 *   summed   u32 [type] the reference of the type's first row, or 0 if it has none yet
 */
export function findSummedRows(
  cache: RowCache,
  groups: usize,
  groupCount: i32,
  group: i32,
  summed: usize,
  types: usize,
  count: i32,
  target: usize,
  step: usize,
): void {
  const distance = (<u32>group * <u32>cache.rows.rowBytes) << 3;
  for (const end = types + (count << 2); types < end; types += 4, target += step) {
    const type = load<i32>(types);
    let reference = load<u32>(summed + (type << 2));
    if (reference === 0) {
      reference = sumRowsOfType(cache, type, groups, groupCount);
      store<u32>(summed + (type << 2), reference);
    }
    store<u32>(target, reference + distance);
  }
}

/** As findSummedRows, for a group of one template: there is nothing to sum, and its own rows are smaller. */
export function findOwnRows(members: usize, types: usize, count: i32, target: usize, step: usize): void {
  for (const end = types + (count << 2); types < end; types += 4, target += step) {
    store<u32>(target, load<u32>(members + (load<i32>(types) << 2)));
  }
}
