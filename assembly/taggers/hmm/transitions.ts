/**
 * Smoothed transition probabilities as a trie of the n-grams that were seen:
 *
 *   P(c | b)    = backoff(b) · share(c) + share(b c)
 *   P(c | a b)  = backoff(a b) · P(c | b) + share(a b c)
 *
 * A first-order model simply has no trigrams. A node finds a child without a branch or a search. Its map has a
 * (bits, first) pair for each 32 states, and the child is `first` plus the number of lower bits that are set.
 *
 *   nodes   [1 + n-gram] Node: the absent n-gram, then each state, then children in order of parent and state
 *   maps    [1 + node with children] × ceil(states / 32) × 8 bytes; the first is empty
 */

@unmanaged
export class Node {
  map: usize;
  share: f32;
  backoff: f32;
  /** For a bigram, the most that P(c | a b) / P(c | b) can be. */
  ceiling: f32;
}

// @inline
export function unigram(nodes: usize, state: u32): Node {
  return changetype<Node>(nodes + ((state + 1) << 4));
}

// @inline
export function child(nodes: usize, parent: Node, state: u32): Node {
  const at = parent.map + ((state >> 5) << 3);
  const bits = load<u32>(at);
  const index = load<u32>(at, 4) + popcnt(bits & ((1 << state) - 1));
  return changetype<Node>(nodes + ((index << 4) & (0 - ((bits >> state) & 1))));
}

/**
 * Builds the trie in zeroed `nodes` and `maps`. The inputs are by n-gram, with the unigrams first and every
 * parent before its children: parents i32 (-1 for a unigram), states u16, shares f32 and backoffs f32.
 * `places` is zeroed scratch of 8 bytes for each n-gram: its map and its node.
 */
export function indexTransitions(
  count: u32,
  stateCount: u32,
  parents: usize,
  states: usize,
  shares: usize,
  backoffs: usize,
  places: usize,
  nodes: usize,
  maps: usize,
): void {
  const mapBytes = ((stateCount + 31) >> 5) << 3;
  let mapsEnd = maps + mapBytes;
  for (let gram = stateCount; gram < count; gram++) {
    const place = places + (load<u32>(parents + (gram << 2)) << 3);
    if (load<usize>(place) === 0) {
      store<usize>(place, mapsEnd);
      mapsEnd += mapBytes;
    }
    const state = <u32>load<u16>(states + (gram << 1));
    const at = load<usize>(place) + ((state >> 5) << 3);
    store<u32>(at, load<u32>(at) | (1 << state));
  }
  let first = stateCount + 1;
  for (let at = maps; at < mapsEnd; at += 8) {
    store<u32>(at, first, 4);
    first += popcnt(load<u32>(at));
  }
  const absent = changetype<Node>(nodes);
  absent.map = maps;
  absent.backoff = 1;
  absent.ceiling = 1;
  for (let gram: u32 = 0; gram < count; gram++) {
    const state = <u32>load<u16>(states + (gram << 1));
    const parent = load<u32>(parents + (gram << 2));
    let node = unigram(nodes, state);
    if (gram >= stateCount) node = child(nodes, load<Node>(places + (parent << 3), 4), state);
    store<Node>(places + (gram << 3), node, 4);
    const map = load<usize>(places + (gram << 3));
    node.map = map ? map : maps;
    node.share = load<f32>(shares + (gram << 2));
    node.backoff = load<f32>(backoffs + (gram << 2));
    node.ceiling = node.backoff;
  }
  for (let gram = stateCount; gram < count; gram++) {
    const parent = load<u32>(parents + (gram << 2));
    if (parent < stateCount) continue;
    const state = <u32>load<u16>(states + (gram << 1));
    const context = load<Node>(places + (parent << 3), 4);
    const previous = unigram(nodes, load<u16>(states + (parent << 1)));
    const bigram = previous.backoff * unigram(nodes, state).share + child(nodes, previous, state).share;
    context.ceiling = max(context.ceiling, context.backoff + load<f32>(shares + (gram << 2)) / bigram);
  }
}
