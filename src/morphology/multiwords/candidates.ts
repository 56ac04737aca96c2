/** The ways to split a new token, with the features that rank them. A rule's host is the word that holds the stem. */
import { Choices } from "../lemmas/choices.ts";
import { EMPTY, extend, hashText, join } from "../lemmas/hashes.ts";
import { BETWEEN_WORDS, type SplitModel, type SplitRule } from "./model.ts";

const LONGEST_ENDING = 7;
const LONGEST_STEM_ENDING = 5;
const LONGEST_BEGINNING = 3;
const LONGEST_LENGTH = 12;
const UNKNOWN = -1;

interface Candidate extends SplitRule {
  id: number;
  /** What the rule adds to the stem to make its host, and a hash of its other words. */
  hostEnding: string;
  others: number;
}

export class SplitCandidates {
  /** Choice 0 leaves the token whole, and the others are the rules last found. */
  readonly choices: Choices;
  /** A training word → its tag. */
  readonly tags: Map<string, number>;
  /** The hash of a suffix, read backwards → its rules. The suffixes' own endings are there too, if with none. */
  readonly #bySuffix = new Map<number, Candidate[]>();

  constructor({ words, tags, rules, weights }: SplitModel) {
    this.choices = new Choices(weights.length);
    this.tags = new Map(words.map((word, index) => [word, tags[index]]));
    this.#bySuffix.set(EMPTY, []);
    for (const [id, rule] of rules.entries()) {
      let hash = EMPTY;
      for (let at = rule.suffix.length - 1; at >= 0; at--) {
        hash = extend(hash, rule.suffix.charCodeAt(at));
        if (!this.#bySuffix.has(hash)) this.#bySuffix.set(hash, []);
      }
      const [hostEnding] = rule.tail.split(BETWEEN_WORDS);
      const others = hashText(rule.head + rule.tail.slice(hostEnding.length));
      this.#bySuffix.get(hash)?.push({ ...rule, id, hostEnding, others });
    }
  }

  /** The rules that fit a key and leave it a stem. */
  find(key: string): Candidate[] {
    const found: Candidate[] = [];
    for (let end = key.length, hash = EMPTY; end > 0; hash = extend(hash, key.charCodeAt(--end))) {
      const rules = this.#bySuffix.get(hash);
      if (!rules) break;
      for (const rule of rules)
        if (rule.prefix.length < end && key.startsWith(rule.prefix) && key.endsWith(rule.suffix))
          found.push(rule);
    }
    return found;
  }

  /** Fills `choices`. `casing` is that of the token as written. */
  describe(key: string, casing: number, rules: readonly Candidate[]): void {
    const { choices } = this;
    choices.clear();
    choices.reserve(32 * (rules.length + 1));
    choices.add(0, 0, casing);
    choices.add(1, 0, Math.min(key.length, LONGEST_LENGTH));
    this.#addEndings(2, 0, key, LONGEST_ENDING);
    this.#addBeginnings(3, 0, key);
    choices.close();
    for (const rule of rules) {
      const { id, others } = rule;
      const stem = key.slice(rule.prefix.length, key.length - rule.suffix.length);
      const host = stem + rule.hostEnding;
      const tag = this.tags.get(host) ?? UNKNOWN;
      const length = Math.min(stem.length, LONGEST_LENGTH);
      choices.add(4, id, 0);
      choices.add(5, others, 0);
      choices.add(6, others, casing);
      choices.add(7, others, tag);
      choices.add(8, others, Number(tag === UNKNOWN));
      choices.add(9, tag, 0);
      choices.add(10, length, Number(tag === UNKNOWN));
      choices.add(11, Math.min(rule.prefix.length + rule.suffix.length, LONGEST_LENGTH), 0);
      this.#addEndings(12, others, host, LONGEST_STEM_ENDING);
      this.#addEndings(13, 0, host, LONGEST_STEM_ENDING);
      this.#addEndings(14, id, stem, 2);
      if (rule.head !== "") this.#addBeginnings(15, others, host);
      choices.close();
    }
  }

  #addEndings(template: number, partner: number, text: string, most: number): void {
    for (let length = 1, hash = EMPTY; length <= Math.min(most, text.length); length++) {
      hash = extend(hash, text.charCodeAt(text.length - length));
      this.choices.add(template, partner, join(hash, length));
    }
  }

  #addBeginnings(template: number, partner: number, text: string): void {
    for (let at = 0, hash = EMPTY; at < Math.min(LONGEST_BEGINNING, text.length); at++) {
      hash = extend(hash, text.charCodeAt(at));
      this.choices.add(template, partner, hash);
    }
  }
}

export function applyRule({ prefix, suffix, head, tail }: SplitRule, key: string): string {
  return head + key.slice(prefix.length, key.length - suffix.length) + tail;
}
