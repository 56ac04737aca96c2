/**
 * Tagging with support vectors: scores = Σ_i coefficients_i · K(x, i), where K is M or M² for M equal slots.
 *
 * Attributes are numbered from 1 by falling frequency, and 0 is one that no support vector has. The sum is split
 * as in Goldberg and Elhadad's splitSVM (2008). The first attributes, and all pairs of them, are expanded into rows
 * of summed coefficients. Each other attribute lists the few support vectors that have it, and one that shares r
 * such attributes with x adds what the rows miss: r, or M² - (M - r)².
 *
 * A sparse row is the address of its end, then entries of 20 bytes: a byte offset among the scores, and four floats.
 * A dense row has every score. It starts on a cache line, and the table has its address plus 1.
 */
import { multiplyAdd } from "../vector";

const ENTRY_BYTES = 20;
/** A row is made dense if that makes it no more than this many times as long. */
const DENSE_GROWTH: usize = 3;

@unmanaged
export class Machine {
  degree: i32;
  isPairwise: i32;
  labelCount: i32;
  /** One-against-rest scores are one line of labels. Pairwise, [a][b] - [b][a] decides a against b. */
  lineBytes: usize;
  /** A multiple of 64. */
  scoreBytes: usize;
  /** A token or support vector: i32 [slot] → attribute, padded to 16 bytes with 0 in the one and -1 in the other. */
  vectorBytes: usize;
  supports: usize;
  /** [support] → its row. */
  coefficients: usize;
  /** [attribute + 1] → the address of its list, of 4 · support. */
  lists: usize;
  /** How many attributes are expanded. */
  expanded: i32;
  /** [a(a-1)/2 + b] → the row of attributes a ≥ b, or 0. For degree 1, [a]. */
  table: usize;
  /** The first `history` slots hold the previous labels. i32 [slot][labelCount + 1] → attribute. */
  history: i32;
  historyAttributes: usize;
  /** i32 [slot] → the label there, or labelCount before the sentence. */
  previous: usize;
  scores: usize;
  /** i32 [support] and [attribute], and a flag for each four scores: all 0 between uses. */
  hits: usize;
  heads: usize;
  marks: usize;
  /** Working space. */
  denseRows: usize;
  terms: usize;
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

/** Where the rows of an attribute paired with each lower one are noted. */
// @inline
function lineOf(machine: Machine, attribute: i32): usize {
  return machine.table + (machine.degree === 1 ? 0 : (attribute * (attribute - 1)) << 1);
}

/** Writes from `row` the summed coefficients of a chain of support vectors, notes it in `cell`, and gives its end. */
function sumChain(machine: Machine, link: usize, factor: f32, row: usize, cell: usize): usize {
  let end = row + 4;
  for (; link !== 0; link = load<usize>(link, 4)) {
    const source = load<usize>(machine.coefficients + load<u32>(link));
    for (let entry = source + 4; entry < load<usize>(source); entry += ENTRY_BYTES) {
      const mark = machine.marks + (load<u32>(entry) >> 4);
      store<u32>(end, load<u32>(entry));
      end += select<usize>(0, ENTRY_BYTES, load<u8>(mark));
      store<u8>(mark, 1);
    }
    addRow(machine.scores, source, factor);
  }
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
      store<u32>(link, support);
      store<usize>(link, load<usize>(machine.heads + (other << 2)), 4);
      store<usize>(machine.heads + (other << 2), link);
      link += 8;
    }
  }
  for (let other = lowest; other <= attribute; other++) {
    const head = load<usize>(machine.heads + (other << 2));
    if (head === 0) continue;
    store<usize>(machine.heads + (other << 2), 0);
    next = sumChain(
      machine,
      head,
      other === attribute ? 1 : 2,
      next,
      lineOf(machine, attribute) + (other << 2),
    );
  }
  return next;
}

/** Sets the scores to the sum of the dense rows listed up to `end`, a cache line at a time, in registers. */
function sumDense(machine: Machine, end: usize): void {
  for (let line: usize = 0; line < machine.scoreBytes; line += 64) {
    let first = f32x4.splat(0);
    let second = first;
    let third = first;
    let fourth = first;
    for (let at = machine.denseRows; at < end; at += 4) {
      const source = load<usize>(at) + line;
      first = f32x4.add(first, v128.load(source));
      second = f32x4.add(second, v128.load(source, 16));
      third = f32x4.add(third, v128.load(source, 32));
      fourth = f32x4.add(fourth, v128.load(source, 48));
    }
    v128.store(machine.scores + line, first);
    v128.store(machine.scores + line, second, 16);
    v128.store(machine.scores + line, third, 32);
    v128.store(machine.scores + line, fourth, 48);
  }
}

/**
 * Finds the rows of the token's expanded attributes and their pairs. It starts the scores with the dense ones, and
 * writes the rest from `end` as terms (a row and an f32 factor), whose end it gives.
 */
function findExpanded(machine: Machine, token: usize, end: usize): usize {
  const attributes = machine.links;
  const isLinear = machine.degree === 1;
  let last = attributes;
  let dense = machine.denseRows;
  for (let slot: usize = 0; slot < machine.vectorBytes; slot += 4) {
    const attribute = load<i32>(token + slot);
    store<i32>(last, attribute);
    store<usize>(last, lineOf(machine, attribute), 4);
    last += select<usize>(8, 0, <u32>(attribute - 1) < <u32>machine.expanded);
  }
  for (let first = attributes; first < last; first += 8) {
    const one = load<i32>(first);
    const line = load<usize>(first, 4);
    for (let second = isLinear ? first : attributes; second <= first; second += 8) {
      const other = load<i32>(second);
      const row = load<usize>(
        select<usize>(line + (other << 2), load<usize>(second, 4) + (one << 2), one > other),
      );
      store<usize>(end, row);
      store<f32>(end, 1, 4);
      store<usize>(dense, row - 1);
      dense += (row & 1) << 2;
      end += (<usize>(row !== 0) & ~row) << 3;
    }
  }
  sumDense(machine, dense);
  return end;
}

/** Writes a term for each support vector that shares a listed attribute. */
function findListed(machine: Machine, token: usize, start: usize): usize {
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
    store<usize>(term, load<usize>(machine.coefficients + support));
    store<f32>(term, <f32>(machine.degree === 1 ? listed : listed * (2 * matches - listed)), 4);
  }
  return end;
}

function scoreToken(machine: Machine, token: usize): void {
  const scores = machine.scores;
  const start = machine.terms;
  const end = findListed(machine, token, findExpanded(machine, token, start));
  // WebAssembly has no prefetch. This loop has no branch to mispredict, so its cache misses overlap.
  let touched = 0;
  for (let term = start; term < end; term += 8) {
    touched ^= load<i32>(load<usize>(load<usize>(term)) - 4);
  }
  store<i32>(end, touched);
  for (let term = start; term < end; term += 8) addRow(scores, load<usize>(term), load<f32>(term, 4));
}

/** The best of the labels from `first` to `end`. Pairwise it has most votes, or of equals the largest margins. */
function choose(machine: Machine, first: usize, end: usize): i32 {
  const scores = machine.scores;
  const lineBytes = machine.lineBytes;
  let best = load<i32>(first);
  let bestVotes = 0;
  let bestMargin = f32.NEGATIVE_INFINITY;
  for (let at = first; at < end; at += 4) {
    const label = load<i32>(at);
    let votes = 0;
    let margin = machine.isPairwise ? <f32>0 : load<f32>(scores + (label << 2));
    // A label is dropped as soon as it has lost too often to catch up.
    let spare = <i32>((end - first) >> 2) - bestVotes;
    for (let rival = first; machine.isPairwise && rival < end && spare >= 0; rival += 4) {
      const other = load<i32>(rival);
      const decision =
        load<f32>(scores + label * lineBytes + (other << 2)) -
        load<f32>(scores + other * lineBytes + (label << 2));
      votes += <i32>(decision > 0);
      spare -= <i32>(decision <= 0);
      margin += decision;
    }
    if (votes < bestVotes || (votes === bestVotes && margin <= bestMargin)) continue;
    best = label;
    bestVotes = votes;
    bestMargin = margin;
  }
  return best;
}

/**
 * Labels `count` tokens from left to right, carrying on from the last call.
 *
 *   tokens   [token] vectors, whose history slots are filled in here
 *   notes    i32 [token][4]: whether it starts a sentence; the start and end of its allowed labels; its label (output)
 */
export function classifyTokens(machine: Machine, tokens: usize, notes: usize, count: i32): void {
  const previous = machine.previous;
  for (const end = notes + (count << 4); notes < end; notes += 16, tokens += machine.vectorBytes) {
    for (let slot = 0; slot < machine.history; slot++) {
      if (load<i32>(notes)) store<i32>(previous + (slot << 2), machine.labelCount);
      const entry = slot * (machine.labelCount + 1) + load<i32>(previous + (slot << 2));
      store<i32>(tokens + (slot << 2), load<i32>(machine.historyAttributes + (entry << 2)));
    }
    scoreToken(machine, tokens);
    const label = choose(machine, load<usize>(notes, 4), load<usize>(notes, 8));
    store<i32>(notes, label, 12);
    for (let slot = machine.history - 1; slot > 0; slot--) {
      store<i32>(previous + (slot << 2), load<i32>(previous + ((slot - 1) << 2)));
    }
    store<i32>(previous, label);
  }
}
