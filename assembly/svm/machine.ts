/**
 * Tagging with support vectors: scores = Σ_i coefficients_i · K(x, i), where K is M or M² for M equal slots.
 *
 * Attributes are numbered from 1 by falling frequency, and 0 is one that no support vector has. The sum is split
 * as in Goldberg and Elhadad's splitSVM (2008). The first attributes, and all pairs of them, are expanded into rows
 * of summed coefficients. Each other attribute lists the few support vectors that have it, and one that shares r
 * such attributes with x adds what the rows miss: r, or M² - (M - r)².
 *
 * A row is the address of its end, then entries of 20 bytes: a byte offset among the scores, and four floats.
 */
import { multiplyAdd } from "../vector";

const ENTRY_BYTES = 20;

@unmanaged
export class Machine {
  degree: i32;
  isPairwise: i32;
  labelCount: i32;
  /** One-against-rest scores are one line of labels. Pairwise, [a][b] - [b][a] decides a against b. */
  lineBytes: usize;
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
  /** Two lists of working space. */
  found: usize;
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

// @inline
function cellOf(machine: Machine, high: i32, low: i32): usize {
  return machine.table + ((machine.degree === 1 ? high : ((high * (high - 1)) >> 1) + low) << 2);
}

/** Writes at `row` the sum of the coefficients of a chain of support vectors, and gives the row's end. */
function sumChain(machine: Machine, link: usize, factor: f32, row: usize): usize {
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
  for (let entry = row + 4; entry < end; entry += ENTRY_BYTES) {
    const offset = load<u32>(entry);
    v128.store(entry, v128.load(machine.scores + offset), 4);
    v128.store(machine.scores + offset, f32x4.splat(0));
    store<u8>(machine.marks + (offset >> 4), 0);
  }
  store<usize>(row, end);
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
    store<usize>(cellOf(machine, attribute, other), next);
    next = sumChain(machine, head, other === attribute ? 1 : 2, next);
  }
  return next;
}

/** All rows are found before any is read, so that the cache misses overlap. */
function addExpanded(machine: Machine, token: usize): void {
  const attributes = machine.links;
  let last = attributes;
  for (let slot: usize = 0; slot < machine.vectorBytes; slot += 4) {
    const attribute = load<i32>(token + slot);
    store<i32>(last, attribute);
    last += select<usize>(4, 0, <u32>(attribute - 1) < <u32>machine.expanded);
  }
  let end = machine.found;
  for (let first = attributes; first < last; first += 4) {
    const one = load<i32>(first);
    for (let second = machine.degree === 1 ? first : attributes; second <= first; second += 4) {
      const other = load<i32>(second);
      const row = load<usize>(
        cellOf(machine, select(one, other, one > other), select(other, one, one > other)),
      );
      store<usize>(end, row);
      end += select<usize>(4, 0, row !== 0);
    }
  }
  for (let at = machine.found; at < end; at += 4) addRow(machine.scores, load<usize>(at), 1);
}

function addListed(machine: Machine, token: usize): void {
  const hits = machine.hits;
  const vectorBytes = machine.vectorBytes;
  let end = machine.found;
  for (let slot: usize = 0; slot < vectorBytes; slot += 4) {
    const attribute = load<i32>(token + slot);
    if (attribute <= machine.expanded) continue;
    const list = machine.lists + (attribute << 2);
    for (let at = load<usize>(list); at < load<usize>(list, 4); at += 4) {
      const support = load<u32>(at);
      const count = load<i32>(hits + support);
      store<i32>(hits + support, count + 1);
      store<u32>(end, support);
      end += select<usize>(4, 0, count === 0);
    }
  }
  for (let at = machine.found; at < end; at += 4) {
    const support = load<u32>(at);
    const vector = machine.supports + (support >> 2) * vectorBytes;
    let equal = i32x4.splat(0);
    for (let slot: usize = 0; slot < vectorBytes; slot += 16) {
      equal = i32x4.sub(equal, i32x4.eq(v128.load(token + slot), v128.load(vector + slot)));
    }
    equal = i32x4.add(equal, v128.shuffle<i32>(equal, equal, 2, 3, 0, 1));
    const matches = i32x4.extract_lane(equal, 0) + i32x4.extract_lane(equal, 1);
    const listed = load<i32>(hits + support);
    store<i32>(hits + support, 0);
    const missed = machine.degree === 1 ? listed : listed * (2 * matches - listed);
    addRow(machine.scores, load<usize>(machine.coefficients + support), <f32>missed);
  }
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
    memory.fill(machine.scores, 0, machine.scoreBytes);
    addExpanded(machine, tokens);
    addListed(machine, tokens);
    const label = choose(machine, load<usize>(notes, 4), load<usize>(notes, 8));
    store<i32>(notes, label, 12);
    for (let slot = machine.history - 1; slot > 0; slot--) {
      store<i32>(previous + (slot << 2), load<i32>(previous + ((slot - 1) << 2)));
    }
    store<i32>(previous, label);
  }
}
