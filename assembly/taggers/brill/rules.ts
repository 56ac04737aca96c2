/**
 * Applies an ordered list of rules without walking it. Each token waits on an agenda for the first rule that matches
 * it. The earliest rule on the agenda changes all its tokens at once, and the tokens within REACH of those then look
 * for their first match among the later rules. So a sentence costs its length and its changes, however many rules
 * there are.
 *
 * A symbol is a tag, or a value of another property that some rule names. It is known by its address.
 *
 *   symbols   64 bytes each. For each offset from -REACH: at 0 the first Clause that wants this symbol there, and at
 *             32 a bit for the `from` of each such clause, which spares most walks
 *   places    Place: REACH empty ones, the sentence's tokens, and REACH empty ones
 */
import { claim, rewind } from "../../runtime/heap";
import { extendHash, hashOf } from "../../words/fingerprints";
import { findKey, KeyTable } from "../../words/keys";
import { Entry, WordStore } from "../../words/store";
import { Text } from "../../words/text";
import { isAllowed } from "../host";
import { listSpellings, textOf } from "./spelling";

const REACH = 3;
const WORD = 1;
const PLACE_BYTES = 64;
const NO_RULE = i32.MAX_VALUE;

@unmanaged
export class RuleIndex {
  words: WordStore;
  /** The field of a word's entry that points to a Place for its tokens to copy. */
  field: usize;
  /** The symbols of the labels in order, and the one that no rule names. */
  tags: usize;
  unnamed: usize;
  /** The hash of a value, with its property as one more unit → its symbol. */
  values: KeyTable;
  /** The training words, or 0 if no rule is for unknown ones. */
  known: KeyTable;
  /** [rule] → the symbol of its new tag, and its first Waiter; and a bit for each rule that has one. */
  changes: usize;
  agenda: usize;
  pending: usize;
  ruleCount: i32;
  isRestricted: i32;
  /** The sentence's first Place and its end, and that first one's token. */
  first: usize;
  end: usize;
  firstToken: i32;
}

/** One way for a rule to match, once the symbol that lists it is found: two more symbols, in cells counted from the token's tag. */
@unmanaged
export class Clause {
  /** The next of the same list, which is in order of rule. */
  next: usize;
  rule: i32;
  from: usize;
  firstCell: i32;
  first: usize;
  secondCell: i32;
  second: usize;
}

/** From `tag` on it has a symbol for each property, as far as the word has them. */
@unmanaged
class Place {
  rule: i32;
  spellingCount: i32;
  tag: usize;
  word: usize;
}

@unmanaged
class Waiter {
  next: usize;
  place: Place;
}

// @inline
function cellOf(place: usize, cell: i32): usize {
  return place + offsetof<Place>("tag") + (cell << 2);
}

/** Puts a clause at the head of a symbol's list for an offset. */
export function listClause(
  clause: Clause,
  symbol: usize,
  offset: i32,
  rule: i32,
  from: usize,
  firstCell: i32,
  first: usize,
  secondCell: i32,
  second: usize,
): void {
  const lists = symbol + ((REACH + offset) << 2);
  clause.next = load<usize>(lists);
  clause.rule = rule;
  clause.from = from;
  clause.firstCell = firstCell;
  clause.first = first;
  clause.secondCell = secondCell;
  clause.second = second;
  store<Clause>(lists, clause);
  store<u32>(lists, load<u32>(lists, 32) | (1 << (<u32>(from >> 6))), 32);
}

function symbolOf(index: RuleIndex, text: Text, property: i32): usize {
  const symbol = <usize>findKey(index.values, extendHash(hashOf(text), property));
  return symbol ? symbol : index.unnamed;
}

function describeWord(index: RuleIndex, word: Entry): usize {
  const address = claim(index.words.data, PLACE_BYTES);
  memory.fill(address, 0, PLACE_BYTES);
  const place = changetype<Place>(address);
  const text = textOf(index.words, word);
  place.rule = NO_RULE;
  place.word = symbolOf(index, text, WORD);
  if (changetype<usize>(index.known) === 0 || findKey(index.known, hashOf(text))) return address;
  const spellings = listSpellings(index.words, word);
  place.spellingCount = load<i32>(spellings);
  for (let at = 1; at <= place.spellingCount; at++)
    store<usize>(cellOf(address, WORD + at), symbolOf(index, load<Text>(spellings + (at << 3)), WORD + at));
  return address;
}

/** Makes the place's `rule` the earliest from `least` on that matches, of it and a list's. */
function searchClauses(index: RuleIndex, place: Place, list: usize, least: i32): void {
  const address = changetype<usize>(place);
  for (; list !== 0 && changetype<Clause>(list).rule < place.rule; list = changetype<Clause>(list).next) {
    const clause = changetype<Clause>(list);
    const differences =
      (clause.from ^ place.tag) |
      (clause.first ^ load<usize>(cellOf(address, clause.firstCell))) |
      (clause.second ^ load<usize>(cellOf(address, clause.secondCell)));
    if (differences !== 0 || clause.rule < least) continue;
    const token = index.firstToken + <i32>(address - index.first) / PLACE_BYTES;
    const label = <i32>(load<usize>(index.changes + (clause.rule << 2)) - index.tags) >> 6;
    if (!index.isRestricted || isAllowed(token, label)) place.rule = clause.rule;
  }
}

// @inline
function searchSymbol(
  index: RuleIndex,
  place: Place,
  bit: u32,
  symbol: usize,
  offset: i32,
  least: i32,
): void {
  const lists = symbol + ((REACH + offset) << 2);
  if (load<u32>(lists, 32) & bit) searchClauses(index, place, load<usize>(lists), least);
}

/** Puts a token on the agenda of the first rule from `least` on that matches it. */
function schedule(index: RuleIndex, address: usize, least: i32): void {
  const place = changetype<Place>(address);
  const earlier = place.rule;
  const bit: u32 = 1 << (<u32>(place.tag >> 6));
  place.rule = NO_RULE;
  for (let offset = -REACH; offset <= REACH; offset++) {
    const neighbour = changetype<Place>(address + offset * PLACE_BYTES);
    searchSymbol(index, place, bit, neighbour.tag, offset, least);
    searchSymbol(index, place, bit, neighbour.word, offset, least);
  }
  for (let at = 1; at <= place.spellingCount; at++)
    searchSymbol(index, place, bit, load<usize>(cellOf(address, WORD + at)), 0, least);
  const rule = place.rule;
  if (rule === NO_RULE || rule === earlier) return;
  const waiter = changetype<Waiter>(claim(index.words.scratch, offsetof<Waiter>()));
  waiter.place = place;
  waiter.next = load<usize>(index.agenda + (rule << 2));
  store<Waiter>(index.agenda + (rule << 2), waiter);
  const bits = index.pending + ((rule >> 5) << 2);
  store<u32>(bits, load<u32>(bits) | (1 << rule));
}

/** A waiter whose place has since found another rule is passed over. */
function applyRule(index: RuleIndex, rule: i32): void {
  const first = load<usize>(index.agenda + (rule << 2));
  store<usize>(index.agenda + (rule << 2), 0);
  for (let at = first; at !== 0; at = changetype<Waiter>(at).next) {
    const place = changetype<Waiter>(at).place;
    if (place.rule === rule) place.tag = load<usize>(index.changes + (rule << 2));
  }
  for (let at = first; at !== 0; at = changetype<Waiter>(at).next) {
    const place = changetype<usize>(changetype<Waiter>(at).place);
    const end = min(index.end, place + (REACH + 1) * PLACE_BYTES);
    for (let near = max(index.first, place - REACH * PLACE_BYTES); near < end; near += PLACE_BYTES)
      schedule(index, near, rule + 1);
  }
}

/** Lays out the tokens from `start` to `end`, whose words have been described. */
function placeSentence(index: RuleIndex, words: usize, labels: usize, start: i32, end: i32): void {
  rewind(index.words.scratch);
  let address = claim(index.words.scratch, (end - start + 2 * REACH) * PLACE_BYTES);
  index.first = address + REACH * PLACE_BYTES;
  index.end = index.first + (end - start) * PLACE_BYTES;
  index.firstToken = start;
  for (let token = start - REACH; token < end + REACH; token++, address += PLACE_BYTES) {
    const place = changetype<Place>(address);
    if (token < start || token >= end) {
      place.tag = place.word = index.unnamed;
      continue;
    }
    const described = load<usize>(load<usize>(words + (token << 2)) + index.field);
    for (let at = 0; at < PLACE_BYTES; at += 16) v128.store(address + at, v128.load(described + at));
    place.tag = index.tags + (load<i32>(labels + (token << 2)) << 6);
  }
}

/** Writes to `target` what the rules make of `labels`, for `count` sentences whose first tokens are in `starts`. */
export function correctTags(
  index: RuleIndex,
  words: usize,
  starts: usize,
  count: i32,
  isRestricted: bool,
  labels: usize,
  target: usize,
): void {
  index.isRestricted = <i32>isRestricted;
  for (let token = 0; token < load<i32>(starts + (count << 2)); token++) {
    const field = load<usize>(words + (token << 2)) + index.field;
    if (load<usize>(field) === 0) store<usize>(field, describeWord(index, load<Entry>(words + (token << 2))));
  }
  for (; count > 0; count--, starts += 4) {
    placeSentence(index, words, labels, load<i32>(starts), load<i32>(starts, 4));
    for (let place = index.first; place < index.end; place += PLACE_BYTES) schedule(index, place, 0);
    for (let rule = 0, at = index.pending; rule < index.ruleCount; rule += 32, at += 4) {
      for (let bits = load<u32>(at); bits !== 0; bits = load<u32>(at)) {
        store<u32>(at, bits & (bits - 1));
        applyRule(index, rule + ctz(bits));
      }
    }
    for (let place = index.first; place < index.end; place += PLACE_BYTES, target += 4)
      store<u32>(target, (changetype<Place>(place).tag - index.tags) >> 6);
  }
}
