/** What is loaded for a model that has a segmenter. */

import { haveLength } from "../../model/bounds.ts";
import { array, flag, list, oneOf, optional, record, text, texts } from "../../model/form.ts";
import { countNames, shorts } from "../../model/stored-parts.ts";
import { BETWEEN_WORDS, type SplitModel, type SplitRule } from "../../morphology/multiwords/model.ts";
import { storedCrf } from "../crf/stored.ts";
import { type Boundaries, COLUMN_COUNT, LABEL_NAMES, type Segmenter } from "./model.ts";

export { LearnedTokenizer } from "./tokenizer.ts";

/** Whether a text is several words, none of them empty. */
function areWords(split: string): boolean {
  const words = split.split(BETWEEN_WORDS);
  return words.length > 1 && !words.includes("");
}

const boundaries = record<Boundaries>(
  { chain: ["chain", storedCrf], joinsRuns: ["joinsRuns", flag] },
  ({ chain: { labels, columnCount, input, weights } }) =>
    labels.length === LABEL_NAMES.length &&
    columnCount <= COLUMN_COUNT &&
    !input &&
    countNames(weights.transitionNames) === 0,
);

const rule = record<SplitRule>(
  { prefix: ["prefix", text], suffix: ["suffix", text], head: ["head", text], tail: ["tail", text] },
  ({ head, tail }) => areWords(`${head}stem${tail}`),
);

const multiwords = record<SplitModel>(
  {
    tokens: ["tokens", texts],
    splits: ["splits", texts],
    areTokens: ["areTokens", flag],
    words: ["words", texts],
    tags: ["tags", shorts],
    rules: ["rules", list(rule)],
    weights: ["weights", array<Uint8Array>(Uint8Array)],
  },
  ({ tokens, splits, words, tags, weights }) =>
    haveLength(tokens.length, splits) &&
    splits.every(areWords) &&
    haveLength(words.length, tags) &&
    Number.isInteger(Math.log2(weights.length)),
);

export const stored = record<Segmenter>({
  kind: ["family", oneOf("segmenter")],
  boundaries: ["boundaries", optional(boundaries)],
  multiwords: ["multiwords", optional(multiwords)],
});
