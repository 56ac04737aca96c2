/**
 * Tagging with support vectors: scores = Σ_i coefficients_i · K(x, i), where K is M or M² for M equal slots.
 *
 * Attributes are numbered from 1 by falling frequency, and 0 is one that no support vector has. Frequent ones with the
 * same support vectors, such as a short word and its affixes, share a number, which a vector may so have several times.
 *
 * The sum is split as in Goldberg and Elhadad's splitSVM (2008). The first attributes, and all pairs of them, are
 * expanded into rows of summed coefficients. Each other attribute lists the few support vectors that have it, and one
 * that shares r such attributes with x adds what the rows miss: r, or M² - (M - r)².
 *
 * Scores come a line at a time, one for each label. One-against-rest has a single line. Pairwise, line a holds a's
 * decision against each rival, and a token needs only a few of the lines.
 *
 * A sparse row is the address of its end, then entries of 20 bytes: a byte offset among the scores, and four floats.
 * A dense row has every score. It starts on a cache line, and the table has its address plus 1.
 */
import { multiplyAdd } from "../../runtime/vector";

const ENTRY_BYTES = 20;
/** A row is made dense if that makes it no more than this many times as long. */
const DENSE_GROWTH: usize = 3;
/** More losses than any label can have. */
const PLAYED = 1 << 30;

@unmanaged
export class Machine {
  degree: i32;
  labelCount: i32;
  lineCount: i32;
  /** A multiple of 64. */
  scoreBytes: usize;
  /** A token or support vector: i32 [slot] → attribute, padded to 16 bytes with 0 in the one and -1 in the other. */
  vectorBytes: usize;
  supports: usize;
  /** Pairwise, [attribute] × 8 bytes: the commonest label of its support vectors, and an f32 for how sure that is. */
  guesses: usize;
  /**
   * For each line, `lineBytes` of row addresses, 0 where there is none. First [support] → its coefficients; then,
   * from `pairsOffset`, [a(a-1)/2 + b] → the row of attributes a ≥ b or, for degree 1, [a].
   */
  lines: usize;
  lineBytes: usize;
  pairsOffset: usize;
  /** [attribute + 1] → the address of its list, of 4 · support. */
  lists: usize;
  /** How many attributes are expanded. */
  expanded: i32;
  scores: usize;
  /** i32 [support] and [attribute], and a flag for each four scores: all 0 between uses. */
  hits: usize;
  heads: usize;
  marks: usize;
  /** Working space. A term is an offset in a line and an f32 factor; a standing is an i32 and an f32. */
  terms: usize;
  denseRows: usize;
  sparseRows: usize;
  standings: usize;
  links: usize;
}

// @inline
function addRow(scores: usize, row: usize, factor: f32): void {
  const factors = f32x4.splat(factor);
  const end = load<usize>(row);
  for (let entry = row + 4; entry < end; entry += ENTRY_BYTES) {
    const target = scores + load<u32>(entry);
    v128.store(target, multiplyAdd(v128.load(target), factors, v128.load(entry, 4)));
  }
}

/** Where in a line the rows of an attribute paired with each lower one are noted. */
// @inline
function pairsOf(machine: Machine, attribute: i32): usize {
  return machine.pairsOffset + (machine.degree === 1 ? 0 : (attribute * (attribute - 1)) << 1);
}

/** Writes from `row` the summed coefficients of a chain of support vectors, notes it in `cell`, and gives its end. */
function sumChain(machine: Machine, line: usize, link: usize, factor: f32, row: usize, cell: usize): usize {
  let end = row + 4;
  for (; link !== 0; link = load<usize>(link, 4)) {
    const source = load<usize>(line + load<u32>(link));
    if (source === 0) continue;
    for (let entry = source + 4; entry < load<usize>(source); entry += ENTRY_BYTES) {
      const mark = machine.marks + (load<u32>(entry) >> 4);
      store<u32>(end, load<u32>(entry));
      end += select<usize>(0, ENTRY_BYTES, load<u8>(mark));
      store<u8>(mark, 1);
    }
    addRow(machine.scores, source, factor);
  }
  if (end === row + 4) return row;
  const bytes = machine.scoreBytes;
  if (bytes <= DENSE_GROWTH * (end - row)) {
    const dense = (row + 63) & ~63;
    memory.copy(dense, machine.scores, bytes);
    memory.fill(machine.scores, 0, bytes);
    memory.fill(machine.marks, 0, bytes >> 4);
    store<usize>(cell, dense + 1);
    return dense + bytes;
  }
  for (let entry = row + 4; entry < end; entry += ENTRY_BYTES) {
    const offset = load<u32>(entry);
    v128.store(entry, v128.load(machine.scores + offset), 4);
    v128.store(machine.scores + offset, f32x4.splat(0));
    store<u8>(machine.marks + (offset >> 4), 0);
  }
  store<usize>(row, end);
  store<usize>(cell, row);
  return end;
}

/** Writes from `next` the rows of the next attribute, alone and with each earlier one, and gives their end. */
export function expandAttribute(machine: Machine, next: usize): usize {
  const attribute = ++machine.expanded;
  const lowest = machine.degree === 1 ? attribute : 1;
  const list = machine.lists + (attribute << 2);
  let link = machine.links;
  for (let at = load<usize>(list); at < load<usize>(list, 4); at += 4) {
    const support = load<u32>(at);
    const vector = machine.supports + (support >> 2) * machine.vectorBytes;
    for (let slot: usize = 0; slot < machine.vectorBytes; slot += 4) {
      const other = load<i32>(vector + slot);
      if (other < lowest || other > attribute) continue;
      const head = load<usize>(machine.heads + (other << 2));
      if (head !== 0 && load<u32>(head) === support) continue;
      store<u32>(link, support);
      store<usize>(link, head, 4);
      store<usize>(machine.heads + (other << 2), link);
      link += 8;
    }
  }
  for (let index = 0; index < machine.lineCount; index++) {
    const line = machine.lines + index * machine.lineBytes;
    for (let other = lowest; other <= attribute; other++) {
      const head = load<usize>(machine.heads + (other << 2));
      const cell = line + pairsOf(machine, attribute) + (other << 2);
      next = sumChain(machine, line, head, other === attribute ? 1 : 2, next, cell);
    }
  }
  memory.fill(machine.heads, 0, (attribute + 1) << 2);
  return next;
}

/** Sets the scores to the sum of the dense rows listed up to `end`, a cache line at a time, in registers. */
function sumDense(machine: Machine, end: usize): void {
  for (let part: usize = 0; part < machine.scoreBytes; part += 64) {
    let first = f32x4.splat(0);
    let second = first;
    let third = first;
    let fourth = first;
    for (let at = machine.denseRows; at < end; at += 8) {
      const source = load<usize>(at) + part;
      const factor = v128.load32_splat(at, 4);
      first = multiplyAdd(first, factor, v128.load(source));
      second = multiplyAdd(second, factor, v128.load(source, 16));
      third = multiplyAdd(third, factor, v128.load(source, 32));
      fourth = multiplyAdd(fourth, factor, v128.load(source, 48));
    }
    v128.store(machine.scores + part, first);
    v128.store(machine.scores + part, second, 16);
    v128.store(machine.scores + part, third, 32);
    v128.store(machine.scores + part, fourth, 48);
  }
}

/** Writes from `end` a term for each of the token's expanded attributes and their pairs, and gives their end. */
function findExpanded(machine: Machine, token: usize, end: usize): usize {
  const attributes = machine.links;
  const isLinear = machine.degree === 1;
  let last = attributes;
  for (let slot: usize = 0; slot < machine.vectorBytes; slot += 4) {
    const attribute = load<i32>(token + slot);
    store<i32>(last, attribute);
    if (<u32>(attribute - 1) >= <u32>machine.expanded) continue;
    const tally = machine.heads + (attribute << 2);
    last += select<usize>(0, 12, load<i32>(tally));
    store<i32>(tally, load<i32>(tally) + 1);
  }
  // Each distinct attribute is followed by where its pairs are, and by how many times the token has it.
  for (let at = attributes; at < last; at += 12) {
    const tally = machine.heads + (load<i32>(at) << 2);
    store<usize>(at, pairsOf(machine, load<i32>(at)), 4);
    store<f32>(at, <f32>load<i32>(tally), 8);
    store<i32>(tally, 0);
  }
  for (let first = attributes; first < last; first += 12) {
    const one = load<i32>(first);
    const pairs = load<usize>(first, 4);
    const times = load<f32>(first, 8);
    for (let second = isLinear ? first : attributes; second <= first; second += 12, end += 8) {
      const other = load<i32>(second);
      store<usize>(
        end,
        select<usize>(pairs + (other << 2), load<usize>(second, 4) + (one << 2), one > other),
      );
      store<f32>(end, isLinear ? times : times * load<f32>(second, 8), 4);
    }
  }
  return end;
}

/** Starts the terms with one for each support vector that shares a listed attribute, and gives their end. */
function findListed(machine: Machine, token: usize): usize {
  const start = machine.terms;
  const hits = machine.hits;
  const vectorBytes = machine.vectorBytes;
  let end = start;
  for (let slot: usize = 0; slot < vectorBytes; slot += 4) {
    const attribute = load<i32>(token + slot);
    if (attribute <= machine.expanded) continue;
    const list = machine.lists + (attribute << 2);
    const last = load<usize>(list, 4);
    for (let at = load<usize>(list); at < last; at += 4) {
      const support = load<u32>(at);
      const count = load<i32>(hits + support);
      store<i32>(hits + support, count + 1);
      store<u32>(end, support);
      end += select<usize>(8, 0, count === 0);
    }
  }
  for (let term = start; term < end; term += 8) {
    const support = load<u32>(term);
    const vector = machine.supports + (support >> 2) * vectorBytes;
    let equal = i32x4.splat(0);
    for (let slot: usize = 0; slot < vectorBytes; slot += 16) {
      equal = i32x4.sub(equal, i32x4.eq(v128.load(token + slot), v128.load(vector + slot)));
    }
    equal = i32x4.add(equal, v128.shuffle<i32>(equal, equal, 2, 3, 0, 1));
    const matches = i32x4.extract_lane(equal, 0) + i32x4.extract_lane(equal, 1);
    const listed = load<i32>(hits + support);
    store<i32>(hits + support, 0);
    store<f32>(term, <f32>(machine.degree === 1 ? listed : listed * (2 * matches - listed)), 4);
  }
  return end;
}

/** Sets the scores to one line's sum of the terms up to `termsEnd`. */
function scoreLine(machine: Machine, index: i32, termsEnd: usize): void {
  const scores = machine.scores;
  const line = machine.lines + index * machine.lineBytes;
  const start = machine.sparseRows;
  let end = start;
  let dense = machine.denseRows;
  for (let term = machine.terms; term < termsEnd; term += 8) {
    const row = load<usize>(line + load<usize>(term));
    store<usize>(end, row);
    store<f32>(end, load<f32>(term, 4), 4);
    store<usize>(dense, row - 1);
    store<f32>(dense, load<f32>(term, 4), 4);
    dense += (row & 1) << 3;
    end += (<usize>(row !== 0) & ~row) << 3;
  }
  // WebAssembly has no prefetch. This loop has no branch to mispredict, so its cache misses overlap.
  let touched = 0;
  for (let at = start; at < end; at += 8) touched ^= load<i32>(load<usize>(load<usize>(at)) - 4);
  store<i32>(end, touched);
  sumDense(machine, dense);
  for (let at = start; at < end; at += 8) addRow(scores, load<usize>(at), load<f32>(at, 4));
}

/** The label with the highest score, of those listed from `first` to `end`. */
function highest(scores: usize, first: usize, end: usize): i32 {
  let best = load<i32>(first);
  for (; first < end; first += 4) {
    if (load<f32>(scores + (load<i32>(first) << 2)) > load<f32>(scores + (best << 2)))
      best = load<i32>(first);
  }
  return best;
}

/** Fills the guesses of `count` attributes, given u16 [support] → label. Support vectors are in order of label. */
export function guessLabels(machine: Machine, labels: usize, count: i32): void {
  for (let attribute = 1; attribute <= count; attribute++) {
    const guess = machine.guesses + (attribute << 3);
    const first = load<usize>(machine.lists + (attribute << 2));
    const end = load<usize>(machine.lists + (attribute << 2), 4);
    for (let at = first, label = -1, run = 0; at < end; at += 4) {
      const own = <i32>load<u16>(labels + (load<u32>(at) >> 1));
      run = own === label ? run + 1 : 1;
      label = own;
      const share = <f32>run / <f32>(((end - first) >> 2) + 2);
      if (share <= load<f32>(guess, 4)) continue;
      store<i32>(guess, label);
      store<f32>(guess, share, 4);
    }
  }
}

/**
 * The label from `first` to `end` that beats most of the others or, of equals, has the largest margins.
 *
 * Scoring a label's line plays all its matches. The next to play has the fewest losses so far, and when even that
 * is more than the best total, no other can win. Among equals the most promising goes first: at the start by
 * the guesses of the token's attributes, and then by its margin against the last to play.
 */
function playOff(machine: Machine, token: usize, first: usize, end: usize, termsEnd: usize): i32 {
  const scores = machine.scores;
  const standings = machine.standings;
  memory.fill(standings, 0, machine.labelCount << 3);
  for (let slot: usize = 0; slot < machine.vectorBytes; slot += 4) {
    const guess = machine.guesses + (load<i32>(token + slot) << 3);
    const standing = standings + (load<i32>(guess) << 3);
    store<f32>(standing, max(load<f32>(standing, 4), load<f32>(guess, 4)), 4);
  }
  let best = 0;
  let bestLosses = machine.labelCount;
  let bestMargin: f32 = 0;
  while (true) {
    let label = -1;
    let fewest = bestLosses;
    let promise = f32.NEGATIVE_INFINITY;
    for (let at = first; at < end; at += 4) {
      const standing = standings + (load<i32>(at) << 3);
      const losses = load<i32>(standing);
      if (losses > fewest || (losses === fewest && load<f32>(standing, 4) <= promise)) continue;
      label = load<i32>(at);
      fewest = losses;
      promise = load<f32>(standing, 4);
    }
    if (label < 0) return best;
    scoreLine(machine, label, termsEnd);
    // Its decision against itself is 0, which is no loss.
    let losses = -1;
    let margin: f32 = 0;
    for (let at = first; at < end; at += 4) {
      const decision = load<f32>(scores + (load<i32>(at) << 2));
      const standing = standings + (load<i32>(at) << 3);
      store<i32>(standing, load<i32>(standing) + <i32>(decision >= 0));
      store<f32>(standing, -decision, 4);
      losses += <i32>(decision <= 0);
      margin += decision;
    }
    store<i32>(standings + (label << 3), PLAYED);
    if (losses > bestLosses || (losses === bestLosses && margin <= bestMargin)) continue;
    best = label;
    bestLosses = losses;
    bestMargin = margin;
  }
}

/** The label of a token's vector, among the `count` that are listed from `first`. */
export function classifyToken(machine: Machine, token: usize, first: usize, count: i32): i32 {
  const end = first + (count << 2);
  const termsEnd = findExpanded(machine, token, findListed(machine, token));
  if (machine.lineCount > 1) return playOff(machine, token, first, end, termsEnd);
  scoreLine(machine, 0, termsEnd);
  return highest(machine.scores, first, end);
}
