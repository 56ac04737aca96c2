import { PROFILE_COLUMNS } from "../../words/profiler.ts";
import type { Evidence } from "./model.ts";

/** The names of the columns that follow the input's: first those of the word, and then a group for each of the token's. */
export function addedColumns({ wordTags, wordTable, base, spellings }: Evidence): string[][] {
  return [
    [...(wordTags ? PROFILE_COLUMNS : []), ...(wordTable?.columns.map(({ name }) => name) ?? [])],
    ...(base ? [["held"]] : []),
    ...(spellings ? [["case"]] : []),
  ];
}
