/** Tags each token by the first link of a back-off chain that has an answer for it. */
import { affixOf } from "../../features/views";
import { claim } from "../../runtime/heap";
import { hashOf } from "../../words/fingerprints";
import { findKey, KeyTable } from "../../words/keys";
import { Entry } from "../../words/store";
import { NO_TEXT } from "../../words/text";
import { WordTags } from "../../words/word-tags";
import { isAllowed, rowOfWord } from "../host";
import { commonestAllowed, lastResort } from "./host";

const NONE = -1;

@unmanaged
export class Link {
  /** A row or an affix in the low half, and a history in the high → label + 1. */
  contexts: KeyTable;
  /** What the two labels before, each plus 1, are multiplied by to give the history. */
  beforeLastFactor: i32;
  lastFactor: i32;
  /** An affix's hash → its number + 1; or 0 if the link reads the word's row. */
  affixes: KeyTable;
  isSuffix: i32;
}

@unmanaged
export class Chain {
  tags: WordTags;
  /** The field of a word's entry that points to its Facts. */
  field: usize;
  /** Pointers to the Links. */
  links: usize;
  linkCount: i32;
  /** In code points. A shorter word than `shortestWord` has no affix. */
  affixLength: i32;
  shortestWord: i32;
  isBackward: i32;
  /** The last resort of every word, or NONE if that depends on patterns. */
  defaultLabel: i32;
}

/** After it is i32 [link]: the word's row or affix, or NONE. */
@unmanaged
class Facts {
  row: i32;
  /** NONE until it is needed. */
  lastResort: i32;
}

// @inline
function keyAt(facts: Facts, link: i32): usize {
  return changetype<usize>(facts) + offsetof<Facts>() + (link << 2);
}

function affixKey(chain: Chain, link: Link, word: Entry): i32 {
  if (affixOf(word.text, chain.shortestWord, false) === NO_TEXT) return NONE;
  return findKey(link.affixes, hashOf(affixOf(word.text, chain.affixLength, link.isSuffix !== 0))) - 1;
}

function factsOf(chain: Chain, word: Entry): Facts {
  const facts = changetype<Facts>(claim(chain.tags.words.data, offsetof<Facts>() + (chain.linkCount << 2)));
  // This also fills in the word's text.
  facts.row = rowOfWord(changetype<usize>(chain.tags), changetype<usize>(word));
  facts.lastResort = chain.defaultLabel;
  for (let index = 0; index < chain.linkCount; index++) {
    const link = load<Link>(chain.links + (index << 2));
    store<i32>(
      keyAt(facts, index),
      changetype<usize>(link.affixes) ? affixKey(chain, link, word) : facts.row,
    );
  }
  return facts;
}

function chooseLabel(
  chain: Chain,
  word: Entry,
  token: i32,
  beforeLast: i32,
  last: i32,
  isRestricted: bool,
): i32 {
  const field = changetype<usize>(word) + chain.field;
  if (load<usize>(field) === 0) store<Facts>(field, factsOf(chain, word));
  const facts = load<Facts>(field);
  for (let index = 0; index < chain.linkCount; index++) {
    const link = load<Link>(chain.links + (index << 2));
    const history = (beforeLast + 1) * link.beforeLastFactor + (last + 1) * link.lastFactor;
    const label = findKey(link.contexts, <u64>load<u32>(keyAt(facts, index)) | ((<u64>history) << 32)) - 1;
    if (label !== NONE && (!isRestricted || isAllowed(token, label))) return label;
  }
  if (facts.lastResort === NONE) facts.lastResort = lastResort(changetype<usize>(word));
  return !isRestricted || isAllowed(token, facts.lastResort)
    ? facts.lastResort
    : commonestAllowed(token, facts.row);
}

/** Writes [token] → label for `count` sentences, whose first tokens are in `starts`. */
export function followChain(
  chain: Chain,
  words: usize,
  starts: usize,
  count: i32,
  isRestricted: bool,
  labels: usize,
): void {
  for (; count > 0; count--, starts += 4) {
    const start = load<i32>(starts);
    const end = load<i32>(starts, 4);
    for (let step = start, beforeLast = NONE, last = NONE; step < end; step++) {
      const token = chain.isBackward ? start + end - 1 - step : step;
      const label = chooseLabel(
        chain,
        load<Entry>(words + (token << 2)),
        token,
        beforeLast,
        last,
        isRestricted,
      );
      store<i32>(labels + (token << 2), label);
      beforeLast = last;
      last = label;
    }
  }
}
