/** What a case says of a token. Saved models name these features, so what each gives must never change. */

import { compileViews } from "../../features/compile.ts";
import type { WordStore } from "../../words/store.ts";
import { indexWords } from "../../words/word-index.ts";
import { rowTotal, type WordTags } from "../../words/word-tags.ts";
import { viewOf } from "../counting/word-views.ts";

/** A tag is in a word's ambiguity class if it has at least this share of the word's tokens. */
const LEAST_SHARE = 0.1;

/** The values of a word's record, in order. */
const [CLASS, SHAPE, FIRST, LAST] = [0, 1, 2, 3];
const LAST_LETTERS = 3;
/** Stands in a feature for the label that was given there. */
const TAG = -1;

/** A feature reads the word `offset` tokens on: a place in its record, or its TAG. */
interface Feature {
  offset: number;
  place: number;
}

export const FEATURES: ReadonlyMap<string, Feature> = new Map([
  ["tag-2", { offset: -2, place: TAG }],
  ["tag-1", { offset: -1, place: TAG }],
  ["class", { offset: 0, place: CLASS }],
  ["class+1", { offset: 1, place: CLASS }],
  ["shape", { offset: 0, place: SHAPE }],
  ["first letter", { offset: 0, place: FIRST }],
  ["last letter", { offset: 0, place: LAST }],
  ["second last letter", { offset: 0, place: LAST + 1 }],
  ["third last letter", { offset: 0, place: LAST + 2 }],
]);

export function featureOf(name: string): Feature {
  return FEATURES.get(name) as Feature;
}

/** The value of a word's feature outside the sentence. */
const OUTSIDE = -2;

export interface WordRecord {
  /** Its row in the lexicon, and how often training saw it. */
  row: number;
  count: number;
  values: number[];
}

/** Makes the function from a word to its record. `numberOf` numbers the values. */
export function wordRecorder(
  words: WordStore,
  wordTags: WordTags,
  labelCount: number,
  numberOf: (value: string) => number,
): (word: number) => WordRecord {
  const { starts, labels, counts } = wordTags;
  const index = indexWords(words, wordTags, labelCount);
  const shapes = compileViews(words, [viewOf("shape")]);
  return (word) => {
    const text = words.textOf(word);
    const row = index.rowOf(word);
    const count = row < wordTags.words.length ? rowTotal(wordTags, row) : 0;
    const ambiguity: number[] = [];
    for (let entry = starts[row]; count > 0 && entry < starts[row + 1]; entry++)
      if (entry === starts[row] || counts[entry] >= LEAST_SHARE * count) ambiguity.push(labels[entry]);
    const [first = ""] = text;
    // A code point takes two units at most.
    const ending = [...text.slice(-2 * LAST_LETTERS).toLowerCase()];
    const shape = words.textAt(words.kernels.spellView(shapes, word, 0));
    const values = [ambiguity.join(" "), shape, first];
    for (let back = 1; back <= LAST_LETTERS; back++) values.push(ending.at(-back) ?? "");
    return { row, count, values: values.map(numberOf) };
  };
}

/** A feature's value for a token of the sentence from `start` to `end`. Outside it the label is `labelCount`. */
export function featureValue(
  { offset, place }: Feature,
  token: number,
  start: number,
  end: number,
  records: readonly WordRecord[],
  labels: Int32Array,
  labelCount: number,
): number {
  const at = token + offset;
  if (at < start || at >= end) return place === TAG ? labelCount : OUTSIDE;
  return place === TAG ? labels[at] : records[at].values[place];
}
