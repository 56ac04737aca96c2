/**
 * What a word's embedding is summed from. A feature's name is its kind's, and then a text. Saved models hold these
 * names, so they must never change.
 */
import { extendHash } from "../../words/fingerprints";
import { lengthOf, pointAt, slice, Text, unitAt, unitsIn } from "../../words/text";

/** In the order of src/taggers/lstm/features.ts. */
enum FeatureKind {
  WORD,
  SHAPE,
  PREFIX,
  SUFFIX,
  INNER,
}

const LONGEST_PREFIX = 4;
const LONGEST_SUFFIX = 5;
const SHORTEST_INNER = 3;
const LONGEST_INNER = 4;
/** Inner letters are taken from this many places at most. */
const INNER_PLACES = 48;

/** A listed feature is its Text, and then its kind, in 16 bytes. */
// @inline
function put(at: usize, kind: FeatureKind, text: Text): usize {
  store<Text>(at, text);
  store<i32>(at, kind, 8);
  return at + 16;
}

/** The index after the `count` code points from `index`, or the text's length. */
function skip(text: Text, index: i32, count: i32): i32 {
  for (; count > 0 && index < lengthOf(text); count--) index += unitsIn(pointAt(text, index));
  return index;
}

/** Lists a word's features, its form first, and gives their number. `texts` has its lower case and its shape. */
export function listFeatures(texts: usize, list: usize): i32 {
  const form = load<Text>(texts);
  const length = lengthOf(form);
  let at = put(put(list, FeatureKind.WORD, form), FeatureKind.SHAPE, load<Text>(texts, 8));
  for (let size = 1, end = 0; size <= LONGEST_PREFIX && end < length; size++) {
    end = skip(form, end, 1);
    at = put(at, FeatureKind.PREFIX, slice(form, 0, end));
  }
  for (let size = 1, first = length; size <= LONGEST_SUFFIX && first > 0; size++) {
    first -= unitsIn(pointAt(form, max(0, first - 2)));
    at = put(at, FeatureKind.SUFFIX, slice(form, first, length));
  }
  for (let size = SHORTEST_INNER; size <= LONGEST_INNER; size++) {
    for (let place = 0, first = 0; place < INNER_PLACES; place++) {
      first = skip(form, first, 1);
      const end = skip(form, first, size);
      if (end === length) break;
      at = put(at, FeatureKind.INNER, slice(form, first, end));
    }
  }
  return <i32>(at - list) >> 4;
}

/** Writes the hash of each listed feature's name. `kinds` is u64 [kind] → the hash of its name. */
export function hashFeatures(list: usize, count: i32, kinds: usize, keys: usize): void {
  for (; count > 0; count--, list += 16, keys += 8) {
    const text = load<Text>(list);
    let hash = load<u64>(kinds + (load<i32>(list, 8) << 3));
    for (let index = 0; index < lengthOf(text); index++) hash = extendHash(hash, unitAt(text, index));
    store<u64>(keys, hash);
  }
}
