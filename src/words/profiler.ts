/** Words' profiles: what the training words and their tags suggest about them. See assembly/words/profile.ts. */
import { structs } from "../generated/tagging.ts";
import type { WordStore } from "./store.ts";
import { readText, TextList } from "./text-list.ts";
import { indexWords } from "./word-index.ts";
import type { WordTags } from "./word-tags.ts";

/** The first five say something of every word. The others are empty for a common one. */
export const PROFILE_COLUMNS = [
  ...["tags", "top", "trust", "second", "cased"],
  ...["stem", "stemTag", "tail", "kin", "kinTag", "longer", "guess1", "guess2", "guess3"],
] as const;

/** The kernels' Profiler. */
export function loadProfiler(
  words: WordStore,
  wordTags: WordTags,
  labels: readonly string[],
  lacksGuesses = false,
): number {
  const { arena } = words;
  const index = indexWords(words, wordTags, labels.length);
  const names = new TextList(arena).load(labels);
  return arena.struct(structs.Profiler, {
    tags: index,
    guesser: lacksGuesses ? 0 : index.guesser(),
    nameUnits: names.units,
    nameEnds: names.ends,
    longestName: Math.max(...labels.map(({ length }) => length)),
    weights: arena.allocate(8 * labels.length),
  }).pointer;
}

/** A text for each of PROFILE_COLUMNS. */
export function profileOf({ arena, kernels }: WordStore, profiler: number, word: number): string[] {
  const columns = kernels.spellProfile(profiler, word) >>> 2;
  const { integers } = arena;
  const ends = [0];
  for (let column = 0; column < PROFILE_COLUMNS.length; column++)
    ends.push(ends[column] + integers[columns + 2 * column + 1]);
  const all = readText(arena, integers[columns], ends[PROFILE_COLUMNS.length]);
  return PROFILE_COLUMNS.map((_, column) => all.slice(ends[column], ends[column + 1]));
}
