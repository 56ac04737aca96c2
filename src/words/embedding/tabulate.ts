/** Makes a word table. */
import { binary } from "../../generated/embedding.ts";
import { instantiate } from "../../runtime/loader.ts";
import { TextList } from "../text-list.ts";
import type { TableColumn, WordTable } from "../word-table.ts";

/** What one source says of words. */
export interface Described {
  /** In lower case. Where a word is repeated, or two have one key, the first stays. */
  words: readonly string[];
  /** By name, [word] → its text, or "". */
  columns: Record<string, readonly string[]>;
}

/** The share of the slots that is filled. */
const LOAD = 0.8;
const MOST_TEXTS = 0xffff;

/** A column keeps its commonest texts, and gives the smallest numbers to those. */
function columnOf(name: string, bySlot: string[]): TableColumn {
  const counts = new Map<string, number>();
  for (const text of bySlot) if (text) counts.set(text, (counts.get(text) ?? 0) + 1);
  const ranked = [...counts].sort((first, second) => second[1] - first[1]);
  const texts = ranked.slice(0, MOST_TEXTS).map(([text]) => text);
  const numbers = new Map(texts.map((text, index) => [text, index + 1]));
  return { name, texts, values: Uint16Array.from(bySlot, (text) => numbers.get(text) ?? 0) };
}

export interface Tabulated {
  table: WordTable;
  /** [column][word] the texts that the table has for these words, in any case. */
  columnsOf(words: readonly string[]): string[][];
}

/** One table of all that the sources say. */
export function tabulate(sources: readonly Described[]): Tabulated {
  const { arena, kernels } = instantiate(binary);
  const words = [...new Set(sources.flatMap((source) => source.words))];
  const keys = arena.region(Uint16Array, Math.floor(words.length / LOAD) + 1);
  const slots = arena.region(Int32Array, words.length);
  const { units, ends } = new TextList(arena).load(words);
  kernels.placeWords(keys.pointer, keys.length, units.pointer, ends.pointer, words.length, slots.pointer);
  const slotOf = new Map(words.map((word, index) => [word, slots.view[index]]));
  const columns = sources.flatMap((source) => {
    const own = source.words.map((word) => slotOf.get(word) as number);
    return Object.entries(source.columns).map(([name, texts]) => {
      const bySlot = new Array<string>(keys.length).fill("");
      for (const [word, slot] of own.entries()) if (slot >= 0) bySlot[slot] ||= texts[word];
      return columnOf(name, bySlot);
    });
  });
  return {
    table: { keys: keys.view.slice(), columns },
    columnsOf(asked) {
      const found = asked.map((word) => slotOf.get(word.toLowerCase()) ?? -1);
      return columns.map(({ texts, values }) => found.map((slot) => texts[values[slot] - 1] ?? ""));
    },
  };
}
