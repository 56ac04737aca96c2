/** Makes tokens and sentences of labelled fragments. */
import { claim, rewind } from "../../runtime/heap";
import { columnOf, Entry, Kind, keyEnd, WordStore } from "../../words/store";
import { Gap } from "./fragments";
import { intern } from "./host";

/** What ends after a fragment, as in src/taggers/segmenter/model.ts. */
enum Label {
  NOTHING,
  TOKEN,
  SENTENCE,
  AS_RULES,
}

/** Replaces AS_RULES among [fragment] → label with what the rules say. After a run, that is a token's end. */
export function resolveLabels(rows: usize, labels: usize, count: i32): void {
  for (; count > 0; count--, rows += 4, labels += 4) {
    if (load<i32>(labels) !== Label.AS_RULES) continue;
    const gap = <i32>load<u8>(columnOf(load<Entry>(rows), 1).key, 1);
    store<i32>(
      labels,
      gap === Gap.SENTENCE_END ? Label.SENTENCE : gap === Gap.INSIDE ? Label.NOTHING : Label.TOKEN,
    );
  }
}

/** The word that the fragments from `first` to `last` make, with one space for any white space between them. */
function joinedWord(words: WordStore, places: usize, first: i32, last: i32): usize {
  const start = places + (first << 3);
  const end = places + (last << 3);
  rewind(words.scratch);
  const text = claim(words.scratch, load<usize>(end, 4) - load<usize>(start));
  let at = text;
  for (let place = start; place <= end; place += 8) {
    if (place > start && load<usize>(place) > load<usize>(place - 4)) store<u8>(at++, 0x20);
    for (let byte = load<usize>(place); byte < load<usize>(place, 4); byte++) store<u8>(at++, load<u8>(byte));
  }
  return intern(changetype<usize>(words), text, at, Kind.WORD);
}

/**
 * Gives the number of sentences. The last fragment must end one. Unless `joinsRuns`, a space always ends a token.
 *
 *   rows, labels   [fragment]        places   [fragment] → (start, end) addresses, which become those of [token]
 *   tokens         [token] → word    starts   [sentence + 1] → first token
 */
export function joinFragments(
  words: WordStore,
  rows: usize,
  labels: usize,
  count: i32,
  joinsRuns: i32,
  places: usize,
  tokens: usize,
  starts: usize,
): i32 {
  let sentenceCount = 0;
  for (let fragment = 0, first = 0, token = 0; fragment < count; fragment++) {
    const label = load<i32>(labels + (fragment << 2));
    const end = load<usize>(places + (fragment << 3), 4);
    if (label === Label.NOTHING && (joinsRuns || load<usize>(places + (fragment << 3), 8) === end)) continue;
    const word =
      first === fragment
        ? changetype<usize>(columnOf(load<Entry>(rows + (fragment << 2)), 0))
        : joinedWord(words, places, first, fragment);
    store<usize>(tokens + (token << 2), word);
    store<usize>(places + (token << 3), load<usize>(places + (first << 3)));
    store<usize>(places + (token++ << 3), end, 4);
    if (label === Label.SENTENCE) store<i32>(starts + (++sentenceCount << 2), token);
    first = fragment + 1;
  }
  return sentenceCount;
}

/** In word/TAG text a space would end the word, so this copies it with no-break spaces, and gives the copy's end. */
function copyUnbroken(word: Entry, target: usize): usize {
  for (let at = word.key; at < keyEnd(word); at++) {
    const isSpace = load<u8>(at) === 0x20;
    store<u16>(target, select<u16>(0xa0c2, load<u8>(at), isSpace));
    target += 1 + <usize>isSpace;
  }
  return target;
}

/** Writes [token] → the (start, end) addresses of its form to `places`, and gives their total size. */
export function spellForms(
  words: WordStore,
  tokens: usize,
  count: i32,
  joinsRuns: i32,
  places: usize,
): usize {
  let size: usize = 0;
  rewind(words.scratch);
  for (const last = tokens + (count << 2); tokens < last; tokens += 4, places += 8) {
    const word = load<Entry>(tokens);
    const start = joinsRuns ? claim(words.scratch, 2 * (keyEnd(word) - word.key)) : word.key;
    const end = joinsRuns ? copyUnbroken(word, start) : keyEnd(word);
    store<usize>(places, start);
    store<usize>(places, end, 4);
    size += end - start;
  }
  return size;
}
