/** Each word takes its likeliest tag out of context; then the first context rule that holds may choose another. */
import { allowedAt } from "../../words/batch.ts";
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

export function openRules(model: RulesModel, words: WordStore): Decoder {
  /** The words that rules name, in lower case. */
  const wordIds = new Map<string, number>();
  const idOf = (text?: string): number => {
    if (text === undefined) return ANY;
    const id = wordIds.get(text.toLowerCase()) ?? wordIds.size;
    wordIds.set(text.toLowerCase(), id);
    return id;
  };
  const labelOf = (tag?: string): number => (tag === undefined ? ANY : model.labels.indexOf(tag));
  const allRules = model.morphology.context
    // The first word has no previous tag to match, nor the last a next one.
    .filter((rule) => !(rule.position && (rule.position === "first" ? rule.previousTag : rule.nextTag)))
    .map((rule) => ({
      choose: labelOf(rule.choose),
      over: labelOf(rule.over),
      word: idOf(rule.word),
      previousWord: idOf(rule.previousWord),
      nextWord: idOf(rule.nextWord),
      previousTag: rule.position === "first" ? NONE : labelOf(rule.previousTag),
      nextTag: rule.position === "last" ? NONE : labelOf(rule.nextTag),
    }));
  const candidates = candidatesOf(model);
  /** The rules that concern a word, by its id and candidates. Many words share a list; those with no choice have none. */
  const ruleLists = new Map<string, typeof allRules>([["", []]]);
  const factsOf = words.memo((id) => {
    const text = words.textOf(id);
    const labels = candidates(text);
    const word = wordIds.get(text.toLowerCase()) ?? NONE;
    const key = labels.length > 1 ? `${word} ${labels}` : "";
    const rules =
      ruleLists.get(key) ??
      allRules.filter(
        (rule) => meets(rule.word, word) && meets(rule.over, labels[0]) && labels.includes(rule.choose),
      );
    ruleLists.set(key, rules);
    return { labels, word, rules };
  });
  const result = words.arena.region(Int32Array);
  return {
    decode({ tokens, sentenceStarts, allowed }) {
      const facts = new Array<ReturnType<typeof factsOf>>(tokens.length);
      const initial = new Int32Array(tokens.length);
      for (let token = 0; token < tokens.length; token++) {
        facts[token] = factsOf(tokens[token]);
        const { labels } = facts[token];
        const only = allowedAt(allowed, token);
        initial[token] = only ? (labels.find((label) => only.includes(label)) ?? only[0]) : labels[0];
      }
      const tags = result.holding(initial).view;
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
            if (!meets(rule.previousTag, previousTag) || !meets(rule.nextTag, nextTag)) continue;
            if (!meets(rule.previousWord, previousWord) || !meets(rule.nextWord, nextWord)) continue;
            if (allowedAt(allowed, token)?.includes(rule.choose) === false) continue;
            tags[token] = rule.choose;
            break;
          }
        }
      }
      return result;
    },
  };
}
