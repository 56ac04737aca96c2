/** A training corpus's groups of columns as words of a store, with the n-grams that its templates read. */
import { typeCount } from "../corpus/corpus.ts";
import { range } from "../runtime/range.ts";
import { Kind, type WordStore } from "../words/store.ts";
import { type FeatureInput, type FeatureSet, PADDING } from "./feature-set.ts";

/** A group of columns. Its items are the padding, and then its types. */
interface Group {
  /** [item] → word, and [token] → item. */
  words: Int32Array;
  tokens: Int32Array;
}

export function groupsOf(
  words: WordStore,
  { ngrams }: FeatureSet,
  { groups: given, sentenceStarts }: FeatureInput,
): Group[] {
  const { arena, kernels } = words;
  const ngramWords = ngrams.map((): number[] => []);
  const itemFinders = ngramWords.map((found) => words.memo((word) => found.push(word) - 1));
  const padding = arena.region(Int32Array, PADDING.length);
  words.intern(PADDING, padding.pointer, 1, Kind.verbatim);
  const groups = given.map(({ types, tokens }) => {
    const all = new Int32Array(PADDING.length + typeCount(types));
    all.set(words.internRows(types.columns, range(typeCount(types))), PADDING.length);
    all.set(padding.view);
    const items = new Int32Array(tokens.length);
    for (let token = 0; token < tokens.length; token++) items[token] = PADDING.length + tokens[token];
    return { words: all, tokens: items };
  });
  const starts = arena.copy(sentenceStarts).pointer;
  for (const [index, { group, column, offset, width }] of ngrams.entries()) {
    const source = arena.copy(groups[group].tokens);
    const found = arena.region(Int32Array, source.length);
    const count = sentenceStarts.length - 1;
    kernels.lookUpItems(
      source.pointer,
      arena.copy(groups[group].words).pointer,
      source.pointer,
      source.length,
    );
    kernels.findNgrams(
      words.pointer,
      found.pointer,
      source.pointer,
      starts,
      count,
      column,
      offset,
      width,
      padding.pointer,
    );
    ngramWords[index].push(...padding.view);
    const tokens = found.view.map(itemFinders[index]);
    groups.push({ words: Int32Array.from(ngramWords[index]), tokens });
  }
  return groups;
}
