/**
 * Compares two cuttings of one text by the rules of the CoNLL 2018 shared task (Zeman and others, 2018). Places count
 * the characters that are not white space. Each word of a multiword token has the whole token's place.
 */
import type { TextToken } from "../text/tokenizer.ts";
import { sentenceCount } from "./corpus.ts";
import { type SpacedSentences, writtenTokens } from "./spacing.ts";

export interface Extent {
  start: number;
  end: number;
}

interface PlacedWord extends Extent {
  /** Only a word of a multiword token is ever compared by its form. */
  form: string;
  isPart: boolean;
}

/** Collects a cutting, token by token. */
export class Cutting {
  readonly sentences: Extent[] = [];
  readonly tokens: Extent[] = [];
  readonly words: PlacedWord[] = [];
  readonly #letters: string[] = [];
  #length = 0;

  /** The text without its white space. */
  get characters(): string {
    return this.#letters.join("");
  }

  /** `parts` are the forms of a multiword token's words. */
  addToken(text: string, parts?: readonly string[]): void {
    const form = /\s/.test(text) ? text.replace(/\s/g, "") : text;
    const token = { start: this.#length, end: this.#length + form.length, form, isPart: false };
    this.#letters.push(form);
    this.#length = token.end;
    this.tokens.push(token);
    if (!parts) this.words.push(token);
    else for (const part of parts) this.words.push({ ...token, form: part, isPart: true });
  }

  endSentence(): void {
    this.sentences.push({ start: this.sentences.at(-1)?.end ?? 0, end: this.#length });
  }
}

export function cuttingOf(corpus: SpacedSentences): Cutting {
  const cutting = new Cutting();
  const [forms] = corpus.types.columns;
  for (let sentence = 0; sentence < sentenceCount(corpus); sentence++) {
    for (const { text, first, end } of writtenTokens(corpus, sentence)) {
      if (end - first === 1) cutting.addToken(text);
      else
        cutting.addToken(
          text,
          Array.from(corpus.tokens.subarray(first, end), (type) => forms[type]),
        );
    }
    cutting.endSentence();
  }
  return cutting;
}

export function cuttingOfText(sentences: readonly (readonly TextToken[])[]): Cutting {
  const cutting = new Cutting();
  for (const tokens of sentences) {
    for (let first = 0, end = 1; first < tokens.length; first = end++) {
      const { multiword } = tokens[first];
      while (multiword && tokens[end]?.multiword === multiword) end++;
      const parts =
        end - first > 1 ? tokens.slice(first, end).map(({ text, word = text }) => word) : undefined;
      cutting.addToken((multiword ?? tokens[first]).text, parts);
    }
    cutting.endSentence();
  }
  return cutting;
}

/** How many items the gold corpus has, how many were found, and how many of those are right. */
export interface Agreement {
  gold: number;
  found: number;
  right: number;
  precision: number;
  recall: number;
  f1: number;
}

export function agreementOf(gold: number, found: number, right: number): Agreement {
  const share = (total: number): number => (total > 0 ? right / total : 0);
  return { gold, found, right, precision: share(found), recall: share(gold), f1: 2 * share(gold + found) };
}

function compareExtents(gold: readonly Extent[], found: readonly Extent[]): Agreement {
  let [at, right] = [0, 0];
  for (const { start, end } of found) {
    while (at + 1 < gold.length && gold[at + 1].start <= start) at++;
    if (gold[at]?.start === start && gold[at].end === end) right++;
  }
  return agreementOf(gold.length, found.length, right);
}

/** [gold word, found word] */
export type WordPair = [gold: number, found: number];

/** The places, in each list, of a longest common subsequence. */
function commonSubsequence(gold: readonly string[], found: readonly string[]): WordPair[] {
  const width = found.length + 1;
  /** [gold][found] → the length of the longest for the rest of both. */
  const lengths = new Int32Array((gold.length + 1) * width);
  for (let row = gold.length - 1; row >= 0; row--) {
    for (let column = found.length - 1, cell = row * width + column; column >= 0; column--, cell--) {
      const withBoth = gold[row] === found[column] ? 1 + lengths[cell + width + 1] : 0;
      lengths[cell] = Math.max(withBoth, lengths[cell + width], lengths[cell + 1]);
    }
  }
  const pairs: WordPair[] = [];
  for (let row = 0, column = 0; row < gold.length && column < found.length; ) {
    if (gold[row] === found[column]) pairs.push([row++, column++]);
    else if (lengths[row * width + column] === lengths[(row + 1) * width + column]) row++;
    else column++;
  }
  return pairs;
}

/** From two words, one of them in a multiword token: the first words and the ends of the least stretch that holds it. */
function stretchAround(
  gold: readonly PlacedWord[],
  found: readonly PlacedWord[],
  [inGold, inFound]: WordPair,
): [first: WordPair, end: WordPair] {
  const [goldWord, foundWord] = [gold[inGold], found[inFound]];
  let reach = (goldWord.isPart ? goldWord : foundWord).end;
  if (!foundWord.isPart && foundWord.start < goldWord.start) inFound++;
  if (!goldWord.isPart && goldWord.start < foundWord.start) inGold++;
  const first: WordPair = [inGold, inFound];
  const isWithin = (word: PlacedWord | undefined): boolean =>
    word !== undefined && (word.isPart ? word.start < reach : word.end <= reach);
  while (isWithin(gold[inGold]) || isWithin(found[inFound])) {
    const isGoldNext = inGold < gold.length && gold[inGold].start <= (found[inFound]?.start ?? Infinity);
    const word = isGoldNext ? gold[inGold++] : found[inFound++];
    if (word.isPart) reach = Math.max(reach, word.end);
  }
  return [first, [inGold, inFound]];
}

/** Words match by their places or, around a multiword token, by their forms in any case. */
function alignWords(gold: readonly PlacedWord[], found: readonly PlacedWord[]): WordPair[] {
  const pairs: WordPair[] = [];
  for (let inGold = 0, inFound = 0; inGold < gold.length && inFound < found.length; ) {
    const goldWord = gold[inGold];
    const foundWord = found[inFound];
    if (goldWord.isPart || foundWord.isPart) {
      const [first, end] = stretchAround(gold, found, [inGold, inFound]);
      const [goldForms, foundForms] = [gold, found].map((words, side) =>
        words.slice(first[side], end[side]).map(({ form }) => form.toLowerCase()),
      );
      for (const [row, column] of commonSubsequence(goldForms, foundForms))
        pairs.push([first[0] + row, first[1] + column]);
      [inGold, inFound] = end;
    } else if (goldWord.start === foundWord.start && goldWord.end === foundWord.end)
      pairs.push([inGold++, inFound++]);
    else if (goldWord.start <= foundWord.start) inGold++;
    else inFound++;
  }
  return pairs;
}

export interface Alignment {
  tokens: Agreement;
  sentences: Agreement;
  words: Agreement;
  pairs: WordPair[];
}

/** Both must have the same characters. */
export function align(gold: Cutting, found: Cutting): Alignment {
  const pairs = alignWords(gold.words, found.words);
  return {
    tokens: compareExtents(gold.tokens, found.tokens),
    sentences: compareExtents(gold.sentences, found.sentences),
    words: agreementOf(gold.words.length, found.words.length, pairs.length),
    pairs,
  };
}
