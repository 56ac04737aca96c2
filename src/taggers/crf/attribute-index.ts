/** Numbers the attributes of a corpus whose tokens are given as attributes. */

import { readAttributes } from "../../corpus/attributes.ts";
import type { Sentences } from "../../corpus/corpus.ts";
import { wholeNames } from "../../features/names.ts";
import { grown } from "../../runtime/grown.ts";
import { AttributeKeys } from "../../words/attribute-keys.ts";
import { KeyNumbering } from "../../words/key-table.ts";
import { WordStore } from "../../words/store.ts";
import type { AttributeIndex } from "./fit-weights.ts";

const TOKENS_AT_ONCE = 256;

export function indexAttributes(corpus: Sentences): AttributeIndex {
  const tokenCount = corpus.tokens.length;
  const words = new WordStore();
  const numbering = new KeyNumbering(words, 2 * tokenCount);
  const [part, found] = [new AttributeKeys(words), words.arena.region(Int32Array)];
  const names: string[] = [];
  const starts = new Int32Array(tokenCount + 1);
  let attributes = new Int32Array(0);
  let values = new Float32Array(0);
  /** [attribute] → where it was last written. An attribute that a token repeats is written once, with the sum. */
  let places = new Int32Array(0);
  let next = 0;
  for (let first = 0; first < tokenCount; first += TOKENS_AT_ONCE) {
    readAttributes(part.clear(), corpus, first, Math.min(tokenCount, first + TOKENS_AT_ONCE));
    numbering.lookUp(part.hash(), part.count, found.reserve(part.count).pointer, 4, 0);
    const [numbers, given] = [found.view, part.values.view];
    attributes = grown(attributes, next + part.count);
    values = grown(values, next + part.count);
    places = grown(places, names.length + part.count);
    for (let token = 1, index = 0; token < part.starts.length; token++) {
      for (const tokenStart = next; index < part.starts[token]; index++) {
        const attribute = numbers[index] - 1;
        const isNew = attribute === names.length;
        if (isNew) names.push(part.nameOf(index));
        if (isNew || places[attribute] < tokenStart) {
          places[attribute] = next;
          attributes[next++] = attribute;
        }
        values[places[attribute]] += given[index];
      }
      starts[first + token] = next;
    }
  }
  values = values.subarray(0, next);
  return {
    lists: {
      attributeCount: names.length,
      slots: 1,
      starts,
      attributes: attributes.subarray(0, next),
      values: values.some((value) => value !== 1) ? values : undefined,
    },
    pairs: { attributeCount: 1, slots: 1, varies: false, attributes: Int32Array.of(0) },
    mostRepeats: 1,
    names: (kept, areTransitions) =>
      wholeNames((areTransitions ? ["B"] : names).filter((_, index) => kept[index])),
  };
}
