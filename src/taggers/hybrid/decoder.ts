import { type TypeTable, typeCount } from "../../corpus/corpus.ts";
import { TypeTracker } from "../../corpus/interner.ts";
import type { FeatureInput } from "../../features/feature-set.ts";
import { functionsWith } from "../../features/word-knowledge.ts";
import { PROFILE_COLUMNS, Profiler } from "../../words/profiler.ts";
import { ChainDecoder, type ColumnSource } from "../crf/decoder.ts";
import type { Batch, Decoder, OpenModel } from "../model.ts";
import type { HybridModel } from "./model.ts";

/** Two streams: the input's types with their profiles, and the held tagger's tags. */
class AdvisedColumns implements ColumnSource {
  readonly streamColumns: number[];
  readonly #columnCount: number;
  readonly #profiler: Profiler | undefined;
  readonly #held: { decoder: Decoder; types: TypeTable } | undefined;
  readonly #tracker = new TypeTracker();
  #profiled: TypeTable = { columns: [] };

  constructor({ columnCount, wordTags, labels, held }: HybridModel, open: OpenModel) {
    this.streamColumns = [columnCount + (wordTags ? PROFILE_COLUMNS.length : 0), 1];
    this.#columnCount = columnCount;
    this.#profiler = wordTags && new Profiler(wordTags, labels);
    this.#held = held && { decoder: open(held), types: { columns: [held.labels] } };
  }

  #withProfiles(types: TypeTable, profiler: Profiler): TypeTable {
    const first = this.#tracker.advance(types);
    if (first === 0) {
      this.#profiled = {
        columns: [...types.columns.slice(0, this.#columnCount), ...PROFILE_COLUMNS.map(() => [])],
      };
    }
    const { columns } = this.#profiled;
    for (let type = first; type < typeCount(types); type++) {
      const profile = profiler.profileOf(columns[0][type]);
      for (let index = 0; index < profile.length; index++)
        columns[this.#columnCount + index].push(profile[index]);
    }
    return this.#profiled;
  }

  inputOf(batch: Batch): FeatureInput {
    const types = this.#profiler ? this.#withProfiles(batch.types, this.#profiler) : batch.types;
    const streams = [{ types, tokens: batch.tokens }];
    if (this.#held) {
      const { decoder, types: tags } = this.#held;
      const tokens = decoder.decodeInPlace?.(batch).subarray(0, batch.tokens.length) ?? decoder.decode(batch);
      streams.push({ types: tags, tokens });
    }
    return { sentenceStarts: batch.sentenceStarts, streams };
  }
}

export function openHybrid(model: HybridModel, open: OpenModel): Decoder {
  return new ChainDecoder(
    model,
    model.labels.length,
    new AdvisedColumns(model, open),
    functionsWith(model.knowledge),
  );
}
