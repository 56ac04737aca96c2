/** The templates that read one position are summed once for each type, into a dense row that is kept. */
import { denseReference, Rows, scoreItems } from "../rows";

@unmanaged
export class RowCache {
  rows: Rows;
  /** The byte offset among the weights of the next free row. The caller leaves room, and empties the cache. */
  next: usize;
  /** The start and end of one item, for scoreItems. */
  itemStart: i32;
  itemEnd: i32;
}

/**
 * For each of `count` tokens, writes the reference of its type's summed row to every `step`th byte of `target`.
 *
 *   types       i32 [token], which may be negative
 *   members     u32 [type][width] the references to sum
 *   summed      u32 [type] the summed row's reference, or 0 if there is none yet
 */
export function findSummedRows(
  cache: RowCache,
  types: usize,
  count: i32,
  members: usize,
  width: i32,
  summed: usize,
  target: usize,
  step: usize,
): void {
  cache.itemEnd = width;
  for (const end = types + (count << 2); types < end; types += 4, target += step) {
    const type = load<i32>(types);
    let reference = load<u32>(summed + (type << 2));
    if (reference === 0) {
      const starts = changetype<usize>(cache) + offsetof<RowCache>("itemStart");
      scoreItems(cache.rows, members + ((type * width) << 2), starts, 1, cache.rows.weights + cache.next);
      reference = denseReference(cache.next);
      cache.next += cache.rows.rowBytes;
      store<u32>(summed + (type << 2), reference);
    }
    store<u32>(target, reference);
  }
}
