/** A chain's tables in a store's memory. See assembly/taggers/ngram/chain.ts. */

import { binary, structs } from "../../generated/ngram.ts";
import { range } from "../../runtime/range.ts";
import { type Allowed, allowedAt, isAllowed } from "../../words/batch.ts";
import { KeyTable } from "../../words/key-table.ts";
import type { WordStore } from "../../words/store.ts";
import { TextList } from "../../words/text-list.ts";
import { indexWords } from "../../words/word-index.ts";
import { commonestAllowed } from "../../words/word-tags.ts";
import type { Decoder } from "../model.ts";
import { bindKernels } from "../tagging/bind-kernels.ts";
import { historyFactorsOf, isAffixLink, LEAST_STEM, lastResortOf } from "./contexts.ts";
import type { Link, NgramModel } from "./model.ts";

/** The kernels' Link. */
function loadLink(words: WordStore, { name, keys, histories, labels, affixes }: Link): number {
  const { arena, kernels } = words;
  const pairs = new Int32Array(2 * keys.length);
  const answers = new Int32Array(keys.length);
  for (let context = 0; context < keys.length; context++) {
    pairs[2 * context] = keys[context];
    pairs[2 * context + 1] = histories[context];
    answers[context] = labels[context] + 1;
  }
  const contexts = new KeyTable(words, keys.length);
  kernels.storeKeys(contexts.pointer, arena.copy(pairs).pointer, keys.length, arena.copy(answers).pointer);
  const [beforeLastFactor, lastFactor] = historyFactorsOf(name);
  const numbers = range(affixes.length, 1);
  return arena.struct(structs.Link, {
    contexts,
    beforeLastFactor,
    lastFactor,
    affixes: isAffixLink(name) ? KeyTable.of(words, new TextList(arena).load(affixes), numbers) : 0,
    isSuffix: Number(name === "suffix"),
  }).pointer;
}

export function openNgram(model: NgramModel, words: WordStore): Decoder {
  const { arena } = words;
  const { wordTags, links } = model;
  const lastResort = lastResortOf(model);
  let allowed: Allowed | undefined;
  const kernels = bindKernels(binary, words, {
    isAllowed: (token: number, label: number) => isAllowed(allowed, token, label),
    lastResort: (word: number): number => lastResort(words.textOf(word)),
    commonestAllowed: (token: number, row: number): number =>
      commonestAllowed(wordTags, row, allowedAt(allowed, token) as Int32Array),
  });
  const chain = arena.struct(structs.Chain, {
    tags: indexWords(words, wordTags, model.labels.length),
    field: words.addField(),
    links: arena.list(links.map((link) => loadLink(words, link))),
    linkCount: links.length,
    affixLength: model.affixLength,
    shortestWord: Math.min(model.affixLength + LEAST_STEM, 2 ** 31 - 1),
    isBackward: Number(model.backward),
    defaultLabel: model.patterns.length > 0 ? -1 : model.defaultLabel,
  }).pointer;
  const result = arena.region(Int32Array);
  return {
    decode(batch) {
      const { words: tokens, starts, sentenceCount, tokenCount } = batch;
      allowed = batch.allowed;
      const labels = result.reserve(tokenCount).pointer;
      kernels.followChain(chain, tokens.pointer, starts.pointer, sentenceCount, Boolean(allowed), labels);
      return result;
    },
  };
}
