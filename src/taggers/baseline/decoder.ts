import { allowedAt } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import { indexWords } from "../../words/word-index.ts";
import { commonestAllowed } from "../../words/word-tags.ts";
import type { Decoder } from "../model.ts";
import type { BaselineModel } from "./model.ts";

export function openBaseline({ wordTags, labels }: BaselineModel, words: WordStore): Decoder {
  const index = indexWords(words, wordTags, labels.length);
  const rowOf = words.memo((word) => index.rowOf(word));
  const result = words.arena.region(Int32Array);
  return {
    decode({ tokens, allowed }) {
      for (let token = 0; token < tokens.length; token++) {
        const row = rowOf(tokens[token]);
        const choices = allowedAt(allowed, token);
        tokens[token] = choices
          ? commonestAllowed(wordTags, row, choices)
          : wordTags.labels[wordTags.starts[row]];
      }
      return result.holding(tokens);
    },
  };
}
