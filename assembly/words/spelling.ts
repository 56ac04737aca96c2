/** A word's normal form, and its other cases. */
import { claim, rewind } from "../runtime/heap";
import { ask } from "../runtime/host";
import { caseOf, IRREGULAR_CASE, JOINING, propertiesOf, RESPELLED } from "./characters";
import { columnOf, Entry, intern, Kind, keyEnd, kindOf, WordStore } from "./store";
import { lengthOf, pointAt, putText, putUnit, startOf, Text, textAt, textBetween, unitAt } from "./text";
import { bytesIn, decode, decodePoint } from "./utf8";

/** The functions that every store's host has, in the order in which src/words/store.ts adds them. */
const NORMALIZE = 0;
const TO_LOWER_CASE = 1;
const TO_UPPER_CASE = 2;

/** What a host function makes of a text. The host answers with a length and then the units, which do not last. */
export function transform(words: WordStore, question: i32, text: Text): Text {
  const answer = ask(question, startOf(text), lengthOf(text));
  const start = claim(words.scratch, load<i32>(answer) << 1);
  return textBetween(start, putText(start, textAt(answer + 4, load<i32>(answer))));
}

/** The text of some bytes, in the scratch space. */
export function decodeText(words: WordStore, start: usize, end: usize): Text {
  const units = claim(words.scratch, (end - start) << 1);
  return textBetween(units, decode(start, end, units));
}

/**
 * Normalisation never looks past a cluster: a character with the joining ones after it. A script has few clusters,
 * so each is a word of the store too, and only those go to the host. Writes their texts to `parts`, with each run
 * of characters that stay as they are for one more, and gives the list's end.
 */
function listParts(words: WordStore, word: Entry, parts: usize): usize {
  const end = keyEnd(word);
  let plain = word.key;
  for (let start = plain, next = start; start < end; start = next) {
    let all = 0;
    for (let hasBase = false; next < end; next += bytesIn(load<u8>(next))) {
      const properties = propertiesOf(words, decodePoint(next));
      if (!(properties & JOINING)) {
        if (hasBase) break;
        hasBase = true;
      }
      all |= properties;
    }
    if (!(all & (JOINING | RESPELLED)) || kindOf(word) === Kind.VERBATIM) continue;
    const isWhole = start === word.key && next === end;
    store<Text>(parts, decodeText(words, plain, start));
    const cluster = isWhole
      ? transform(words, NORMALIZE, decodeText(words, start, end))
      : textOf(words, intern(words, start, next, Kind.WORD));
    store<Text>(parts, cluster, 8);
    parts += 16;
    plain = next;
  }
  store<Text>(parts, decodeText(words, plain, end));
  return parts + 8;
}

function normalForm(words: WordStore, word: Entry): Text {
  if (kindOf(word) === Kind.ROW) return textOf(words, columnOf(word, 0));
  const parts = claim(words.scratch, ((keyEnd(word) - word.key) << 4) + 8);
  const end = listParts(words, word, parts);
  let length = 0;
  for (let part = parts; part < end; part += 8) length += lengthOf(load<Text>(part));
  const start = claim(words.data, length << 1);
  for (let part = parts, at = start; part < end; part += 8) at = putText(at, load<Text>(part));
  return textAt(start, length);
}

/** A word as the model sees it. A row reads as its first column. */
export function textOf(words: WordStore, word: Entry): Text {
  if (word.text === 0) word.text = normalForm(words, word);
  return word.text;
}

/** Fills in the word's `text`, for the host to read. */
export function spellWord(words: WordStore, word: Entry): void {
  rewind(words.scratch);
  textOf(words, word);
}

/** As JavaScript's toUpperCase or toLowerCase. */
export function inCase(words: WordStore, text: Text, isUpper: bool): Text {
  const start = claim(words.scratch, lengthOf(text) << 1);
  for (let index = 0; index < lengthOf(text); index++) {
    const point = pointAt(text, index);
    if (propertiesOf(words, point) & IRREGULAR_CASE)
      return transform(words, isUpper ? TO_UPPER_CASE : TO_LOWER_CASE, text);
    putUnit(start + (index << 1), point > 0xffff ? unitAt(text, index) : caseOf(words, point, isUpper));
  }
  return textAt(start, lengthOf(text));
}
