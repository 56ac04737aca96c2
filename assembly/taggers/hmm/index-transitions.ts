/** Builds the double array of transitions.ts. */
import { allocate } from "../../runtime/host";
import { bigramOf, Leaf, Node, pairOf, unigram } from "./transitions";

/** The children of each n-gram, while the trie is built. */
@unmanaged
class Families {
  /** u32 [n-gram + 1] → its first child in `states`, which is u16. */
  starts: usize;
  states: usize;
  /** u32 [n-gram] → the slot of its child for state 0. */
  bases: usize;
}

// @inline
function itemOf(items: usize, index: u32): u32 {
  return load<u32>(items + (index << 2));
}

// @inline
function stateOf(states: usize, index: u32): u32 {
  return load<u16>(states + (index << 1));
}

/** A counting sort of the n-grams by their parents. */
function listFamilies(count: u32, stateCount: u32, parents: usize, states: usize): Families {
  const families = changetype<Families>(allocate(offsetof<Families>()));
  const starts = allocate((count + 1) << 2);
  families.starts = starts;
  families.states = allocate(count << 1);
  families.bases = allocate(count << 2);
  // A page that is read before it is written has to be mapped twice.
  memory.fill(starts, 0, (count + 1) << 2);
  for (let gram = stateCount; gram < count; gram++)
    store<u32>(starts + (itemOf(parents, gram) << 2), itemOf(starts, itemOf(parents, gram)) + 1);
  for (let gram: u32 = 1; gram <= count; gram++)
    store<u32>(starts + (gram << 2), itemOf(starts, gram) + itemOf(starts, gram - 1));
  for (let gram = stateCount; gram < count; gram++) {
    const place = itemOf(starts, itemOf(parents, gram)) - 1;
    store<u32>(starts + (itemOf(parents, gram) << 2), place);
    store<u16>(families.states + (place << 1), stateOf(states, gram));
  }
  return families;
}

/** `cursors` has 32 u32s, and after them is a bit for each slot that is taken. */
const CURSOR_BYTES: u32 = 128;

/**
 * Takes the first slots that fit the states from `first` to `end`, and gives their base. It tries 56 bases at once, going
 * on from the last family of about this size. So all searches together are linear, and small families fill the gaps.
 */
function placeFamily(states: usize, first: u32, end: u32, cursors: usize): u32 {
  const taken = cursors + CURSOR_BYTES;
  const cursor = cursors + (clz(end - first) << 2);
  let byte = load<u32>(cursor) - 7;
  let free: u64 = 0;
  while (free === 0) {
    byte += 7;
    free = ((<u64>1) << 56) - 1;
    for (let child = first; child < end && free; child++)
      free &= ~(load<u64>(taken + byte + (stateOf(states, child) >> 3)) >> (stateOf(states, child) & 7));
  }
  store<u32>(cursor, byte);
  const base = (byte << 3) + <u32>ctz(free);
  for (let child = first; child < end; child++) {
    const slot = base + stateOf(states, child);
    store<u8>(taken + (slot >> 3), <u32>load<u8>(taken + (slot >> 3)) | (1 << (slot & 7)));
  }
  return base;
}

/** Places the children of the n-grams from `first` to `end`, and gives the number of slots. */
function placeLevel(families: Families, first: u32, end: u32, stateCount: u32): u32 {
  const starts = families.starts;
  let size = CURSOR_BYTES;
  let cursors = allocate(size);
  let last: u32 = 0;
  for (let gram = first; gram < end; gram++) {
    if (itemOf(starts, gram) === itemOf(starts, gram + 1)) continue;
    // At worst the family goes after all the others.
    const needed = CURSOR_BYTES + ((last + 2 * stateCount) >> 3) + 16;
    if (needed > size) {
      const larger = allocate(2 * needed);
      memory.copy(larger, cursors, size);
      cursors = larger;
      size = 2 * needed;
    }
    const base = placeFamily(families.states, itemOf(starts, gram), itemOf(starts, gram + 1), cursors);
    store<u32>(families.bases + (gram << 2), base);
    last = max(last, base);
  }
  return last + stateCount;
}

function addTrigram(nodes: usize, first: u32, second: u32, third: u32, share: f32): void {
  const context = pairOf(nodes, unigram(nodes, first), second);
  const leaf = changetype<Leaf>(context.children + third * offsetof<Leaf>());
  leaf.parent = changetype<usize>(context);
  leaf.share = share;
  const previous = unigram(nodes, second);
  const bigram = bigramOf(previous, unigram(nodes, third), pairOf(nodes, previous, third));
  context.ceiling = max(context.ceiling, context.backoff + share / bigram);
}

/**
 * Builds the trie and gives `nodes`. The inputs are by n-gram, with the unigrams first and every parent before its
 * children: parents i32 (-1 for a unigram), states u16, shares f32 and backoffs f32.
 */
export function indexTransitions(
  count: u32,
  stateCount: u32,
  parents: usize,
  states: usize,
  shares: usize,
  backoffs: usize,
): usize {
  const families = listFamilies(count, stateCount, parents, states);
  const nodes = allocate(
    (1 + stateCount + placeLevel(families, 0, stateCount, stateCount)) * offsetof<Node>(),
  );
  const leaves = allocate(placeLevel(families, stateCount, count, stateCount) * offsetof<Leaf>());
  const absent = changetype<Node>(nodes);
  absent.children = leaves;
  absent.backoff = absent.ceiling = 1;
  for (let gram: u32 = 0; gram < count; gram++) {
    const parent = <i32>itemOf(parents, gram);
    if (parent >= <i32>stateCount) continue;
    const base = itemOf(families.bases, gram);
    const slot = parent < 0 ? gram : stateCount + itemOf(families.bases, parent) + stateOf(states, gram);
    const node = unigram(nodes, slot);
    if (parent >= 0) node.parent = changetype<usize>(unigram(nodes, parent));
    node.children =
      parent < 0 ? changetype<usize>(unigram(nodes, stateCount + base)) : leaves + base * offsetof<Leaf>();
    node.share = load<f32>(shares + (gram << 2));
    node.backoff = node.ceiling = load<f32>(backoffs + (gram << 2));
  }
  for (let gram = stateCount; gram < count; gram++) {
    const pair = itemOf(parents, gram);
    const share = load<f32>(shares + (gram << 2));
    if (pair >= stateCount)
      addTrigram(nodes, itemOf(parents, pair), stateOf(states, pair), stateOf(states, gram), share);
  }
  return nodes;
}
