import { StringInterner } from "../../corpus/interner.ts";
import { PairTable } from "../../corpus/pair-table.ts";
import type { WordStore } from "../../words/store.ts";
import { commonestAllowed } from "../../words/word-tags.ts";
import { tagGreedily } from "../history/greedy.ts";
import type { Decoder } from "../model.ts";
import { featureOf, HISTORY, TAG, valuesAround, type WordRecord, wordRecorder } from "./features.ts";
import type { MemoryModel } from "./model.ts";

export function openMemory(model: MemoryModel, words: WordStore): Decoder {
  const { wordTags, labels } = model;
  const values = new StringInterner(model.values);
  const recordOf = words.memo(wordRecorder(words, wordTags, labels.length, (value) => values.find(value)));
  const trees = [model.unknown, model.known].map((tree) => ({
    ...tree,
    trie: PairTable.of(tree.parents, tree.values),
  }));
  const result = words.arena.region(Int32Array);
  return {
    decode(batch) {
      const { tokens, sentenceStarts } = batch;
      const records = new Array<WordRecord>(tokens.length);
      for (let token = 0; token < tokens.length; token++) records[token] = recordOf(tokens[token]);
      const levelsOfTrees = trees.map(({ features }) =>
        features.map((name) => {
          const { offset, place } = featureOf(name);
          return {
            back: -offset - 1,
            column: place === TAG ? undefined : valuesAround(records, sentenceStarts, name),
          };
        }),
      );
      const found = tagGreedily(batch, labels.length, HISTORY, (token, earlier, allowed) => {
        const { count, row } = records[token];
        const { trie, parents, labels: defaults } = trees[Number(count > 0)];
        const levels = levelsOfTrees[Number(count > 0)];
        let node = 0;
        for (const { back, column } of levels) {
          const child = trie.find(node, column ? column[token] : earlier[back]);
          if (child < 0) break;
          node = child;
        }
        if (!allowed || allowed.includes(defaults[node])) return defaults[node];
        // Widen the search to cases that are less alike, short of the root, which knows nothing of the word.
        while (node > 0 && !allowed.includes(defaults[node])) node = parents[node];
        return node > 0 ? defaults[node] : commonestAllowed(wordTags, row, allowed);
      });
      return result.holding(found);
    },
  };
}
