/**
 * Smoothed transition probabilities as a trie of the n-grams that were seen:
 *
 *   P(c | b)    = backoff(b) · share(c) + share(b c)
 *   P(c | a b)  = backoff(a b) · P(c | b) + share(a b c)
 *
 * A first-order model simply has no trigrams. The trie is a double array (Tarjan and Yao, 1979, "Storing a sparse
 * table"): the child for state c lies c slots after its parent's `children`, if that slot names this parent. The
 * children of different parents lie in each other's gaps.
 *
 *   nodes    Node: the absent bigram, then each state, then the slots of the bigrams
 *   leaves   Leaf: the slots of the trigrams
 */
import { allocate } from "../../runtime/host";

@unmanaged
class Leaf {
  parent: usize;
  share: f32;
}

/** It opens as a Leaf does. */
@unmanaged
export class Node {
  parent: usize;
  share: f32;
  children: usize;
  backoff: f32;
  /** For a bigram, the most that P(c | a b) / P(c | b) can be. */
  ceiling: f32;
}

// @inline
export function unigram(nodes: usize, state: u32): Node {
  return changetype<Node>(nodes + (state + 1) * offsetof<Node>());
}

/** The node of the bigram (b c), given b's, or else the absent one. */
// @inline
export function pairOf(nodes: usize, previous: Node, state: u32): Node {
  const slot = previous.children + state * offsetof<Node>();
  const isChild = changetype<Node>(slot).parent === changetype<usize>(previous);
  return changetype<Node>(select<usize>(slot, nodes, isChild));
}

/** P(c | b), given the nodes of b, c and (b c). */
// @inline
export function bigramOf(previous: Node, next: Node, pair: Node): f32 {
  return previous.backoff * next.share + pair.share;
}

/** P(c | a b), given the node of (a b) and P(c | b). */
// @inline
export function trigramOf(context: Node, state: u32, bigram: f32): f32 {
  const leaf = changetype<Leaf>(context.children + state * offsetof<Leaf>());
  const share = reinterpret<u32>(leaf.share) & (0 - <u32>(leaf.parent === changetype<usize>(context)));
  return context.backoff * bigram + reinterpret<f32>(share);
}

/** An n-gram while the trie is built. */
@unmanaged
class Gram {
  childCount: u32;
  firstChild: Gram;
  sibling: Gram;
  state: u32;
  /** The slot of its child for state 0. */
  base: u32;
  node: Node;
}

// @inline
function gramAt(grams: usize, index: u32): Gram {
  return changetype<Gram>(grams + index * offsetof<Gram>());
}

/** `cursors` has 32 u32s, and after them is a bit for each slot that is taken. */
const CURSOR_BYTES = 128;

/**
 * Takes the first slots that fit a parent's children, trying 56 bases at once. The search goes on from where the last
 * parent with about as many children was placed, so all searches together are linear, and small families fill the gaps.
 */
function placeChildren(parent: Gram, cursors: usize): u32 {
  const taken = cursors + CURSOR_BYTES;
  const count = parent.childCount;
  const cursor = cursors + (clz(count) << 2);
  let byte = load<u32>(cursor);
  let free: u64 = 0;
  for (; free === 0; byte += 7) {
    free = ((<u64>1) << 56) - 1;
    for (let left = count, child = parent.firstChild; left && free; left--, child = child.sibling)
      free &= ~(load<u64>(taken + byte + (child.state >> 3)) >> (child.state & 7));
  }
  store<u32>(cursor, byte - 7);
  parent.base = ((byte - 7) << 3) + <u32>ctz(free);
  for (let left = count, child = parent.firstChild; left; left--, child = child.sibling) {
    const slot = parent.base + child.state;
    store<u8>(taken + (slot >> 3), <u32>load<u8>(taken + (slot >> 3)) | (1 << (slot & 7)));
  }
  return parent.base;
}

/** Places the children of the n-grams from `first` to `end`, and gives the number of slots. */
function placeLevel(grams: usize, first: u32, end: u32, stateCount: u32): u32 {
  let parentCount: u32 = 1;
  for (let index = first; index < end; index++) parentCount += <u32>(gramAt(grams, index).childCount > 0);
  const cursors = allocate(
    CURSOR_BYTES + <usize>min<u64>(<u64>parentCount * ((stateCount >> 3) + 16), 1 << 29),
  );
  let last: u32 = 0;
  for (let index = first; index < end; index++)
    if (gramAt(grams, index).childCount > 0) last = max(last, placeChildren(gramAt(grams, index), cursors));
  return last + stateCount;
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
  const grams = allocate(count * offsetof<Gram>());
  for (let index = stateCount; index < count; index++) {
    const gram = gramAt(grams, index);
    const parent = gramAt(grams, load<u32>(parents + (index << 2)));
    gram.state = load<u16>(states + (index << 1));
    gram.sibling = parent.firstChild;
    parent.firstChild = gram;
    parent.childCount++;
  }
  const nodes = allocate((1 + stateCount + placeLevel(grams, 0, stateCount, stateCount)) * offsetof<Node>());
  const leaves = allocate(placeLevel(grams, stateCount, count, stateCount) * offsetof<Leaf>());
  const absent = changetype<Node>(nodes);
  absent.children = leaves;
  absent.backoff = absent.ceiling = 1;
  for (let index: u32 = 0; index < count; index++) {
    const gram = gramAt(grams, index);
    const parent = load<i32>(parents + (index << 2));
    const share = load<f32>(shares + (index << 2));
    if (parent >= <i32>stateCount) continue;
    let node = unigram(nodes, index);
    let children = changetype<usize>(unigram(nodes, stateCount + gram.base));
    if (parent >= 0) {
      node = changetype<Node>(unigram(nodes, parent).children + gram.state * offsetof<Node>());
      node.parent = changetype<usize>(unigram(nodes, parent));
      children = leaves + gram.base * offsetof<Leaf>();
    }
    node.children = children;
    node.share = share;
    node.backoff = node.ceiling = load<f32>(backoffs + (index << 2));
    gram.node = node;
  }
  for (let index = stateCount; index < count; index++) {
    const parent = load<u32>(parents + (index << 2));
    if (parent >= stateCount)
      addLeaf(nodes, gramAt(grams, parent), gramAt(grams, index).state, load<f32>(shares + (index << 2)));
  }
  return nodes;
}

function addLeaf(nodes: usize, parent: Gram, state: u32, share: f32): void {
  const context = parent.node;
  const leaf = changetype<Leaf>(context.children + state * offsetof<Leaf>());
  leaf.parent = changetype<usize>(context);
  leaf.share = share;
  const previous = unigram(nodes, parent.state);
  const bigram = bigramOf(previous, unigram(nodes, state), pairOf(nodes, previous, state));
  context.ceiling = max(context.ceiling, context.backoff + share / bigram);
}
