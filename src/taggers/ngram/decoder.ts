import { StringInterner } from "../../corpus/interner.ts";
import { PairTable } from "../../corpus/pair-table.ts";
import { TypeCache } from "../../words/type-cache.ts";
import { commonestAllowed, rowFinder } from "../../words/word-tags.ts";
import { allowedAt } from "../constraints.ts";
import type { Decoder } from "../model.ts";
import { affixOf, historyOf, isAffixLink, lastResort, NO_LABEL } from "./contexts.ts";
import type { NgramModel } from "./model.ts";

export function openNgram(model: NgramModel): Decoder {
  const { wordTags, links, backward, affixLength } = model;
  const rowOf = rowFinder(wordTags);
  const resort = lastResort(model);
  const tables = links.map(({ keys, histories }) => PairTable.of(keys, histories));
  const affixes = links.map((link) => new StringInterner(link.affixes));
  const cache = new TypeCache();
  /** For each type met, its key for each link, then its last resort and its row. */
  let facts: number[] = [];

  function addFacts(word: string): number {
    const row = rowOf(word);
    const first = facts.length;
    for (const [index, { name }] of links.entries()) {
      const affix = isAffixLink(name) ? affixOf(name, word, affixLength) : undefined;
      facts.push(isAffixLink(name) ? (affix === undefined ? -1 : affixes[index].find(affix)) : row);
    }
    facts.push(resort(word), row);
    return first;
  }

  function choose(at: number, beforeLast: number, last: number, choices: Int32Array | undefined): number {
    for (let index = 0; index < links.length; index++) {
      const { name, labels } = links[index];
      const context = tables[index].find(facts[at + index], historyOf(name, beforeLast, last));
      if (context >= 0 && (!choices || choices.includes(labels[context]))) return labels[context];
    }
    const label = facts[at + links.length];
    return !choices || choices.includes(label)
      ? label
      : commonestAllowed(wordTags, facts[at + links.length + 1], choices);
  }

  return {
    decode({ types, tokens, sentenceStarts, allowed }) {
      const places = cache.valuesFor(types, () => {
        facts = [0];
      });
      const tags = new Int32Array(tokens.length);
      for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
        const start = sentenceStarts[sentence - 1];
        const end = sentenceStarts[sentence];
        for (let step = start, beforeLast = NO_LABEL, last = NO_LABEL; step < end; step++) {
          const token = backward ? start + end - 1 - step : step;
          const type = tokens[token];
          places[type] ||= addFacts(types.columns[0][type]);
          tags[token] = choose(places[type], beforeLast, last, allowedAt(allowed, token));
          beforeLast = last;
          last = tags[token];
        }
      }
      return tags;
    },
  };
}
