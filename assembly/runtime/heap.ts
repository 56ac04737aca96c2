/**
 * Space that is claimed bit by bit and given up all at once. It is a list of slabs from the arena, which are used
 * again after `rewind`, so claimed space is not zeroed. A slab opens with the next one's address and its own size.
 */
import { allocate } from "./host";

const SLAB_BYTES: usize = 1 << 18;
const HEADER_BYTES: usize = 64;

@unmanaged
export class Heap {
  /** The first slab. It lies where a slab has its successor, so the heap is the head of its own list. */
  first: usize;
  slab: usize;
  top: usize;
  end: usize;
  /** The size of the slabs in use. */
  bytes: usize;
}

function enterNextSlab(heap: Heap, bytes: usize): void {
  const current = heap.slab ? heap.slab : changetype<usize>(heap);
  let next = load<usize>(current);
  if (next === 0 || load<usize>(next, 4) < bytes) {
    const size = max(SLAB_BYTES, (<usize>1) << (32 - clz(<u32>bytes - 1)));
    const fresh = allocate(HEADER_BYTES + size);
    store<usize>(fresh, next);
    store<usize>(fresh, size, 4);
    store<usize>(current, fresh);
    next = fresh;
  }
  heap.slab = next;
  heap.top = next + HEADER_BYTES;
  heap.end = heap.top + load<usize>(next, 4);
  heap.bytes += load<usize>(next, 4);
}

/** Gives a multiple of 4, and never 0, even for no bytes. */
export function claim(heap: Heap, bytes: usize): usize {
  if (heap.end - heap.top <= bytes) enterNextSlab(heap, bytes + 1);
  const start = heap.top;
  heap.top = start + ((bytes + 3) & ~3);
  return start;
}

// @inline
export function rewind(heap: Heap): void {
  heap.slab = heap.top = heap.end = heap.bytes = 0;
}
