/**
 * CRF++'s double-array trie: cells of (i32 base, u32 check). A node is known by its base b, and the root's is
 * in cell 0. Its child for the byte x is cell b + x + 1, whose check is b and whose base is the child's. If a
 * key ends at the node, cell b has the check b and the base -value - 1.
 */
import { LIMITS } from "../../limits.ts";
import { grown } from "../../runtime/grown.ts";
import type { ModelBytes } from "../model-bytes.ts";

/** Keys share their openings in a trie, so a small one can spell out far more text than any real model has. */
const MOST_BYTES_PER_CELL = 64;
/** The longest string that every host can hold is about half of the largest model. */
const MOST_KEY_BYTES = LIMITS.modelBytes / 4;

/** Every key in byte order, each followed by a NUL, and their values. Takes time in proportion to the cells. */
export function readTrie(cells: Int32Array, file: ModelBytes): { keys: Uint8Array; values: number[] } {
  const count = cells.length / 2;
  const broken = (): Error => file.damaged("its index of features is broken");
  // Each node's cells as a linked list. Cell 0 is nobody's child, so 0 ends a list.
  const firstChild = new Int32Array(count);
  const nextSibling = new Int32Array(count);
  let unvisited = 0;
  for (let cell = count - 1; cell > 0; cell--) {
    const check = cells[2 * cell + 1];
    if (check === 0) continue;
    if (check < 0 || cell < check || cell - check > 256 || cell - check === 1) throw broken();
    nextSibling[cell] = firstChild[check];
    firstChild[check] = cell;
    unvisited++;
  }
  /** A node is entered once, which rules out cycles. */
  const enter = (base: number): number => {
    const child = firstChild[base];
    if (!child) throw broken();
    firstChild[base] = 0;
    return child;
  };

  const mostBytes = Math.min(MOST_KEY_BYTES, 2 ** 24 + MOST_BYTES_PER_CELL * count);
  const values: number[] = [];
  /** The cells from the root to the current one. */
  const path = new Int32Array(count + 1);
  let keys = new Uint8Array(2 * count);
  let length = 0;
  let depth = 0;
  for (let cell = enter(cells[0]); cell !== 0; unvisited--) {
    const base = cells[2 * cell];
    if (cell !== cells[2 * cell + 1]) {
      path[depth++] = cell;
      cell = enter(base);
      continue;
    }
    if (base >= 0 || length + depth > mostBytes) throw broken();
    keys = grown(keys, length + depth + 1);
    for (let step = 0; step < depth; step++) keys[length++] = path[step] - cells[2 * path[step] + 1] - 1;
    length++;
    values.push(~base);
    cell = nextSibling[cell];
    while (cell === 0 && depth > 0) cell = nextSibling[path[--depth]];
  }
  if (unvisited > 0) throw broken();
  return { keys: keys.subarray(0, length), values };
}
