/** What the tokenizer's kernels ask about a run: its words in the conventions' lists, and the rare patterns. */

import type { Conventions } from "./conventions.ts";
import { normalize } from "./normalize.ts";
import { SIGNATURES, signatureOf } from "./token-classes.ts";

const URL_START = /(?:[a-z]{3,6}:\/\/|www\.|mailto:)(?=[^.])/iy;
const URL_END = /[<>"“”«»|।॥۔،]|$/g;
const EMAIL = /\w[\w.%+-]{0,63}@\w[\w-]{0,62}(?:\.[\w-]{1,63}){0,8}/y;
const HOST_OR_FILE =
  /(?:[\w-]{1,63}\.){1,6}(?:com|org|net|edu|gov|info|io|(?:co|ac|gov|nic|org)\.[a-z]{2}|docx?|xlsx?|pptx?|pdf|txt|csv|html?|jpe?g|png|gif|zip|exe)\b/iy;
/** "U.S.", "a.m" and "Ph.D.". */
const DOTTED_LETTERS = /(?:[A-Z][a-z]?|[a-z])(?:\.[A-Za-z](?![\w'’])){1,12}(?:\.(?!\.\.))?/y;
/** Telephone numbers and dates, whose hyphens are not those of a range. */
const HYPHENATED_NUMBER = /(?:\d{1,4}(?:[-/]\d{1,4}){2,4}|\d{1,3}-\d{4}|\d{5}-\d{4})(?!\d)/y;
const EMOTICON = /(?:[:;=]-?(?:\){1,3}|[(DPp/])|\(:|\^_?\^|<3|-_-)(?![\w/])/y;
/** Before a number, a letter or a few consonants are an abbreviation: "p. 12", "Nr. 5". "TV" and "I" are words. */
const CONSONANTS = /(?:[^I]|[^\WAEIOUYaeiouy][b-df-hj-np-tv-xz]{1,2})\./y;
/** So are the names of parts and places. Any short word would not do, as sentences end in "it" more often. */
const PART_NAME =
  /(?:abs|art|ca|chap|col|ed|eq|est|ex|fig|max|min|no|num|op|par|para|ref|sec|sect|tab|tel|ver|vol)s?\./iy;

/** The end of the match of a sticky pattern at `at`, or 0. */
function matchEnd(pattern: RegExp, run: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(run) ? pattern.lastIndex : 0;
}

/** The end of a web address that goes on from `at`, less the punctuation of the sentence around it. */
function urlEnd(run: string, at: number): number {
  URL_END.lastIndex = at;
  let end = (URL_END.exec(run) as RegExpExecArray).index;
  while (end > at && ".,;:!?'’)]}".includes(run[end - 1])) end--;
  const address = run.slice(at, end);
  return address.lastIndexOf("(") > address.lastIndexOf(")") && run[end] === ")" ? end + 1 : end;
}

/** The end of the web or e-mail address, or the file name, that starts at `at`, or 0. */
export function addressEnd(run: string, at: number): number {
  const scheme = matchEnd(URL_START, run, at);
  if (scheme) return urlEnd(run, scheme);
  const host = matchEnd(EMAIL, run, at) || matchEnd(HOST_OR_FILE, run, at);
  return host && run[host] === "/" ? urlEnd(run, host) : host;
}

/** The end of each pattern's match at an offset, or 0, in the order of the kernels' Question. */
export const PATTERNS: ((run: string, at: number) => number)[] = [
  (run, at) => addressEnd(run, at) || matchEnd(DOTTED_LETTERS, run, at),
  (run, at) => matchEnd(HYPHENATED_NUMBER, run, at),
  (run, at) => matchEnd(EMOTICON, run, at),
  (run, at) => matchEnd(CONSONANTS, run, at) || matchEnd(PART_NAME, run, at),
];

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
