/**
 * Guesses a word's tags from the rare training words that resemble it, after Brants (2000), "TnT".
 *
 * Words are first split by shape (capitals, digits, hyphens). Within a shape, a chain of ever longer suffixes
 * refines the estimate:
 *
 *   P(t | suffix) = (count(t, suffix) + w · P(t | shorter suffix)) / (count(suffix) + w)
 *
 * Unlike TnT's, the counts are of distinct words, and w grows with the number of tags seen (Witten-Bell).
 * Further chains each multiply the estimate by √(P(t | chain) / P(t | shape)); the root allows for the evidence
 * that they share. They follow the word's prefixes; its length; the tag of the longest training word that it
 * starts with, then the letters left over; and, with no root, the tag of the word in another letter case.
 *
 *   units     [UTF-16 unit] u32: its kind in the low half, and its other case in the high half
 *   slots     [mask + 1] pointers to Contexts, by the top bits of the key
 *   vectors   five rows of `rowBytes`: the estimate, the shape's, the chain's, the prior, and a path of keys
 */

@unmanaged
export class Guesser {
  units: usize;
  slots: usize;
  mask: u32;
  /** Zeroed space for Contexts and Tallies: 48 bytes for each word, and for each step of each entry's chains. */
  free: usize;
  vectors: usize;
  /** A row of f32 labels, padded to 16 bytes, and at least 64 bytes. */
  rowBytes: u32;
  chainCount: u32;
  /** The commonest label + 1 of the last word spelled in its other case, or 0. */
  otherCase: u32;
}

@unmanaged
class Tally {
  next: usize;
  label: u32;
  count: f32;
}

/**
 * A step of a chain, known by a 64-bit hash of the steps up to it. It is its own first Tally, since most need no
 * other. A whole word's context holds only its commonest label + 1.
 */
@unmanaged
class Context {
  next: usize;
  label: u32;
  count: f32;
  /** A row of counts, which replaces the tallies once they are many. */
  dense: usize;
  key: u64;
  total: f32;
  /** w in the equation. */
  novelty: f32;
}

const UPPER = 1;
const LOWER = 2;
const LETTER = 4;
const DIGIT = 8;
const HYPHEN = 16;

const SUFFIXES = 0;
const PREFIXES = 1;
const LENGTH = 2;
const STEM = 3;
const OTHER_CASE = 4;

const WHOLE_WORD: u64 = 0x2545f4914f6cdd1d;

// @inline
function extend(key: u64, symbol: u32): u64 {
  return (rotl<u64>(key, 23) ^ (symbol + 1)) * 0x9e3779b97f4a7c15;
}

// @inline
function unitAt(word: usize, index: i32): u32 {
  return load<u16>(word + (index << 1));
}

// @inline
function row(guesser: Guesser, index: u32): usize {
  return guesser.vectors + index * guesser.rowBytes;
}

/** The slot that holds the key's context, or the free one where it belongs. */
function slotOf(guesser: Guesser, key: u64): usize {
  let index = <u32>(key >> 36);
  let slot: usize;
  do slot = guesser.slots + ((index++ & guesser.mask) << 2);
  while (load<usize>(slot) !== 0 && load<Context>(slot).key !== key);
  return slot;
}

// @inline
function claim(guesser: Guesser, bytes: usize): usize {
  guesser.free += bytes;
  return guesser.free - bytes;
}

function addContext(guesser: Guesser, key: u64): Context {
  const slot = slotOf(guesser, key);
  if (load<usize>(slot) === 0) {
    store<usize>(slot, claim(guesser, 32));
    load<Context>(slot).key = key;
  }
  return load<Context>(slot);
}

/** The commonest label + 1 of the training word with this key, or 0. */
// @inline
function labelOf(guesser: Guesser, key: u64): u32 {
  const slot = slotOf(guesser, key);
  return load<usize>(slot) ? load<Context>(slot).label : 0;
}

function wordKey(word: usize, length: i32): u64 {
  let key = WHOLE_WORD;
  for (let index = 0; index < length; index++) key = extend(key, unitAt(word, index));
  return key;
}

function shapeKey(guesser: Guesser, word: usize, length: i32): u64 {
  let first = 0;
  let rest = 0;
  for (let index = 0; index < length; index++) {
    const kind = <i32>load<u16>(guesser.units + (unitAt(word, index) << 2));
    if (index === 0) first = kind;
    else rest |= kind;
  }
  const all = first | rest;
  let shape = all & HYPHEN ? 6 : 7;
  if (first & UPPER) shape = (rest & (UPPER | LOWER)) === UPPER ? 1 : 2;
  else if (all & DIGIT) shape = all & LETTER ? 3 : 4;
  else if (!(all & LETTER)) shape = 5;
  return extend(0, shape);
}

/** Writes the keys of one chain, shortest first, and gives how many there are: at most 6. */
function spell(guesser: Guesser, word: usize, length: i32, shape: u64, chain: u32): i32 {
  let key = extend(shape, chain);
  let path = row(guesser, 4);
  // The chain ends with `count` units of the word, from `index` on in steps of `step`.
  let index = 0;
  let step = 1;
  let count = 0;
  if (chain === SUFFIXES) {
    index = length - 1;
    step = -1;
    count = min(length, 6);
  } else if (chain === PREFIXES) count = min(length, 5);
  else {
    let symbol = <u32>min(length, 12);
    let other = WHOLE_WORD;
    if (chain === STEM) {
      symbol = 0;
      for (let end = 1; end < length; end++) {
        other = extend(other, unitAt(word, end - 1));
        const label = end >= max(2, length - 6) ? labelOf(guesser, other) : 0;
        if (label === 0) continue;
        symbol = label;
        index = end;
        count = min(length - end, 3);
      }
    } else if (chain !== LENGTH) {
      // A word that starts with a capital is lowered; any other is given one.
      const isCapital = load<u16>(guesser.units + (unitAt(word, 0) << 2)) & UPPER;
      if (length === 0 || !(load<u16>(guesser.units + (unitAt(word, 0) << 2)) & (UPPER | LOWER))) return 0;
      for (let at = 0; at < length; at++) {
        const unit = load<u32>(guesser.units + (unitAt(word, at) << 2));
        other = extend(other, at === 0 || (isCapital && unit & UPPER) ? unit >> 16 : unitAt(word, at));
      }
      symbol = labelOf(guesser, other);
      guesser.otherCase = symbol;
    }
    key = extend(key, symbol);
    store<u64>(path, key);
    path += 8;
  }
  for (; count > 0; count--, index += step, path += 8) {
    key = extend(key, unitAt(word, index));
    store<u64>(path, key);
  }
  return <i32>(path - row(guesser, 4)) >> 3;
}

// @inline
function addTo(cell: usize, amount: f32): void {
  store<f32>(cell, load<f32>(cell) + amount);
}

// @inline
function addTallies(context: Context, scale: f32, target: usize): void {
  for (let at = changetype<usize>(context); at !== 0; at = changetype<Tally>(at).next)
    addTo(target + (changetype<Tally>(at).label << 2), scale * changetype<Tally>(at).count);
}

function addRow(guesser: Guesser, source: usize, scale: f32, target: usize): void {
  for (let at: u32 = 0; at < guesser.rowBytes; at += 16) {
    const scaled = f32x4.mul(f32x4.splat(scale), v128.load(source + at));
    v128.store(target + at, f32x4.add(v128.load(target + at), scaled));
  }
}

/** Where the context counts the label. */
// @inline
function cellOf(guesser: Guesser, context: Context, label: u32): usize {
  if (context.total === 0) context.label = label;
  let tally = changetype<Tally>(context);
  for (let length: u32 = 1; context.dense === 0; length++) {
    if (tally.label === label) return changetype<usize>(tally) + offsetof<Tally>("count");
    if (tally.next === 0 && length * 32 >= guesser.rowBytes) {
      context.dense = claim(guesser, guesser.rowBytes);
      addTallies(context, 1, context.dense);
    } else if (tally.next === 0) {
      tally.next = claim(guesser, 16);
      changetype<Tally>(tally.next).label = label;
    }
    tally = changetype<Tally>(tally.next);
  }
  return context.dense + (label << 2);
}

function tally(guesser: Guesser, key: u64, label: u32, count: f32, novelty: f32): void {
  const context = addContext(guesser, key);
  const cell = cellOf(guesser, context, label);
  if (load<f32>(cell) === 0) context.novelty += novelty;
  addTo(cell, count);
  context.total += count;
}

function learnWord(guesser: Guesser, word: usize, length: i32, label: u32, share: f32): void {
  addTo(row(guesser, 3) + (label << 2), share);
  const shape = shapeKey(guesser, word, length);
  tally(guesser, shape, label, share, 3);
  for (let chain: u32 = 0; chain < guesser.chainCount; chain++) {
    for (let step = 0, steps = spell(guesser, word, length, shape, chain); step < steps; step++) {
      tally(guesser, load<u64>(row(guesser, 4) + (step << 3)), label, share, chain === PREFIXES ? 2 : 3);
    }
  }
}

/**
 * Learns from the words seen at most `rareCount` times. Word w is `text` from unit `ends[w]` to `ends[w + 1]`;
 * its entries, from `starts[w]` to `starts[w + 1]`, are in `labels` (u16, commonest first) and `counts` (f32).
 */
export function learnWords(
  guesser: Guesser,
  wordCount: u32,
  text: usize,
  ends: usize,
  starts: usize,
  labels: usize,
  counts: usize,
  rareCount: f32,
): void {
  // Whole words come first, since chains look them up.
  for (let pass = 0; pass < 2; pass++) {
    for (let at: u32 = 0; at < wordCount << 2; at += 4) {
      const word = text + (load<u32>(ends + at) << 1);
      const length = load<i32>(ends + at, 4) - load<i32>(ends + at);
      const first = load<u32>(starts + at);
      const end = load<u32>(starts + at, 4);
      if (pass === 0) {
        addContext(guesser, wordKey(word, length)).label = <u32>load<u16>(labels + (first << 1)) + 1;
        continue;
      }
      let total: f32 = 0;
      for (let entry = first; entry < end; entry++) total += load<f32>(counts + (entry << 2));
      for (let entry = first; entry < end && total <= rareCount; entry++) {
        const share = load<f32>(counts + (entry << 2)) / total;
        learnWord(guesser, word, length, load<u16>(labels + (entry << 1)), share);
      }
    }
  }
}

/** Sets `target` to the estimate at the end of the path, which backs off to `base`, and gives base's share. */
function interpolate(guesser: Guesser, steps: i32, base: usize, target: usize): f32 {
  for (let at: u32 = 0; at < guesser.rowBytes; at += 16) v128.store(target + at, f32x4.splat(0));
  let left: f32 = 1;
  while (steps-- > 0) {
    const slot = slotOf(guesser, load<u64>(row(guesser, 4) + (steps << 3)));
    if (load<usize>(slot) === 0) continue;
    const context = load<Context>(slot);
    const scale = left / (context.total + context.novelty);
    if (context.dense) addRow(guesser, context.dense, scale, target);
    else addTallies(context, scale, target);
    left = scale * context.novelty;
  }
  addRow(guesser, base, left, target);
  return left;
}

/** Sets the first row to P(label | word), up to a factor. The caller has normalised the prior, with no zeros. */
export function guessTags(guesser: Guesser, word: usize, length: i32): void {
  const estimate = row(guesser, 0);
  const ofShape = row(guesser, 1);
  const ofChain = row(guesser, 2);
  const shape = shapeKey(guesser, word, length);
  store<u64>(row(guesser, 4), shape);
  interpolate(guesser, 1, row(guesser, 3), ofShape);
  for (let chain: u32 = 0; chain < guesser.chainCount; chain++) {
    const steps = spell(guesser, word, length, shape, chain);
    const left = interpolate(guesser, steps, ofShape, chain ? ofChain : estimate);
    // Where training says little of how case changes a tag, as in a lower-cased corpus, expect no change.
    if (chain === OTHER_CASE && steps > 0 && guesser.otherCase > 0)
      addTo(ofChain + ((guesser.otherCase - 1) << 2), 4 * left);
    for (let at: u32 = 0; chain > 0 && at < guesser.rowBytes; at += 16) {
      const ratio = f32x4.div(v128.load(ofChain + at), v128.load(ofShape + at));
      const factor = chain === OTHER_CASE ? ratio : f32x4.sqrt(ratio);
      v128.store(estimate + at, f32x4.mul(v128.load(estimate + at), factor));
    }
  }
}
