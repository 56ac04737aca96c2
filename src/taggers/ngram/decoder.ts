import { StringInterner } from "../../corpus/interner.ts";
import { PairTable } from "../../corpus/pair-table.ts";
import type { WordStore } from "../../words/store.ts";
import { indexWords } from "../../words/word-index.ts";
import { commonestAllowed } from "../../words/word-tags.ts";
import { allowedAt } from "../constraints.ts";
import type { Decoder } from "../model.ts";
import { affixOf, historyOf, isAffixLink, lastResort, NO_LABEL } from "./contexts.ts";
import type { NgramModel } from "./model.ts";

export function openNgram(model: NgramModel, words: WordStore): Decoder {
  const { wordTags, links, backward, affixLength } = model;
  const wordIndex = indexWords(words, wordTags, model.labels.length);
  const resort = lastResort(model);
  const tables = links.map(({ keys, histories }) => PairTable.of(keys, histories));
  const affixes = links.map((link) => new StringInterner(link.affixes));
  const result = words.arena.region(Int32Array);
  /** A word's key for each link, then its last resort and its row. */
  const factsOf = words.memo((id) => {
    const [word, row] = [words.textOf(id), wordIndex.rowOf(id)];
    const keys = links.map(({ name }, link) => {
      if (!isAffixLink(name)) return row;
      const affix = affixOf(name, word, affixLength);
      return affix === undefined ? -1 : affixes[link].find(affix);
    });
    keys.push(resort(word), row);
    return keys;
  });

  function choose(
    facts: number[],
    beforeLast: number,
    last: number,
    choices: Int32Array | undefined,
  ): number {
    for (let index = 0; index < links.length; index++) {
      const { name, labels } = links[index];
      const context = tables[index].find(facts[index], historyOf(name, beforeLast, last));
      if (context >= 0 && (!choices || choices.includes(labels[context]))) return labels[context];
    }
    const label = facts[links.length];
    return !choices || choices.includes(label)
      ? label
      : commonestAllowed(wordTags, facts[links.length + 1], choices);
  }

  return {
    decode({ tokens, sentenceStarts, allowed }) {
      const tags = new Int32Array(tokens.length);
      for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
        const start = sentenceStarts[sentence - 1];
        const end = sentenceStarts[sentence];
        for (let step = start, beforeLast = NO_LABEL, last = NO_LABEL; step < end; step++) {
          const token = backward ? start + end - 1 - step : step;
          tags[token] = choose(factsOf(tokens[token]), beforeLast, last, allowedAt(allowed, token));
          beforeLast = last;
          last = tags[token];
        }
      }
      return result.holding(tags);
    },
  };
}
