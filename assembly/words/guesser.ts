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
 *   slots     [mask + 1] pointers to Contexts, by the top bits of the key
 *   vectors   four rows of `rowBytes`: the shape's estimate, the chain's, the prior, and a path of keys
 */

import { claim } from "../runtime/heap";
import { addTo } from "../runtime/vector";
import { caseOf, DIGIT, LETTER, LOWERCASE, propertiesOf, UPPERCASE } from "./characters";
import { extendHash } from "./fingerprints";
import { textOf } from "./spelling";
import { Entry } from "./store";
import { lengthOf, Text, unitAt } from "./text";
import {
  commonestOf,
  countOf,
  findRow,
  firstEntry,
  labelOf,
  totalOf,
  WordTags,
  wordOfRow,
} from "./word-tags";

@unmanaged
export class Guesser {
  tags: WordTags;
  /** The field of a word's entry that points to its estimate. */
  field: usize;
  /** It learns from the training words when it is first asked. */
  hasLearned: i32;
  slots: usize;
  mask: u32;
  /** Zeroed space for Contexts and Tallies: 48 bytes for each step of each entry's chains. */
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
 * other.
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

/** Words seen at most this often stand for unseen ones, as in TnT. */
const RARE_COUNT: f32 = 10;

const SUFFIXES = 0;
const PREFIXES = 1;
const LENGTH = 2;
const STEM = 3;
const OTHER_CASE = 4;

// @inline
function extend(key: u64, symbol: u32): u64 {
  return (rotl<u64>(key, 23) ^ (symbol + 1)) * 0x9e3779b97f4a7c15;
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
function take(guesser: Guesser, bytes: usize): usize {
  guesser.free += bytes;
  return guesser.free - bytes;
}

function addContext(guesser: Guesser, key: u64): Context {
  const slot = slotOf(guesser, key);
  if (load<usize>(slot) === 0) {
    store<usize>(slot, take(guesser, 32));
    load<Context>(slot).key = key;
  }
  return load<Context>(slot);
}

/** The commonest label + 1 of the training word with this hash, or 0. */
function commonestLabel(tags: WordTags, hash: u64): u32 {
  const found = findRow(tags, hash);
  return found < 0 ? 0 : commonestOf(tags, found) + 1;
}

function shapeKey(guesser: Guesser, word: Text): u64 {
  let first = 0;
  let rest = 0;
  let hasHyphen = false;
  for (let index = 0; index < lengthOf(word); index++) {
    const unit = unitAt(word, index);
    // Half of a surrogate pair counts as a letter.
    const kind = propertiesOf(guesser.tags.words, unit) | select<i32>(LETTER, 0, unit >> 11 === 0xd800 >> 11);
    if (index === 0) first = kind;
    else rest |= kind;
    if (unit === 0x2d) hasHyphen = true;
  }
  const all = first | rest;
  let shape = hasHyphen ? 6 : 7;
  if (first & UPPERCASE) shape = (rest & (UPPERCASE | LOWERCASE)) === UPPERCASE ? 1 : 2;
  else if (all & DIGIT) shape = all & LETTER ? 3 : 4;
  else if (!(all & LETTER)) shape = 5;
  return extend(0, shape);
}

/** Writes the keys of one chain, shortest first, and gives how many there are: at most 6. */
function spell(guesser: Guesser, word: Text, shape: u64, chain: u32): i32 {
  const tags = guesser.tags;
  const length = lengthOf(word);
  let key = extend(shape, chain);
  let path = row(guesser, 3);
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
    let other: u64 = 0;
    if (chain === STEM) {
      symbol = 0;
      for (let end = 1; end < length; end++) {
        other = extendHash(other, unitAt(word, end - 1));
        const label = end >= max(2, length - 6) ? commonestLabel(tags, other) : 0;
        if (label === 0) continue;
        symbol = label;
        index = end;
        count = min(length - end, 3);
      }
    } else if (chain !== LENGTH) {
      // A word that starts with a capital is lowered; any other is given one.
      const initial = length === 0 ? 0 : propertiesOf(tags.words, unitAt(word, 0));
      if (!(initial & (UPPERCASE | LOWERCASE))) return 0;
      for (let at = 0; at < length; at++) {
        const unit = unitAt(word, at);
        const changes = at === 0 || initial & propertiesOf(tags.words, unit) & UPPERCASE;
        other = extendHash(other, changes ? caseOf(tags.words, unit, !(initial & UPPERCASE)) : unit);
      }
      symbol = commonestLabel(tags, other);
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
  return <i32>(path - row(guesser, 3)) >> 3;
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
      context.dense = take(guesser, guesser.rowBytes);
      addTallies(context, 1, context.dense);
    } else if (tally.next === 0) {
      tally.next = take(guesser, 16);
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

function learnWord(guesser: Guesser, word: Text, label: u32, share: f32): void {
  addTo(row(guesser, 2) + (label << 2), share);
  const shape = shapeKey(guesser, word);
  tally(guesser, shape, label, share, 3);
  for (let chain: u32 = 0; chain < guesser.chainCount; chain++) {
    for (let step = 0, steps = spell(guesser, word, shape, chain); step < steps; step++) {
      tally(guesser, load<u64>(row(guesser, 3) + (step << 3)), label, share, chain === PREFIXES ? 2 : 3);
    }
  }
}

function learnWords(guesser: Guesser): void {
  const tags = guesser.tags;
  for (let word = 0; word < tags.wordCount; word++) {
    const total = <f32>totalOf(tags, word);
    for (
      let entry = firstEntry(tags, word);
      entry < firstEntry(tags, word + 1) && total <= RARE_COUNT;
      entry++
    )
      learnWord(guesser, wordOfRow(tags, word), labelOf(tags, entry), <f32>countOf(tags, entry) / total);
  }
  // The prior has no zeros, since estimates are divided by it.
  const prior = row(guesser, 2);
  let total = 0.01 * tags.labelCount;
  for (let at = prior; at < prior + guesser.rowBytes; at += 4) total += load<f32>(at);
  for (let at = prior; at < prior + guesser.rowBytes; at += 4)
    store<f32>(at, <f32>((0.01 + load<f32>(at)) / total));
  guesser.hasLearned = 1;
}

/** Sets `target` to the estimate at the end of the path, which backs off to `base`, and gives base's share. */
function interpolate(guesser: Guesser, steps: i32, base: usize, target: usize): f32 {
  for (let at: u32 = 0; at < guesser.rowBytes; at += 16) v128.store(target + at, f32x4.splat(0));
  let left: f32 = 1;
  while (steps-- > 0) {
    const slot = slotOf(guesser, load<u64>(row(guesser, 3) + (steps << 3)));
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

/** Gives the address of f32 [label] P(label | word), up to a factor. */
function estimateOf(guesser: Guesser, word: Text): usize {
  if (!guesser.hasLearned) learnWords(guesser);
  const estimate = claim(guesser.tags.words.data, guesser.rowBytes);
  const ofShape = row(guesser, 0);
  const ofChain = row(guesser, 1);
  const shape = shapeKey(guesser, word);
  store<u64>(row(guesser, 3), shape);
  interpolate(guesser, 1, row(guesser, 2), ofShape);
  for (let chain: u32 = 0; chain < guesser.chainCount; chain++) {
    const steps = spell(guesser, word, shape, chain);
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
  return estimate;
}

/** Writes f64 [label] P(label | word) to `target`. Given the word's row, it adds its counts there, over `weight`. */
export function guessTags(guesser: Guesser, word: Entry, ownRow: i32, weight: f64, target: usize): void {
  const tags = guesser.tags;
  const field = changetype<usize>(word) + guesser.field;
  if (load<usize>(field) === 0) store<usize>(field, estimateOf(guesser, textOf(tags.words, word)));
  const estimate = load<usize>(field);
  let total: f64 = 0;
  for (let label = 0; label < tags.labelCount; label++) total += load<f32>(estimate + (label << 2));
  for (let label = 0; label < tags.labelCount; label++)
    store<f64>(target + (label << 3), <f64>load<f32>(estimate + (label << 2)) / total);
  if (ownRow < 0) return;
  for (let entry = firstEntry(tags, ownRow); entry < firstEntry(tags, ownRow + 1); entry++) {
    const at = target + (labelOf(tags, entry) << 3);
    store<f64>(at, load<f64>(at) + countOf(tags, entry) / weight);
  }
}

/** The first of the labels with the greatest f64 weight. */
export function likeliest(weights: usize, labelCount: i32): i32 {
  let best = 0;
  // Positive floats order as their bits do, and integers can be selected without a branch.
  for (let label = 0, most: i64 = -1; label < labelCount; label++) {
    const weight = load<i64>(weights + (label << 3));
    best = select<i32>(label, best, weight > most);
    most = max(most, weight);
  }
  return best;
}
