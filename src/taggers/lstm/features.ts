/** What a word's embedding is summed from. Saved models hold these names, so they must never change. */
import type { WordStore } from "../../words/store.ts";
import { shapeReader } from "../shapes.ts";

const LONGEST_PREFIX = 4;
const LONGEST_SUFFIX = 5;
const INNER_SIZES = [3, 4];
/** Only this many UTF-16 units at each end of a word are cut up. */
const END_UNITS = 24;

/** Makes the function from a word to its features' names. The first is its form. */
export function featureNamer(words: WordStore): (word: number) => string[] {
  const shapeOf = shapeReader(words);
  return (word) => {
    const form = words.textOf(word).toLowerCase();
    const names = [`word:${form}`, `shape:${shapeOf(word)}`];
    const ends = form.length > 2 * END_UNITS ? form.slice(0, END_UNITS) + form.slice(-END_UNITS) : form;
    // Where each code point starts, so that no letter is cut in two.
    const cuts = [0];
    for (const letter of ends) cuts.push(cuts[cuts.length - 1] + letter.length);
    const length = cuts.length - 1;
    for (let size = 1; size <= Math.min(length, LONGEST_PREFIX); size++)
      names.push(`prefix:${ends.slice(0, cuts[size])}`);
    for (let size = 1; size <= Math.min(length, LONGEST_SUFFIX); size++)
      names.push(`suffix:${ends.slice(cuts[length - size])}`);
    for (const size of INNER_SIZES) {
      for (let first = 1; first + size < length; first++)
        names.push(`inner:${ends.slice(cuts[first], cuts[first + size])}`);
    }
    return names;
  };
}
