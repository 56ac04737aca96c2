import type { WordStore } from "../../words/store.ts";
import { allowedAt } from "../constraints.ts";
import type { Decoder, OpenModel } from "../model.ts";
import type { BrillModel } from "./model.ts";
import { NONE, propertiesOf, RuleText } from "./text.ts";

export function openBrill(model: BrillModel, words: WordStore, open: OpenModel): Decoder {
  const initial = open(model.initial, words);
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
      const text = new RuleText(sentenceStarts, tags, (token) => valuesOf(tokens[token]));
      for (const { from, to, template, values } of model.rules) {
        const places = text.find(from, model.templates[template], values);
        if (places.length === 0) continue;
        for (const place of places) {
          if (allowedAt(allowed, text.tokens[place])?.includes(to) === false) continue;
          text.retag(place, to);
          tags[text.tokens[place]] = to;
        }
      }
      return result.holding(tags);
    },
  };
}
