/**
 * The CRF reads a mark that its corpus lacks as one of the same kind. Having learned that "." joins an initial, it
 * would join "?" to a short word. So it may join a mark only if some training word holds that mark.
 */
import { MARK, normalize } from "../../text/normalize.ts";
import type { WordStore } from "../../words/store.ts";
import { columnsOf, writtenTextOf } from "./entries.ts";

function marksWithin(words: readonly string[]): Set<string> {
  const marksOf = (word: string): string[] => (word.match(MARK) ?? []).filter((mark) => mark !== word);
  return new Set(words.flatMap((word) => marksOf(normalize(word))));
}

/** Makes the test of whether a fragment is a mark that no training word holds. */
export function loneMarkTest(words: WordStore, trainingWords: readonly string[]): (row: number) => boolean {
  const joining = marksWithin(trainingWords);
  return words.memo((row) => {
    const text = normalize(writtenTextOf(words, columnsOf(words, row)[0]));
    return text.search(MARK) === 0 && !joining.has(text);
  });
}
