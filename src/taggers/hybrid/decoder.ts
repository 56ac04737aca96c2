import type { Region } from "../../runtime/arena.ts";
import type { Batch } from "../../words/batch.ts";
import { loadProfiler, PROFILE_COLUMNS } from "../../words/profiler.ts";
import type { WordStore } from "../../words/store.ts";
import { ChainDecoder } from "../crf/decoder.ts";
import type { Decoder, Model, OpenModel } from "../model.ts";
import type { HybridModel } from "./model.ts";

/** Makes the function from a batch to the tags that a base tagger gives it, as words. */
function openBase(model: Model, words: WordStore, open: OpenModel): (batch: Batch) => Region<Int32Array> {
  const decoder = open(model, words);
  const names = words.pin(model.labels);
  const tags = words.arena.region(Int32Array);
  return (batch) => {
    const labels = decoder.decode(batch).pointer;
    words.kernels.lookUpItems(tags.reserve(batch.tokenCount).pointer, names(), labels, batch.tokenCount);
    return tags;
  };
}

/** Its CRF reads two groups of columns: the input's with their word's profile, and the base tagger's tag. */
export function openHybrid(model: HybridModel, words: WordStore, open: OpenModel): Decoder {
  const { columnCount, wordTags, labels, base } = model;
  const tagsOf = base && openBase(base, words, open);
  return new ChainDecoder(words, model, {
    groupColumns: [columnCount + (wordTags ? PROFILE_COLUMNS.length : 0), ...(base ? [1] : [])],
    profiling: wordTags && {
      profiler: loadProfiler(words, wordTags, labels),
      firstProfiled: columnCount,
    },
    wordsOf: (batch) => (tagsOf ? [batch.words, tagsOf(batch)] : [batch.words]),
  });
}
