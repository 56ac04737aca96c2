import { StringInterner } from "../../corpus/interner.ts";
import type { WordStore } from "../../words/store.ts";
import { allowedAt } from "../constraints.ts";
import type { Decoder, OpenModel } from "../model.ts";
import type { BrillModel } from "./model.ts";
import { propertiesOf, RuleText, TAG } from "./text.ts";

/** Each rule passes over the text, so it is taken in batches of about this many tokens, which stay in cache. */
const BATCH_TOKENS = 4096;

export function openBrill(model: BrillModel, words: WordStore, open: OpenModel): Decoder {
  const initial = open(model.initial, words);
  const values = new StringInterner(model.values);
  const knownWords = new Set(model.knownWords);
  const result = words.arena.region(Int32Array);
  const valuesOf = words.memo((id) => {
    const word = words.textOf(id);
    return propertiesOf(word, knownWords.size > 0 && !knownWords.has(word)).map((text) => values.find(text));
  });
  return {
    decode(batch) {
      const { tokens, sentenceStarts, allowed } = batch;
      const tags = batch.copyOf(initial.decode(batch));
      for (let first = 0, last = 1; last < sentenceStarts.length; last++) {
        const start = sentenceStarts[first];
        if (sentenceStarts[last] - start < BATCH_TOKENS && last < sentenceStarts.length - 1) continue;
        const starts = sentenceStarts.slice(first, last + 1).map((token) => token - start);
        const text = new RuleText(
          starts,
          tags.subarray(start, sentenceStarts[last]),
          model.values.length,
          (token) => valuesOf(tokens[start + token]),
        );
        const current = text.columns[TAG];
        const choicesAt: (Int32Array | undefined)[] = [];
        for (const [token, place] of allowed ? text.places.entries() : [])
          choicesAt[place] = allowedAt(allowed, start + token);
        for (const rule of model.rules) {
          for (const place of text.find(rule.from, model.templates[rule.template], rule.values)) {
            if (choicesAt[place]?.includes(rule.to) !== false) current[place] = rule.to;
          }
        }
        for (let token = 0; token < text.places.length; token++)
          tags[start + token] = current[text.places[token]];
        first = last;
      }
      return result.holding(tags);
    },
  };
}
