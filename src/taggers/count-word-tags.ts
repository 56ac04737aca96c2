import { type Corpus, UNLABELLED } from "../corpus/corpus.ts";
import { StringInterner } from "../corpus/interner.ts";
import type { Table } from "../table.ts";
import { normalize } from "../text/normalize.ts";
import { PairTable } from "./pair-table.ts";
import type { Setting, TrainingContext } from "./trainer.ts";
import { type PseudoWords, pseudoWordOf, rowTotal, type WordTags } from "./word-tags.ts";

export interface PseudoWordOptions {
  rareCount?: number;
  pseudoPrefixes?: readonly string[];
}

export const PSEUDO_WORD_SETTINGS: Record<keyof PseudoWordOptions, Setting> = {
  rareCount: {
    type: "integer",
    help: "use pseudo-words: words seen at most this often become _UNK_, which then stands for unknown words",
  },
  pseudoPrefixes: {
    type: "list",
    help: "use pseudo-words: the words with each of these prefixes become one (default: the language's)",
  },
};

/** The mappings of Tham's Khasi taggers. */
export const KHASI_PSEUDO_WORDS: PseudoWordOptions = {
  rareCount: 1,
  pseudoPrefixes: ["jing", "nong", "maw", "pyn", "ïa"],
};

export interface WordMapping {
  rareCount: number;
  pseudoWords: PseudoWords;
}

/** The mapping to pseudo-words that the options ask for, if any. */
export function wordMappingOf(
  { rareCount, pseudoPrefixes }: PseudoWordOptions,
  { language }: TrainingContext,
): WordMapping | undefined {
  if (rareCount === undefined && pseudoPrefixes === undefined) return undefined;
  const given = pseudoPrefixes?.map((text) => {
    const prefix = normalize(text).toLowerCase();
    return { name: `_${prefix.toUpperCase()}_`, prefix, except: [prefix] };
  });
  return { rareCount: rareCount ?? 1, pseudoWords: given ?? language?.pseudoWords ?? [] };
}

/** For each group, its labels and their counts: commonest first, with ties in order of appearance. */
export function rankLabels(
  groups: Int32Array,
  tokenLabels: Int32Array,
  groupCount: number,
): Pick<WordTags, "starts" | "labels" | "counts"> {
  const pairs = new PairTable(2 * groupCount);
  const pairCounts = new Int32Array(groups.length);
  for (let token = 0; token < groups.length; token++) {
    if (groups[token] >= 0 && tokenLabels[token] !== UNLABELLED)
      pairCounts[pairs.add(groups[token], tokenLabels[token])]++;
  }
  const starts = new Int32Array(groupCount + 1);
  for (let pair = 0; pair < pairs.size; pair++) starts[pairs.firsts[pair] + 1]++;
  for (let group = 0; group < groupCount; group++) starts[group + 1] += starts[group];
  const ends = starts.slice();
  const labels = new Uint16Array(pairs.size);
  const counts = new Float32Array(pairs.size);
  for (let pair = 0; pair < pairs.size; pair++) {
    const group = pairs.firsts[pair];
    let entry = ends[group]++;
    for (; entry > starts[group] && counts[entry - 1] < pairCounts[pair]; entry--) {
      labels[entry] = labels[entry - 1];
      counts[entry] = counts[entry - 1];
    }
    labels[entry] = pairs.seconds[pair];
    counts[entry] = pairCounts[pair];
  }
  return { starts, labels, counts };
}

/** Counts a corpus's tags by word. `rows` is [token] → row. */
export function countWordTags(
  { types, tokens, labels }: Corpus,
  { rareCount, pseudoWords: classes }: WordMapping = { rareCount: 0, pseudoWords: [] },
): { wordTags: WordTags; rows: Int32Array } {
  const spellings = new StringInterner();
  const spellingOfType = types.columns[0].map((word) => spellings.add(word));
  const frequencies = new Int32Array(spellings.strings.length);
  for (let token = 0; token < tokens.length; token++) {
    if (labels[token] !== UNLABELLED) frequencies[spellingOfType[tokens[token]]]++;
  }
  const classOf = spellings.strings.map((word) => pseudoWordOf(word, classes));
  const pseudoWords = classes.filter((_, index) =>
    classOf.some((found, spelling) => found === index && frequencies[spelling] > 0),
  );
  const isKept = (spelling: number): boolean => classOf[spelling] < 0 && frequencies[spelling] > rareCount;
  const words = spellings.strings.filter((_, spelling) => isKept(spelling));
  const unknownRow = words.length + pseudoWords.length;
  let nextRow = 0;
  const rowOfSpelling = classOf.map((found, spelling) => {
    if (isKept(spelling)) return nextRow++;
    const pseudoWord = found < 0 ? -1 : pseudoWords.indexOf(classes[found]);
    return pseudoWord < 0 ? unknownRow : words.length + pseudoWord;
  });
  const rows = new Int32Array(tokens.length);
  for (let token = 0; token < tokens.length; token++)
    rows[token] = rowOfSpelling[spellingOfType[tokens[token]]];
  const ranked = rankLabels(rows, labels, unknownRow + 1);
  if (ranked.starts[unknownRow] === ranked.labels.length) {
    // No word was rare enough to stand for unknown ones, so all of them do.
    const overall = rankLabels(new Int32Array(tokens.length), labels, 1);
    const end = ranked.labels.length;
    ranked.starts[unknownRow + 1] += overall.labels.length;
    const allLabels = new Uint16Array(ranked.starts[unknownRow + 1]);
    const allCounts = new Float32Array(allLabels.length);
    allLabels.set(ranked.labels);
    allLabels.set(overall.labels, end);
    allCounts.set(ranked.counts);
    allCounts.set(overall.counts, end);
    Object.assign(ranked, { labels: allLabels, counts: allCounts });
  }
  return { wordTags: { words, pseudoWords, ...ranked }, rows };
}

/** [row] → the word, or the name of the pseudo-word. */
export function rowNames({ words, pseudoWords }: WordTags): string[] {
  return [...words, ...pseudoWords.map(({ name }) => name), "_UNK_"];
}

/** The commonest words with their tags, then the pseudo-words. */
export function describeWordTags(wordTags: WordTags, labelNames: string[], top: number): Table {
  const { words, starts, labels, counts } = wordTags;
  const rows = rowNames(wordTags).map((name, row) => {
    const total = rowTotal(wordTags, row);
    return [name, labelNames[labels[starts[row]]], total, counts[starts[row]] / total] as const;
  });
  const commonest = rows.slice(0, words.length).sort((first, second) => second[2] - first[2]);
  return {
    title: "Commonest words, and unknown ones",
    columns: ["word", "tag", "count", "share"],
    rows: [...commonest.slice(0, top), ...rows.slice(words.length)].map((row) => [...row]),
  };
}
