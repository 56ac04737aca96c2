/**
 * Text in interned, flat form. A type is a distinct input row: a word, with its other columns if it has any.
 * A token is one occurrence of a type. Everything here is plain data and can be posted to a worker.
 */
import { type Spacing, selectSpacing } from "./spacing.ts";

/** Distinct rows, column by column: `columns[c][type]`. Column 0 is the word. A table only ever grows. */
export interface TypeTable {
  columns: string[][];
}

export interface Sentences {
  types: TypeTable;
  /** [token] → type. */
  tokens: Int32Array;
  /** [sentence + 1] → first token; starts with 0 and ends with the token count. A sentence may be empty. */
  sentenceStarts: Int32Array;
}

/** The label id of a token that has none. It is context in training and is not scored. */
export const UNLABELLED = -1;

export interface Labelling {
  /** [token] → index into `labelNames`, or UNLABELLED. */
  labels: Int32Array;
  labelNames: string[];
}

/** A column of labels that a model learns. */
export interface Target extends Labelling {
  name: string;
}

/** Its labels are numbered in order of first appearance. */
export interface Corpus extends Sentences, Labelling {
  /** The name of the column that the labels came from, such as "XPOS", if it had one. */
  target?: string;
  /** The targets after the first. LEMMA is the last. */
  further?: Target[];
  /** How the words stood in running text, if they came from CoNLL-U. */
  spacing?: Spacing;
  /** The targets whose labels were JSON's numbers, which they are again when JSON is written. */
  integerTargets?: string[];
}

export function typeCount(types: TypeTable): number {
  return types.columns[0].length;
}

export function sentenceCount(sentences: Sentences): number {
  return sentences.sentenceStarts.length - 1;
}

/** A corpus of the chosen sentences, in that order, holding only the types and labels that occur in them. */
export function selectSentences(corpus: Corpus, chosen: ArrayLike<number>): Corpus {
  const starts = corpus.sentenceStarts;
  const sentenceStarts = new Int32Array(chosen.length + 1);
  for (let index = 0; index < chosen.length; index++) {
    sentenceStarts[index + 1] = sentenceStarts[index] + starts[chosen[index] + 1] - starts[chosen[index]];
  }
  const select = (values: Int32Array): Int32Array => {
    const kept = new Int32Array(sentenceStarts[chosen.length]);
    for (let index = 0; index < chosen.length; index++)
      kept.set(values.subarray(starts[chosen[index]], starts[chosen[index] + 1]), sentenceStarts[index]);
    return kept;
  };
  const selectLabels = ({ labels, labelNames }: Labelling): Labelling =>
    withUsedNames({ labels: select(labels), labelNames });
  const tokens = select(corpus.tokens);
  const keptTypes = renumber(tokens, typeCount(corpus.types));
  return {
    types: { columns: corpus.types.columns.map((column) => keptTypes.map((type) => column[type])) },
    tokens,
    sentenceStarts,
    ...selectLabels(corpus),
    target: corpus.target,
    ...(corpus.further && {
      further: corpus.further.map((target) => ({ ...target, ...selectLabels(target) })),
    }),
    ...(corpus.spacing && { spacing: selectSpacing(corpus.spacing, starts, chosen, tokens.length) }),
    integerTargets: corpus.integerTargets,
  };
}

export function sentencesWhere(corpus: Corpus, isChosen: (sentence: number) => boolean): Corpus {
  return selectSentences(corpus, [...corpus.sentenceStarts.subarray(1).keys()].filter(isChosen));
}

/** The same tags, with only the names that occur. It renumbers `labels` in place. */
export function withUsedNames({ labels, labelNames }: Labelling): Labelling {
  return { labels, labelNames: renumber(labels, labelNames.length).map((old) => labelNames[old]) };
}

/** Renumbers the non-negative ids in place by first appearance, and gives the old id of each new one. */
function renumber(ids: Int32Array, count: number): number[] {
  const newIds = new Int32Array(count).fill(-1);
  const oldIds: number[] = [];
  for (let index = 0; index < ids.length; index++) {
    const id = ids[index];
    if (id < 0) continue;
    if (newIds[id] < 0) newIds[id] = oldIds.push(id) - 1;
    ids[index] = newIds[id];
  }
  return oldIds;
}
