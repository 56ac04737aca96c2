/** The training words and their tags in a store's memory. See assembly/words/word-tags.ts and guesser.ts. */

import { structs } from "../generated/tagging.ts";
import { range } from "../runtime/range.ts";
import { KeyTable } from "./key-table.ts";
import type { WordStore } from "./store.ts";
import { TextList } from "./text-list.ts";
import { pseudoWordOf, type WordTags } from "./word-tags.ts";

/** The guesser's chains: how many, and their most steps together, the shape included. */
const CHAIN_COUNT = 5;
const MOST_STEPS = 18;

export class WordIndex {
  /** The kernels' WordTags. */
  readonly pointer: number;
  readonly wordTags: WordTags;
  readonly #words: WordStore;
  readonly #labelCount: number;
  readonly #guessers: number[] = [];

  constructor(words: WordStore, wordTags: WordTags, labelCount: number) {
    const { arena } = words;
    const { words: list, pseudoWords, starts, labels, counts } = wordTags;
    const texts = new TextList(arena).load(list);
    const unlistedRow = (word: string): number => {
      const pseudoWord = pseudoWordOf(word, pseudoWords);
      return list.length + (pseudoWord < 0 ? pseudoWords.length : pseudoWord);
    };
    this.#words = words;
    this.wordTags = wordTags;
    this.#labelCount = labelCount;
    this.pointer = arena.struct(structs.WordTags, {
      words,
      wordCount: list.length,
      labelCount,
      units: texts.units,
      ends: texts.ends,
      table: KeyTable.of(words, texts, range(list.length, 1)),
      starts: arena.copy(starts),
      labels: arena.copy(labels),
      counts: arena.copy(counts),
      unlistedRow: pseudoWords.length > 0 ? words.addQuestion(unlistedRow) : 0,
    }).pointer;
  }

  /** The row that stands for a word: its own, its pseudo-word's, or that of unknown words. */
  rowOf(word: number): number {
    return this.#words.kernels.rowOfWord(this.pointer, word);
  }

  /** The kernels' Guesser, which learns from these words when it is first asked. It adds a field. */
  guesser(suffixesOnly = false): number {
    const { arena } = this.#words;
    const rowBytes = Math.max(64, 16 * Math.ceil(this.#labelCount / 4));
    const slotCount = 2 ** Math.ceil(Math.log2((MOST_STEPS + 1) * this.wordTags.words.length + 1));
    this.#guessers[Number(suffixesOnly)] ??= arena.struct(structs.Guesser, {
      tags: this.pointer,
      field: this.#words.addField(),
      slots: arena.allocate(4 * slotCount),
      mask: slotCount - 1,
      counts: arena.struct(structs.Heap),
      vectors: arena.allocate(3 * rowBytes),
      rowBytes,
      chainCount: suffixesOnly ? 1 : CHAIN_COUNT,
    }).pointer;
    return this.#guessers[Number(suffixesOnly)];
  }

  /** Whether it serves for another table too. */
  holds(other: WordTags, labelCount: number): boolean {
    const areSame = (name: keyof WordTags): boolean => {
      const [own, theirs]: ArrayLike<unknown>[] = [this.wordTags[name], other[name]];
      let at = own === theirs ? own.length : 0;
      while (at < own.length && own[at] === theirs[at]) at++;
      return at === own.length && at === theirs.length;
    };
    const names = ["words", "pseudoWords", "starts", "labels", "counts"] as const;
    return labelCount === this.#labelCount && names.every(areSame);
  }
}

class WordIndexes {
  readonly all: WordIndex[] = [];
}

/** A store's index of a table. The members of a stack mostly have equal tables, and so share their guesses. */
export function indexWords(words: WordStore, wordTags: WordTags, labelCount: number): WordIndex {
  const { all } = words.shared(WordIndexes);
  return (
    all.find((index) => index.holds(wordTags, labelCount)) ??
    all[all.push(new WordIndex(words, wordTags, labelCount)) - 1]
  );
}
