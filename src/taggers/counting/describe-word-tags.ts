import type { Table } from "../../table.ts";
import { rowTotal, type WordTags } from "../../words/word-tags.ts";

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
