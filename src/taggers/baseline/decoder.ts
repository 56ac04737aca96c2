import { allowedAt } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import { indexWords } from "../../words/word-index.ts";
import { commonestAllowed } from "../../words/word-tags.ts";
import type { Decoder } from "../model.ts";
import type { BaselineModel } from "./model.ts";

export function openBaseline({ wordTags, labels }: BaselineModel, words: WordStore): Decoder {
  const index = indexWords(words, wordTags, labels.length);
  const field = words.addField();
  const result = words.arena.region(Int32Array);
  return {
    decode({ words: tokens, tokenCount, allowed }) {
      words.kernels.findCommonest(
        index.pointer,
        field,
        tokens.pointer,
        tokenCount,
        result.reserve(tokenCount).pointer,
      );
      for (let token = 0; allowed && token < tokenCount; token++) {
        const choices = allowedAt(allowed, token);
        if (!choices) continue;
        const row = index.rowOf(tokens.view[token]);
        result.view[token] = commonestAllowed(wordTags, row, choices);
      }
      return result;
    },
  };
}
