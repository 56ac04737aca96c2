import { typeCount } from "../corpus/corpus.ts";
import { TypeTracker } from "../corpus/interner.ts";
import type { Extractor } from "./extractor.ts";
import type { FeatureInput, FeatureSet } from "./feature-set.ts";
import type { KeySink } from "./key-table.ts";

/** Feeds batches to an extractor, working out each type's views and attributes only when it is new. */
export class TypeFeed {
  readonly #features: FeatureSet;
  readonly #extractor: Extractor;
  readonly #table: KeySink;
  readonly #trackers: TypeTracker[] = [];

  constructor(features: FeatureSet, extractor: Extractor, table: KeySink) {
    this.#features = features;
    this.#extractor = extractor;
    this.#table = table;
  }

  /** Loads a batch. True if a stream has a new type table, so that whatever was kept by type is out of date. */
  load({ streams, sentenceStarts }: FeatureInput): boolean {
    let isAfresh = false;
    for (let stream = 0; stream < streams.length; stream++) {
      const { types } = streams[stream];
      this.#trackers[stream] ??= new TypeTracker();
      const first = this.#trackers[stream].advance(types);
      const end = typeCount(types);
      if (first === 0) isAfresh = true;
      if (first < end)
        this.#extractor.addTypes(
          stream,
          first,
          end,
          this.#features.viewTexts(stream, types, first),
          this.#table,
        );
    }
    this.#extractor.loadTokens(streams, sentenceStarts);
    return isAfresh;
  }
}
