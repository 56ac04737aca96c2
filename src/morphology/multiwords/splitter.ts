/** Splits multiword tokens: a known token as training did, and a new one by the best of the rules that fit it. */
import { canonical } from "../../text/normalize.ts";
import { addressEnd } from "../../text/patterns.ts";
import { sharedLength } from "../lemmas/edits.ts";
import { Casing, casingOf, recase } from "../lemmas/spelling.ts";
import { applyRule, SplitCandidates } from "./candidates.ts";
import { BETWEEN_WORDS, keyOf, LONGEST_TOKEN, ORTHOGRAPHY, type SplitModel } from "./model.ts";

export interface Split {
  words: string[];
  /** [word] → where its share of the token ends. The shares cover the token, and some may be empty. */
  ends: number[];
  /** Whether the words are simply their shares, and count as tokens. */
  areTokens: boolean;
}

/** A place within a character, or before a mark that belongs to the character before. */
const WITHIN_CLUSTER = /[\p{M}\udc00-\udfff]/u;

/** Each word takes what it has in common with the token, and the rest goes to the word after. */
function shareOut(key: string, words: readonly string[]): number[] {
  let at = 0;
  return words.map((word, index) => {
    const wordsLeft = words.length - 1 - index;
    if (wordsLeft === 0) return key.length;
    at = Math.max(at, Math.min(at + Math.max(1, sharedLength(key, word, at)), key.length - wordsLeft));
    return at;
  });
}

/** The offset in `token` for one in its canonical form, moved back to the start of its cluster. */
function offsetIn(token: string, offset: number): number {
  let at = token.length;
  while (at > 0 && (canonical(token.slice(0, at)).length > offset || WITHIN_CLUSTER.test(token.charAt(at))))
    at--;
  return at;
}

export class Splitter {
  readonly #splits: Map<string, string>;
  readonly #candidates: SplitCandidates;
  readonly #weights: Int8Array;
  readonly #areTokens: boolean;

  constructor(model: SplitModel) {
    this.#splits = new Map(model.tokens.map((token, index) => [token, model.splits[index]]));
    this.#candidates = new SplitCandidates(model);
    this.#areTokens = model.areTokens;
    this.#weights = new Int8Array(model.weights);
  }

  #rank(key: string, text: string): string | undefined {
    const candidates = this.#candidates;
    const rules = candidates.find(key);
    if (rules.length === 0 || candidates.tags.has(key)) return undefined;
    candidates.describe(key, casingOf(text), rules);
    const best = candidates.choices.best(this.#weights, 0);
    return best === 0 ? undefined : applyRule(rules[best - 1], key);
  }

  /** Gives nothing for one word or an address. Words keep the token's own letters where they have them. */
  split(token: string): Split | undefined {
    if (token.length > LONGEST_TOKEN || token.includes(" ")) return undefined;
    const text = canonical(token);
    const key = keyOf(text);
    const keys = (this.#splits.get(key) ?? this.#rank(key, text))?.split(BETWEEN_WORDS);
    if (!keys) return undefined;
    const shares = shareOut(key, keys);
    if (shares[0] < addressEnd(text, 0)) return undefined;
    const casing = casingOf(text);
    const words = keys.map((word, index) => {
      const start = shares[index - 1] ?? 0;
      const own = text.slice(start, start + sharedLength(key, word, start));
      const isCapitalised = casing === Casing.upper || (casing === Casing.title && index === 0);
      const spelled = own + word.slice(own.length);
      return isCapitalised && own.length < word.length ? recase(spelled, casing, ORTHOGRAPHY) : spelled;
    });
    const ends = shares.map((end) => offsetIn(token, end));
    const isShare = (word: string, index: number): boolean =>
      word === canonical(token.slice(ends[index - 1], ends[index]));
    return { words, ends, areTokens: this.#areTokens && words.every(isShare) };
  }
}
