/** Each word takes its likeliest tag out of context; then the first context rule that holds may choose another. */
import { StringInterner } from "../../corpus/interner.ts";
import { allowedAt, isAllowed } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import type { Decoder } from "../model.ts";
import { candidatesOf } from "./candidates.ts";
import type { RulesModel } from "./model.ts";

/** In a compiled rule, a condition that always holds. */
const ANY = -1;
/** The tag and word beyond either end of a sentence, and the id of a word that no rule names. */
const NONE = -2;

function meets(condition: number, value: number): boolean {
  return condition === ANY || condition === value;
}

/** A rule with labels for its tags and ids for its words. */
type Rule = Record<
  "choose" | "over" | "word" | "previousWord" | "nextWord" | "previousTag" | "nextTag",
  number
>;

/** A word's labels out of context, its id, and the rules that could choose among those labels. */
interface Facts {
  labels: number[];
  word: number;
  rules: Rule[];
}

/** `named` numbers the words that the rules name, in lower case. */
function compileRules({ labels, morphology }: RulesModel, named: StringInterner): Rule[] {
  const idOf = (text?: string): number => (text === undefined ? ANY : named.add(text.toLowerCase()));
  const labelOf = (tag?: string): number => (tag === undefined ? ANY : labels.indexOf(tag));
  // The first word has no previous tag to match, nor the last a next one.
  const possible = morphology.context.filter(
    ({ position, previousTag, nextTag }) => !(position && (position === "first" ? previousTag : nextTag)),
  );
  return possible.map((rule) => ({
    choose: labelOf(rule.choose),
    over: labelOf(rule.over),
    word: idOf(rule.word),
    previousWord: idOf(rule.previousWord),
    nextWord: idOf(rule.nextWord),
    previousTag: rule.position === "first" ? NONE : labelOf(rule.previousTag),
    nextTag: rule.position === "last" ? NONE : labelOf(rule.nextTag),
  }));
}

function factsFinder(model: RulesModel): (text: string) => Facts {
  const named = new StringInterner();
  const all = compileRules(model, named);
  /** [label] → the rules that may overrule it. */
  const overruling: Rule[][] = [];
  /** The rules that concern a word, by its id and labels. Many words share a list, and those with no choice have none. */
  const lists = new Map<string, Rule[]>([["", []]]);
  const candidates = candidatesOf(model);
  return (text) => {
    const labels = candidates(text);
    const id = named.find(text.toLowerCase());
    const word = id < 0 ? NONE : id;
    const key = labels.length > 1 ? `${word} ${labels}` : "";
    if (!lists.has(key)) {
      overruling[labels[0]] ??= all.filter(({ over }) => meets(over, labels[0]));
      const concerns = (rule: Rule): boolean => meets(rule.word, word) && labels.includes(rule.choose);
      lists.set(key, overruling[labels[0]].filter(concerns));
    }
    return { labels, word, rules: lists.get(key) as Rule[] };
  };
}

function firstAllowed(labels: number[], allowed: Int32Array): number {
  return labels.find((label) => allowed.includes(label)) ?? allowed[0];
}

export function openRules(model: RulesModel, words: WordStore): Decoder {
  const findFacts = factsFinder(model);
  const factsOf = words.memo((word) => findFacts(words.textOf(word)));
  const result = words.arena.region(Int32Array);
  return {
    decode({ words: tokens, starts, sentenceCount, tokenCount, allowed }) {
      const facts = new Array<Facts>(tokenCount);
      for (let token = 0; token < tokenCount; token++) facts[token] = factsOf(tokens.view[token]);
      const tags = result.reserve(tokenCount).view;
      for (let token = 0; token < tokenCount; token++) {
        const only = allowedAt(allowed, token);
        tags[token] = only ? firstAllowed(facts[token].labels, only) : facts[token].labels[0];
      }
      for (let sentence = 0; sentence < sentenceCount; sentence++) {
        const last = starts.view[sentence + 1] - 1;
        // Rules read the tags out of context, so `previousTag` is kept from before any rule changed it.
        for (
          let token = starts.view[sentence], previousTag = NONE, previousWord = NONE;
          token <= last;
          token++
        ) {
          const { rules, word } = facts[token];
          const initial = tags[token];
          const nextTag = token < last ? tags[token + 1] : NONE;
          const nextWord = token < last ? facts[token + 1].word : NONE;
          for (const rule of rules) {
            if (!meets(rule.previousTag, previousTag) || !meets(rule.nextTag, nextTag)) continue;
            if (!meets(rule.previousWord, previousWord) || !meets(rule.nextWord, nextWord)) continue;
            if (!isAllowed(allowed, token, rule.choose)) continue;
            tags[token] = rule.choose;
            break;
          }
          previousTag = initial;
          previousWord = word;
        }
      }
      return result;
    },
  };
}
