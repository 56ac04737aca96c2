/** Each word takes its likeliest tag out of context; then the first context rule that holds may choose another. */

import type { Region } from "../../runtime/arena.ts";
import type { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import { allowedAt } from "../constraints.ts";
import type { Decoder } from "../model.ts";
import { Candidates } from "./candidates.ts";
import type { RulesModel } from "./model.ts";

/** In a compiled rule, a condition that always holds. */
const ANY = -1;
/** The tag and word beyond either end of a sentence, and the id of a word that no rule names. */
const NONE = -2;

/** A context rule over label and word ids. */
interface Rule {
  choose: number;
  over: number;
  word: number;
  previousWord: number;
  nextWord: number;
  previousTag: number;
  nextTag: number;
}

/** A word's candidates, its id in the rules, and the rules that concern it. */
interface Facts {
  labels: number[];
  word: number;
  rules: Rule[];
}

class RulesDecoder implements Decoder {
  readonly #candidates: Candidates;
  readonly #rules: Rule[];
  /** The words that rules name, in lower case. */
  readonly #wordIds = new Map<string, number>();
  /** The rules that concern a word, by its id and candidates. Many words share a list. */
  readonly #ruleLists = new Map<string, Rule[]>();
  readonly #factsOf: (word: number) => Facts;
  readonly #result: Region<Int32Array>;

  constructor(model: RulesModel, words: WordStore) {
    this.#factsOf = words.memo((word) => this.#learn(words.textOf(word)));
    this.#result = words.arena.region(Int32Array);
    this.#candidates = new Candidates(model);
    const label = (tag?: string): number =>
      tag === undefined ? ANY : (this.#candidates.labelIds.get(tag) as number);
    const word = (text?: string): number => {
      if (text === undefined) return ANY;
      const id = this.#wordIds.get(text.toLowerCase()) ?? this.#wordIds.size;
      this.#wordIds.set(text.toLowerCase(), id);
      return id;
    };
    this.#rules = model.morphology.context
      // The first word has no previous tag to match, nor the last a next one.
      .filter(
        ({ position, previousTag, nextTag }) => !(position && (position === "first" ? previousTag : nextTag)),
      )
      .map((rule) => ({
        choose: label(rule.choose),
        over: label(rule.over),
        word: word(rule.word),
        previousWord: word(rule.previousWord),
        nextWord: word(rule.nextWord),
        previousTag: rule.position === "first" ? NONE : label(rule.previousTag),
        nextTag: rule.position === "last" ? NONE : label(rule.nextTag),
      }));
  }

  #learn(text: string): Facts {
    const labels = this.#candidates.of(text);
    const word = this.#wordIds.get(text.toLowerCase()) ?? NONE;
    const key = labels.length > 1 ? `${word} ${labels}` : "";
    const rules =
      this.#ruleLists.get(key) ??
      this.#rules.filter(
        (rule) =>
          labels.length > 1 &&
          (rule.word === ANY || rule.word === word) &&
          (rule.over === ANY || rule.over === labels[0]) &&
          labels.includes(rule.choose),
      );
    this.#ruleLists.set(key, rules);
    return { labels, word, rules };
  }

  decode({ tokens, sentenceStarts, allowed }: Batch): Region<Int32Array> {
    const facts = new Array<Facts>(tokens.length);
    for (let token = 0; token < tokens.length; token++) facts[token] = this.#factsOf(tokens[token]);
    const initial = new Int32Array(tokens.length);
    for (let token = 0; token < tokens.length; token++) {
      const { labels } = facts[token];
      const only = allowedAt(allowed, token);
      initial[token] = only ? (labels.find((label) => only.includes(label)) ?? only[0]) : labels[0];
    }
    const result = initial.slice();
    for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
      const start = sentenceStarts[sentence - 1];
      const last = sentenceStarts[sentence] - 1;
      for (let token = start; token <= last; token++) {
        const { rules } = facts[token];
        if (rules.length === 0) continue;
        const previousTag = token > start ? initial[token - 1] : NONE;
        const nextTag = token < last ? initial[token + 1] : NONE;
        const previousWord = token > start ? facts[token - 1].word : NONE;
        const nextWord = token < last ? facts[token + 1].word : NONE;
        for (const rule of rules) {
          if (rule.previousTag !== ANY && rule.previousTag !== previousTag) continue;
          if (rule.nextTag !== ANY && rule.nextTag !== nextTag) continue;
          if (rule.previousWord !== ANY && rule.previousWord !== previousWord) continue;
          if (rule.nextWord !== ANY && rule.nextWord !== nextWord) continue;
          if (allowedAt(allowed, token)?.includes(rule.choose) === false) continue;
          result[token] = rule.choose;
          break;
        }
      }
    }
    return this.#result.holding(result);
  }
}

export function openRules(model: RulesModel, words: WordStore): Decoder {
  return new RulesDecoder(model, words);
}
