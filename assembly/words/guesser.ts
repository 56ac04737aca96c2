/**
 * Guesses a word's tags from the rare training words that resemble it, after Brants (2000), "TnT".
 *
 * Words are first split by shape (capitals, digits, hyphens). Within a shape, a chain of ever longer suffixes
 * refines the estimate:
 *
 *   P(t | suffix) = (count(t, suffix) + w · P(t | shorter suffix)) / (count(suffix) + w)
 *
 * Unlike TnT's, the counts are of distinct words, and w grows with the number of tags seen (Witten-Bell).
 * The further chains of chains.ts each multiply the estimate by √(P(t | chain) / P(t | shape)). The root allows for
 * the evidence that they share, and the chain of the other case has none.
 *
 *   slots     [mask + 1] pointers to Contexts, by the top bits of the key
 *   vectors   three rows of `rowBytes`: the shape's estimate, the chain's and the prior
 */

import { claim, Heap } from "../runtime/heap";
import { addTo } from "../runtime/vector";
import { firstStep, KEYS, MOST_STEPS, OTHER_CASE, PREFIXES, spellChains } from "./chains";
import { textOf } from "./spelling";
import { Entry } from "./store";
import { Text } from "./text";
import { countOf, firstEntry, labelOf, totalOf, WordTags, wordOfRow } from "./word-tags";

@unmanaged
export class Guesser {
  tags: WordTags;
  /** The field of a word's entry that points to its estimate. */
  field: usize;
  /** It learns from the training words when it is first asked. */
  hasLearned: i32;
  slots: usize;
  mask: u32;
  /** For Contexts and Tallies. It is never rewound, so what it gives is zeroed. */
  counts: Heap;
  vectors: usize;
  /** A row of f32 labels, padded to 16 bytes. */
  rowBytes: u32;
  chainCount: i32;
}

@unmanaged
class Tally {
  next: usize;
  label: u32;
  count: f32;
}

/** The counts of one step of a chain. It is its own first Tally, since most need no other. */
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

/** [step] → its Context, for the word last spelled. */
const CONTEXTS = memory.data(4 * MOST_STEPS, 8);

// @inline
function row(guesser: Guesser, index: u32): usize {
  return guesser.vectors + index * guesser.rowBytes;
}

// @inline
function slotAt(guesser: Guesser, key: u64, distance: u32): usize {
  return guesser.slots + (((<u32>(key >> 36) + distance) & guesser.mask) << 2);
}

/** Fills CONTEXTS from KEYS. A step that is new is added, or else gets 0. */
function findContexts(guesser: Guesser, addsNew: bool): void {
  const count = firstStep(guesser.chainCount);
  // WebAssembly has no prefetch, but a loop this short keeps all its cache misses under way at once.
  let touched: u64 = 0;
  for (let step = 0; step < count; step++)
    touched |= load<Context>(slotAt(guesser, load<u64>(KEYS + (step << 3)), 0)).key;
  store<u64>(CONTEXTS, touched);
  for (let step = 0; step < count; step++) {
    const key = load<u64>(KEYS + (step << 3));
    let slot = slotAt(guesser, key, 0);
    for (let distance = 1; load<usize>(slot) !== 0 && load<Context>(slot).key !== key; distance++)
      slot = slotAt(guesser, key, distance);
    if (addsNew && load<usize>(slot) === 0) {
      store<usize>(slot, claim(guesser.counts, offsetof<Context>()));
      load<Context>(slot).key = key;
    }
    store<usize>(CONTEXTS + (step << 2), load<usize>(slot));
  }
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
      context.dense = claim(guesser.counts, guesser.rowBytes);
      addTallies(context, 1, context.dense);
    } else if (tally.next === 0) {
      tally.next = claim(guesser.counts, 16);
      changetype<Tally>(tally.next).label = label;
    }
    tally = changetype<Tally>(tally.next);
  }
  return context.dense + (label << 2);
}

function learnWord(guesser: Guesser, word: i32, total: f32): void {
  const tags = guesser.tags;
  spellChains(tags, wordOfRow(tags, word), guesser.chainCount);
  findContexts(guesser, true);
  for (let entry = firstEntry(tags, word); entry < firstEntry(tags, word + 1); entry++) {
    const label = labelOf(tags, entry);
    const share = <f32>countOf(tags, entry) / total;
    addTo(row(guesser, 2) + (label << 2), share);
    for (let step = 0; step < firstStep(guesser.chainCount); step++) {
      const context = load<Context>(CONTEXTS + (step << 2));
      const cell = cellOf(guesser, context, label);
      const isPrefix = step >= firstStep(PREFIXES) && step < firstStep(PREFIXES + 1);
      if (load<f32>(cell) === 0) context.novelty += isPrefix ? 2 : 3;
      addTo(cell, share);
      context.total += share;
    }
  }
}

function learnWords(guesser: Guesser): void {
  const tags = guesser.tags;
  const prior = row(guesser, 2);
  // An earlier try may have run out of memory. Besides, a page that is read before it is written is mapped twice.
  memory.fill(prior, 0, guesser.rowBytes);
  memory.fill(guesser.slots, 0, (guesser.mask + 1) << 2);
  for (let word = 0; word < tags.wordCount; word++) {
    const total = <f32>totalOf(tags, word);
    if (total <= RARE_COUNT) learnWord(guesser, word, total);
  }
  // The prior has no zeros, since estimates are divided by it.
  let total = 0.01 * tags.labelCount;
  for (let at = prior; at < prior + guesser.rowBytes; at += 4) total += load<f32>(at);
  for (let at = prior; at < prior + guesser.rowBytes; at += 4)
    store<f32>(at, <f32>((0.01 + load<f32>(at)) / total));
  guesser.hasLearned = 1;
}

/** Sets `target` to the estimate after the steps from `first` to `end`, which back off to `base`. Gives base's share. */
function interpolate(guesser: Guesser, first: i32, end: i32, base: usize, target: usize): f32 {
  for (let at: u32 = 0; at < guesser.rowBytes; at += 16) v128.store(target + at, f32x4.splat(0));
  let left: f32 = 1;
  for (let step = end - 1; step >= first; step--) {
    if (load<usize>(CONTEXTS + (step << 2)) === 0) continue;
    const context = load<Context>(CONTEXTS + (step << 2));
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
  const otherCase = spellChains(guesser.tags, word, guesser.chainCount);
  findContexts(guesser, false);
  interpolate(guesser, 0, 1, row(guesser, 2), ofShape);
  for (let chain = 0; chain < guesser.chainCount; chain++) {
    const left = interpolate(
      guesser,
      firstStep(chain),
      firstStep(chain + 1),
      ofShape,
      chain ? ofChain : estimate,
    );
    // Where training says little of how case changes a tag, as in a lower-cased corpus, expect no change.
    if (chain === OTHER_CASE && otherCase >= 0) addTo(ofChain + (otherCase << 2), 4 * left);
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
