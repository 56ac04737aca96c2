import { allowedAt } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import { indexWords } from "../../words/word-index.ts";
import { commonestAllowed } from "../../words/word-tags.ts";
import type { Decoder } from "../model.ts";
import { affixOf, historyOf, isAffixLink, lastResort, walk } from "./contexts.ts";
import type { Link, NgramModel } from "./model.ts";

/** A row or an affix → history → label. */
function tabulate({ name, keys, histories, labels, affixes }: Link): Map<unknown, Map<number, number>> {
  const table = new Map<unknown, Map<number, number>>();
  for (let context = 0; context < keys.length; context++) {
    const key = isAffixLink(name) ? affixes[keys[context]] : keys[context];
    table.set(key, (table.get(key) ?? new Map()).set(histories[context], labels[context]));
  }
  return table;
}

export function openNgram(model: NgramModel, words: WordStore): Decoder {
  const { wordTags, links, backward, affixLength } = model;
  const wordIndex = indexWords(words, wordTags, model.labels.length);
  const resort = lastResort(model);
  const tables = links.map(tabulate);
  const result = words.arena.region(Int32Array);
  const factsOf = words.memo((id) => {
    const [word, row] = [words.textOf(id), wordIndex.rowOf(id)];
    const answers = links.map(({ name }, link) =>
      tables[link].get(isAffixLink(name) ? affixOf(name, word, affixLength) : row),
    );
    return { row, answers, fallback: resort(word) };
  });
  return {
    decode({ tokens, sentenceStarts, allowed }) {
      const choose = (token: number, beforeLast: number, last: number): number => {
        const { row, answers, fallback } = factsOf(tokens[token]);
        const choices = allowedAt(allowed, token);
        for (let link = 0; link < links.length; link++) {
          const label = answers[link]?.get(historyOf(links[link].name, beforeLast, last));
          if (label !== undefined && choices?.includes(label) !== false) return label;
        }
        return choices?.includes(fallback) === false ? commonestAllowed(wordTags, row, choices) : fallback;
      };
      return result.holding(walk(sentenceStarts, backward, choose));
    },
  };
}
