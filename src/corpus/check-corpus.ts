import { InputError, LimitError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { Corpus } from "./corpus.ts";

/** Refuses a corpus that no tagger can be trained on. */
export function checkCorpus({ labelNames, sentenceStarts, tokens }: Corpus, mayBeEmpty: boolean): void {
  if (labelNames.length === 0 && !mayBeEmpty) {
    const fault = tokens.length === 0 ? "is empty" : "has no tags";
    throw new InputError(`the corpus ${fault}; training needs at least one tagged sentence`);
  }
  if (labelNames.length > LIMITS.labels) {
    throw new LimitError(
      `the corpus has ${labelNames.length} different tags, and the limit is ${LIMITS.labels}; is the tag in the column you meant?`,
    );
  }
  for (let sentence = 1; sentence < sentenceStarts.length; sentence++) {
    const length = sentenceStarts[sentence] - sentenceStarts[sentence - 1];
    if (length > LIMITS.sentenceTokens) {
      throw new LimitError(
        `sentence ${sentence} has ${length} tokens, and the limit is ${LIMITS.sentenceTokens}; put a blank line between sentences`,
      );
    }
  }
}
