/**
 * The states that a word can take, each with P(word | state) = count(word, state) / count(state). A word's list of
 * candidates is made when it is first met.
 */
import { claim, Heap, rewind } from "../../runtime/heap";
import { propertiesOf, UPPERCASE } from "../../words/characters";
import { hashOf } from "../../words/fingerprints";
import { Guesser, guessTags, likeliest } from "../../words/guesser";
import { findKey, KeyTable } from "../../words/keys";
import { textOf, transform } from "../../words/spelling";
import { Entry } from "../../words/store";
import { lengthOf, listedText, pointAt, Text, unitAt } from "../../words/text";
import { countOf, firstEntry, labelOf, rowFor, totalOf, WordTags } from "../../words/word-tags";
import { candidateAt } from "./lattice";

/** A word seen at most this often may have tags that training missed, so its spelling is consulted too. */
const DOUBTFUL_COUNT = 6;
/** The guess counts for this many occurrences of the word. */
const GUESS_WEIGHT = 0.8;
/** A guessed tag is a candidate if it is at least this likely beside the likeliest. */
const LEAST_RATIO = 0.005;
/** Decoding time grows with the cube of the candidates, so these bound it for very large tagsets. */
const MOST_GUESSED_TAGS = 16;
const MOST_SEEN_TAGS = 64;

/** Which words' spellings are consulted. */
enum Guess {
  NONE,
  UNKNOWN,
  DOUBTFUL,
}

/** A set of labels is passed as a Text, with a unit for each. */
@unmanaged
export class Emissions {
  tags: WordTags;
  guesser: Guesser;
  guess: Guess;
  /** A tag is left out if its count is less than this share of the word's commonest. */
  leastShare: f64;
  /** The field of a word's entry that points to its list. */
  field: usize;
  /** f32 [state] */
  stateCounts: usize;
  /** i32 [row] → the state of its first entry, or 0 if it has no states of its own. */
  ownStates: usize;
  /** What a capital adds to a label to give its state. */
  capitalOffset: i32;
  /** Words' hashes → lists that were fixed in training. */
  adapted: KeyTable;
  /** The host's function for the labels that an analyser allows an unknown word, or 0. */
  analysis: i32;
  /** f64 [label] the count, real or guessed, of the word in hand; and as much again for scratch. */
  weights: usize;
  /** For lists that last only for a batch. */
  restricted: Heap;
}

function startList(heap: Heap, most: i32): usize {
  const list = claim(heap, (most + 1) << 3);
  store<u32>(list, 0);
  return list;
}

function addCandidate(emissions: Emissions, list: usize, state: i32, label: i32, count: f64): void {
  const candidate = candidateAt(list, load<u32>(list));
  store<u32>(list, load<u32>(list) + 1);
  candidate.state = <u16>state;
  candidate.label = <u16>label;
  candidate.emission = <f32>(count / load<f32>(emissions.stateCounts + (state << 2)));
}

function offsetFor(emissions: Emissions, text: Text): i32 {
  const isCapital = lengthOf(text) > 0 && propertiesOf(emissions.tags.words, pointAt(text, 0)) & UPPERCASE;
  return isCapital ? emissions.capitalOffset : 0;
}

/** The labels with enough weight: all in order, or the heaviest first if there are too many. */
function listOfWeights(emissions: Emissions, heap: Heap, offset: i32): usize {
  const weights = emissions.weights;
  const labelCount = emissions.tags.labelCount;
  const least =
    load<f64>(weights + (likeliest(weights, labelCount) << 3)) * max(LEAST_RATIO, emissions.leastShare);
  let count = 0;
  for (let label = 0; label < labelCount; label++) count += <i32>(load<f64>(weights + (label << 3)) >= least);
  const list = startList(heap, min(count, MOST_GUESSED_TAGS));
  for (let index = 0, label = -1; index < min(count, MOST_GUESSED_TAGS); index++) {
    if (count > MOST_GUESSED_TAGS) label = likeliest(weights, labelCount);
    else
      do label++;
      while (load<f64>(weights + (label << 3)) < least);
    addCandidate(emissions, list, offset + label, label, load<f64>(weights + (label << 3)) * GUESS_WEIGHT);
    store<f64>(weights + (label << 3), 0);
  }
  return list;
}

function listAmong(emissions: Emissions, heap: Heap, word: Entry, labels: Text): usize {
  const bytes = emissions.tags.labelCount << 3;
  const weights = emissions.weights;
  guessTags(emissions.guesser, word, -1, 1, weights + bytes);
  memory.fill(weights, 0, bytes);
  for (let index = 0; index < lengthOf(labels); index++) {
    const at = weights + (unitAt(labels, index) << 3);
    store<f64>(at, max(load<f64>(at + bytes), 1e-9));
  }
  return listOfWeights(emissions, heap, offsetFor(emissions, textOf(emissions.tags.words, word)));
}

function listOf(emissions: Emissions, word: Entry): usize {
  const tags = emissions.tags;
  const heap = tags.words.data;
  rewind(tags.words.scratch);
  const text = textOf(tags.words, word);
  const adapted = <usize>findKey(emissions.adapted, hashOf(text));
  if (adapted) return adapted;
  const row = rowFor(tags, text);
  const isKnown = row < tags.wordCount;
  if (!isKnown && emissions.analysis) {
    const analysed = transform(tags.words, emissions.analysis, text);
    if (lengthOf(analysed) > 0) return listAmong(emissions, heap, word, analysed);
  }
  const offset = isKnown || emissions.guess !== Guess.NONE ? offsetFor(emissions, text) : 0;
  if (
    isKnown
      ? emissions.guess === Guess.DOUBTFUL && totalOf(tags, row) <= DOUBTFUL_COUNT
      : emissions.guess !== Guess.NONE
  ) {
    guessTags(emissions.guesser, word, isKnown ? row : -1, GUESS_WEIGHT, emissions.weights);
    return listOfWeights(emissions, heap, offset);
  }
  const first = firstEntry(tags, row);
  const count = min(firstEntry(tags, row + 1) - first, MOST_SEEN_TAGS);
  const own = load<i32>(emissions.ownStates + (row << 2));
  const list = startList(heap, count);
  const least = emissions.leastShare * countOf(tags, first);
  for (let index = 0; index < count && countOf(tags, first + index) >= least; index++) {
    const label = labelOf(tags, first + index);
    addCandidate(emissions, list, own ? own + index : offset + label, label, countOf(tags, first + index));
  }
  return list;
}

/** Writes the address of each word's list to `lists`. */
export function findCandidates(emissions: Emissions, words: usize, count: i32, lists: usize): void {
  for (const end = words + (count << 2); words < end; words += 4, lists += 4) {
    const field = load<usize>(words) + emissions.field;
    if (load<usize>(field) === 0) store<usize>(field, listOf(emissions, load<Entry>(words)));
    store<usize>(lists, load<usize>(field));
  }
}

/**
 * Keeps each token's candidates among its allowed labels, u16 from `starts[token]` on, unless it has none. If no
 * candidate is left, the allowed labels are guessed at.
 */
export function restrictCandidates(
  emissions: Emissions,
  words: usize,
  count: i32,
  lists: usize,
  starts: usize,
  labels: usize,
): void {
  const heap = emissions.restricted;
  rewind(heap);
  for (let token = 0; token < count; token++, lists += 4) {
    const allowed = listedText(labels, starts, token);
    if (lengthOf(allowed) === 0) continue;
    const whole = load<usize>(lists);
    const list = startList(heap, lengthOf(allowed));
    let kept: u32 = 0;
    for (let index: u32 = 0; index < load<u32>(whole); index++) {
      let at = 0;
      while (at < lengthOf(allowed) && unitAt(allowed, at) !== <u32>candidateAt(whole, index).label) at++;
      if (at < lengthOf(allowed)) store<u64>(list + (++kept << 3), load<u64>(whole + (index << 3), 8));
    }
    store<u32>(list, kept);
    store<usize>(
      lists,
      kept > 0 ? list : listAmong(emissions, heap, load<Entry>(words + (token << 2)), allowed),
    );
  }
}
