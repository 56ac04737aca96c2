/** The conventions' lists, in which the tokenizer's kernels ask the host to look up parts of a run. */
import type { Conventions } from "./conventions.ts";
import { normalize } from "./normalize.ts";
import { SIGNATURES, signatureOf } from "./token-classes.ts";

/** The form in which most lists hold words. A long dash stays apart from the hyphen, as it never joins a word. */
function keyOf(word: string): string {
  return /[–—―]/.test(word) ? word : normalize(word).toLowerCase().replaceAll("`", "'");
}

function withCapitals(words: readonly string[]): string[] {
  return [...words, ...words.map((word) => word.charAt(0).toUpperCase() + word.slice(1))];
}

/** One more unit leaves room for an invisible character. */
function longestSpelling(words: readonly string[]): number {
  return words.reduce((longest, word) => Math.max(longest, word.normalize("NFD").length + 1), 0);
}

export interface Lists {
  /** In the order of the kernels' Question. Each gives 0 for a word that it lacks. */
  answers: ((word: string) => number)[];
  /** [signature] → a bit for each list that has a word with it. */
  filter: Uint8Array;
  /** In units, as a text might spell it. */
  longestClitic: number;
  longestWholeWord: number;
}

/** `offset` gives the place in a contraction that is being asked about. */
export function listsOf(
  conventions: Conventions,
  wholeWords: readonly string[],
  offset: () => number,
): Lists {
  const { abbreviations, clitics, contractions, wordInternal, hyphenPrefixes, units, sentenceStarters } =
    conventions;
  const lists: Lists = {
    answers: [],
    filter: new Uint8Array(SIGNATURES),
    longestClitic: longestSpelling(clitics),
    longestWholeWord: longestSpelling(wholeWords),
  };

  /** Adds a list whose answer comes from a word's index in it. */
  function add(
    words: string[],
    spell: typeof keyOf,
    answer = (_index: number, _word: string): number => 1,
  ): void {
    const indexes = new Map<string, number>();
    for (let index = words.length - 1; index >= 0; index--) {
      indexes.set(spell(words[index]), index);
      lists.filter[signatureOf(words[index])] |= 1 << lists.answers.length;
    }
    lists.answers.push((word) => {
      const index = indexes.get(spell(word));
      return index === undefined ? 0 : answer(index, word);
    });
  }

  const parts = contractions.map((words) => keyOf(words).trim().split(/\s+/));
  function partEnd(index: number, word: string): number {
    if (word.length !== parts[index].join("").length) return 0;
    let end = 0;
    for (const part of parts[index]) if (end <= offset()) end += part.length;
    return end;
  }

  add(withCapitals(abbreviations), normalize);
  add(clitics, keyOf, (index) => clitics.length - index);
  add(
    parts.map((words) => words.join("")),
    keyOf,
    partEnd,
  );
  add(wordInternal, keyOf);
  add(
    hyphenPrefixes.map((prefix) => `${prefix}-`),
    keyOf,
  );
  add(units, keyOf);
  add(sentenceStarters, normalize);
  add(withCapitals(wholeWords), normalize);
  return lists;
}
