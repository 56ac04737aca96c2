import { TypeCache } from "../../words/type-cache.ts";
import { commonestAllowed, rowFinder } from "../../words/word-tags.ts";
import { allowedAt } from "../constraints.ts";
import type { Decoder } from "../model.ts";
import type { BaselineModel } from "./model.ts";

export function openBaseline({ wordTags }: BaselineModel): Decoder {
  const rowOf = rowFinder(wordTags);
  const cache = new TypeCache();
  return {
    decode({ types, tokens, allowed }) {
      const rows = cache.valuesFor(types);
      const tags = new Int32Array(tokens.length);
      for (let token = 0; token < tokens.length; token++) {
        const type = tokens[token];
        rows[type] ||= rowOf(types.columns[0][type]) + 1;
        const row = rows[type] - 1;
        const choices = allowedAt(allowed, token);
        tags[token] = choices
          ? commonestAllowed(wordTags, row, choices)
          : wordTags.labels[wordTags.starts[row]];
      }
      return tags;
    },
  };
}
