/** Edits: how a word becomes its lemma, letter case apart. They are found on keys, and made on the word itself. */

/** A change before the stem. */
export interface Head {
  removed: string;
  added: string;
  /** It changes the first `removed` after the word's first letter, as for an infix or an umlaut. Else a prefix. */
  isInner: boolean;
}

export interface Edit {
  head: Head;
  /** How many code units it drops from the end, before it adds `added`. */
  drop: number;
  added: string;
}

export const NO_HEAD: Head = { removed: "", added: "", isInner: false };

/** The search for a stem is quadratic, so in longer words the stem is what they start with. */
const LONGEST_SEARCHED = 64;

/** Whether `offset` is in the middle of a surrogate pair. */
export function splitsPair(text: string, offset: number): boolean {
  return offset > 0 && (text.codePointAt(offset - 1) as number) > 0xffff;
}

/** How many code units, of whole characters, the texts share from these offsets on. */
export function sharedLength(first: string, second: string, firstStart = 0, secondStart = 0): number {
  const most = Math.min(first.length - firstStart, second.length - secondStart);
  let length = 0;
  while (length < most && first.charCodeAt(firstStart + length) === second.charCodeAt(secondStart + length))
    length++;
  const isSplit = splitsPair(first, firstStart + length) || splitsPair(second, secondStart + length);
  return isSplit && length > 0 ? length - 1 : length;
}

/** Where a head applies in a key, or -1. */
export function placeOf({ removed, isInner }: Head, key: string): number {
  if (isInner) return key.indexOf(removed, 1);
  return key.startsWith(removed) ? 0 : -1;
}

/** Makes a change that fits `key` in `text`, which has the same offsets. */
export function changeHead(head: Head, key: string, text: string): string {
  if (head === NO_HEAD) return text;
  const place = placeOf(head, key);
  return text.slice(0, place) + head.added + text.slice(place + head.removed.length);
}

/** What an edit leaves of a word before it adds its ending. */
export function stemOf({ head, drop }: Edit, key: string, word: string): string {
  const text = changeHead(head, key, word);
  return text.slice(0, text.length - drop);
}

/** The edit that keeps the longest run that two keys share. It adds letters of `lemma`, whose key is `lemmaKey`. */
export function editBetween(key: string, lemmaKey: string, lemma: string): Edit {
  let length = sharedLength(key, lemmaKey);
  let start = 0;
  let lemmaStart = 0;
  if (Math.max(key.length, lemmaKey.length) <= LONGEST_SEARCHED) {
    for (let from = 0; from + length < key.length; from++) {
      for (let lemmaFrom = 0; lemmaFrom + length < lemmaKey.length; lemmaFrom++) {
        const shared = sharedLength(key, lemmaKey, from, lemmaFrom);
        if (shared > length && !splitsPair(key, from) && !splitsPair(lemmaKey, lemmaFrom))
          [length, start, lemmaStart] = [shared, from, lemmaFrom];
      }
    }
  }
  return {
    head: headBetween(key, start, lemma.slice(0, lemmaStart)),
    drop: key.length - start - length,
    added: lemma.slice(lemmaStart + length),
  };
}

/** The head that puts `added` in place of the key's first `end` code units. */
function headBetween(key: string, end: number, added: string): Head {
  const removed = key.slice(0, end);
  if (removed === added) return NO_HEAD;
  const kept = sharedLength(removed, added);
  const inner = { removed: removed.slice(kept), added: added.slice(kept), isInner: true };
  return inner.removed !== "" && placeOf(inner, key) === kept ? inner : { removed, added, isInner: false };
}
