import { StringInterner } from "../../corpus/interner.ts";
import { PairTable } from "../../corpus/pair-table.ts";
import { allowedAt } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import { commonestAllowed } from "../../words/word-tags.ts";
import type { Decoder } from "../model.ts";
import { featureOf, featureValue, type WordRecord, wordRecorder } from "./features.ts";
import type { IgTree, MemoryModel } from "./model.ts";

/** Widens the search to cases that are less alike, short of the root, which knows nothing of the word. */
function nearestAllowed({ parents, labels }: IgTree, match: number, allowed: Int32Array): number | undefined {
  let node = match;
  while (!allowed.includes(labels[node])) {
    node = parents[node];
    if (node <= 0) return undefined;
  }
  return labels[node];
}

export function openMemory(model: MemoryModel, words: WordStore): Decoder {
  const { wordTags, labels } = model;
  const values = new StringInterner(model.values);
  const recordOf = words.memo(wordRecorder(words, wordTags, labels.length, (value) => values.find(value)));
  const [unknown, known] = [model.unknown, model.known].map((tree) => ({
    ...tree,
    levels: tree.features.map(featureOf),
    trie: PairTable.of(tree.parents, tree.values),
  }));
  const result = words.arena.region(Int32Array);
  return {
    decode({ words: tokens, starts, sentenceCount, tokenCount, allowed }) {
      const records = new Array<WordRecord>(tokenCount);
      for (let token = 0; token < tokenCount; token++) records[token] = recordOf(tokens.view[token]);
      const found = result.reserve(tokenCount).view;
      for (let sentence = 0; sentence < sentenceCount; sentence++) {
        const start = starts.view[sentence];
        const end = starts.view[sentence + 1];
        for (let token = start; token < end; token++) {
          const tree = records[token].count > 0 ? known : unknown;
          let node = 0;
          for (const feature of tree.levels) {
            const child = tree.trie.find(
              node,
              featureValue(feature, token, start, end, records, found, labels.length),
            );
            if (child < 0) break;
            node = child;
          }
          const choices = allowedAt(allowed, token);
          found[token] = choices
            ? (nearestAllowed(tree, node, choices) ?? commonestAllowed(wordTags, records[token].row, choices))
            : tree.labels[node];
        }
      }
      return result;
    },
  };
}
