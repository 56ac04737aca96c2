import type { Region } from "../../runtime/arena.ts";
import type { Batch } from "../../words/batch.ts";
import { Caser } from "../../words/letter-case.ts";
import { loadProfiler, PROFILE_COLUMNS } from "../../words/profiler.ts";
import type { WordStore } from "../../words/store.ts";
import { loadWordTable } from "../../words/word-table.ts";
import { ChainDecoder } from "../crf/decoder.ts";
import type { Decoder, Model, OpenModel } from "../model.ts";
import { addedColumns } from "./columns.ts";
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

export function openHybrid(model: HybridModel, words: WordStore, open: OpenModel): Decoder {
  const { columnCount, wordTags, wordTable, spellings, labels, base } = model;
  const tagsOf = base && openBase(base, words, open);
  const caser = spellings && new Caser(words, spellings);
  const [ofWord, ...ofToken] = addedColumns(model).map(({ length }) => length);
  return new ChainDecoder(words, model, {
    groupColumns: [columnCount + ofWord, ...ofToken],
    profiling: {
      profiler: wordTags && loadProfiler(words, wordTags, labels, model.lacksGuesses),
      firstProfiled: columnCount,
      table: wordTable && loadWordTable(words.arena, wordTable),
      firstTabled: columnCount + (wordTags ? PROFILE_COLUMNS.length : 0),
    },
    wordsOf(given) {
      const batch = caser?.read(given) ?? given;
      return [batch.words, ...(tagsOf ? [tagsOf(batch)] : []), ...(caser ? [caser.cases] : [])];
    },
  });
}
