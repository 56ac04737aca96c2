import { allowedAt } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import type { Decoder, OpenModel } from "../model.ts";
import type { BrillModel } from "./model.ts";
import { NONE, propertiesOf, RuleText, TAG } from "./text.ts";

export function openBrill(model: BrillModel, words: WordStore, open: OpenModel): Decoder {
  const initial = open(model.initial, words);
  const { rules, templates } = model;
  /** [rule] → a word or spelling that it names, or NONE. A short text lacks most of them. */
  const needs = rules.map(
    ({ template, values }) => values.find((_, at) => templates[template][at].property !== TAG) ?? NONE,
  );
  const ids = new Map(model.values.map((text, id) => [text, id]));
  const knownWords = new Set(model.knownWords);
  const result = words.arena.region(Int32Array);
  const valuesOf = words.memo((id) => {
    const word = words.textOf(id);
    return propertiesOf(word, knownWords.size > 0 && !knownWords.has(word)).map(
      (text) => ids.get(text) ?? NONE,
    );
  });
  return {
    decode(batch) {
      const { tokens, sentenceStarts, allowed } = batch;
      const tags = batch.copyOf(initial.decode(batch));
      const isPresent = new Uint8Array(model.values.length);
      const text = new RuleText(sentenceStarts, tags, (token) => {
        const values = valuesOf(tokens[token]);
        for (const value of values) if (value !== NONE) isPresent[value] = 1;
        return values;
      });
      for (let index = 0; index < needs.length; index++) {
        if (needs[index] !== NONE && !isPresent[needs[index]]) continue;
        const { from, to, template, values } = rules[index];
        for (const place of text.find(from, templates[template], values)) {
          if (allowedAt(allowed, text.tokens[place])?.includes(to) === false) continue;
          text.retag(place, to);
          tags[text.tokens[place]] = to;
        }
      }
      return result.holding(tags);
    },
  };
}
