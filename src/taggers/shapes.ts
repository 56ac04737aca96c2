import { compileViews } from "../features/compile.ts";
import { BUILT_IN_FUNCTIONS, type FieldFunction } from "../features/functions.ts";
import type { WordStore } from "../words/store.ts";

/** Makes the function from a word to what `%shape` gives in a template, for families that have no templates. */
export function shapeReader(words: WordStore): (word: number) => string {
  const { operation } = BUILT_IN_FUNCTIONS.get("shape") as FieldFunction;
  const views = compileViews(words, [{ operation, parent: -1, column: 0, size: 0 }]);
  return (word) => words.textAt(words.kernels.spellView(views, word, 0));
}
