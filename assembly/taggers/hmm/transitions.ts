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

@unmanaged
export class Leaf {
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
