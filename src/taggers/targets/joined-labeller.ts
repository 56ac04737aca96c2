/** Tags whole corpora with several targets, whose values it gives as joined labels. */
import type { Labelling, Sentences, TypeTable } from "../../corpus/corpus.ts";
import { PairTable } from "../../corpus/pair-table.ts";
import { JOINER, LEMMA } from "../../corpus/targets.ts";
import { ColumnTagger } from "../tagging/columns.ts";
import type { Hint } from "../tagging/constraints.ts";
import { type Engine, inBatches } from "../tagging/engine.ts";
import type { Annotation, KnownValues, Readings } from "./annotator.ts";

/** About what a label takes here and in a writer, besides its word's characters. */
const LABEL_BYTES = 200;

/** Make it between batches. */
export class JoinedLabeller extends ColumnTagger {
  readonly #engine: Engine;
  #types: TypeTable | undefined;
  /** Numbers the labels, each of which is a type and a reading. */
  #pairs = new PairTable();
  #labelNames: string[] = [];

  constructor(engine: Engine, names: readonly string[]) {
    super(engine, names);
    this.#engine = engine;
  }

  /**
   * Hints and known values are by token. Corpora with one table of types share one array of names, which only grows,
   * and which may list a name twice.
   */
  label(corpus: Sentences, hints?: readonly Hint[], known?: readonly (KnownValues | undefined)[]): Labelling {
    const { sentenceStarts: starts, tokens, types } = corpus;
    if (types !== this.#types) [this.#types, this.#pairs, this.#labelNames] = [types, new PairTable(), []];
    const labels = new Int32Array(tokens.length);
    inBatches(
      starts.length - 1,
      (sentence) => starts[sentence + 1] - starts[sentence],
      (first, end) => {
        const [from, to] = [starts[first], starts[end]];
        const batch = this.#engine.prepare(corpus, hints?.slice(from, to), first, end);
        const readings = this.read(batch, known?.slice(from, to));
        this.#number(readings, tokens.subarray(from, to), types.columns[0], labels.subarray(from, to));
      },
    );
    return { labels, labelNames: this.#labelNames };
  }

  #number({ ids, annotate }: Readings, types: Int32Array, words: string[], labels: Int32Array): void {
    const [pairs, names] = [this.#pairs, this.#labelNames];
    const hasLemmas = this.names.includes(LEMMA);
    for (let token = 0; token < types.length; token++) {
      // A token without a reading has a label of its own.
      const key = ids[token] < 0 ? names.length : hasLemmas ? types[token] : 0;
      labels[token] = pairs.add(key, ids[token]);
      if (labels[token] < names.length) continue;
      const word = words[types[token]];
      names.push(this.#join(annotate(token, word)));
      this.#engine.words.charge(LABEL_BYTES + 3 * word.length);
    }
  }

  #join(annotation: Annotation): string {
    // The lemma of a word with a tab has it too.
    const valueAt = (place: number): string =>
      annotation[place].includes(JOINER) ? annotation[place].replaceAll(JOINER, " ") : annotation[place];
    return this.places.map(valueAt).join(JOINER);
  }
}
