/** Has a CRF label the fragments of a scan, whose sentences are at first only its paragraphs. */
import type { Exports } from "../../generated/segmenting.ts";
import type { Region } from "../../runtime/arena.ts";
import { Batch } from "../../words/batch.ts";
import type { WordStore } from "../../words/store.ts";
import { openCrf } from "../crf/decoder.ts";
import type { CrfModel } from "../crf/model.ts";
import type { Decoder } from "../model.ts";
import { loneMarkTest } from "./lone-marks.ts";
import { Label, REACH } from "./model.ts";

/** Fragments are labelled this many at a time, so that a paragraph of any length takes little memory. */
const SLICE = 4096;

export class FragmentLabeller {
  /** [fragment] → its row of the store, and its label. */
  readonly rows: Region<Int32Array>;
  readonly labels: Region<Int32Array>;
  readonly #places: Region<Int32Array>;
  readonly #kernels: Exports;
  readonly #batch: Batch;
  readonly #decoder: Decoder;
  readonly #isLoneMark: ((row: number) => boolean) | undefined;
  /** [paragraph + 1] → first fragment. */
  #paragraphStarts: Int32Array = new Int32Array(1);

  /** `places` is [fragment] → its start and end. */
  constructor(
    words: WordStore,
    kernels: Exports,
    chain: CrfModel,
    places: Region<Int32Array>,
    trainingWords?: readonly string[],
  ) {
    this.rows = words.arena.region(Int32Array);
    this.labels = words.arena.region(Int32Array);
    this.#places = places;
    this.#kernels = kernels;
    this.#batch = words.shared(Batch);
    this.#decoder = openCrf(chain, words);
    this.#isLoneMark = trainingWords && loneMarkTest(words, trainingWords);
  }

  /** Labels the batch's fragments, and leaves the batch in disorder. */
  label({ tokenCount: count, sentenceStarts: starts, words }: Batch): void {
    this.#paragraphStarts = starts;
    this.labels.reserve(count);
    this.rows.reserve(count).view.set(words.view.subarray(0, count));
    for (let first = 0, paragraph = 0; first < count; first += SLICE) {
      const end = Math.min(count, first + SLICE);
      const [from, to] = [Math.max(0, first - REACH), Math.min(count, end + REACH)];
      while (starts[paragraph] <= from) paragraph++;
      const cuts = [from];
      for (let next = paragraph; starts[next] < to; next++) cuts.push(starts[next]);
      const labels = this.#decode([...cuts, to]);
      this.labels.view.set(labels.subarray(first - from, end - from), first);
    }
    const labels = this.labels.view;
    for (let paragraph = 1; paragraph < starts.length; paragraph++)
      labels[starts[paragraph] - 1] = Label.sentence;
  }

  /** The labels from the first cut to the last, if the text between two cuts stood alone. */
  #decode(cuts: number[]): Int32Array {
    const batch = this.#batch;
    batch.starts.load(cuts.map((cut) => cut - cuts[0]));
    batch.words.view.set(this.rows.view.subarray(cuts[0], cuts[cuts.length - 1]));
    const labels = this.#decoder.decode(batch.close(cuts.length - 1));
    this.#keepLoneMarksApart(batch.words.view, labels.view.subarray(0, batch.tokenCount));
    this.#kernels.resolveLabels(batch.words.pointer, labels.pointer, batch.tokenCount);
    return labels.view;
  }

  /** Leaves to the rules each place beside a lone mark at which the CRF would end nothing. */
  #keepLoneMarksApart(rows: Int32Array, labels: Int32Array): void {
    const isLone = this.#isLoneMark;
    if (!isLone) return;
    for (let at = 0; at + 1 < labels.length; at++)
      if (labels[at] === Label.nothing && (isLone(rows[at]) || isLone(rows[at + 1])))
        labels[at] = Label.asRules;
  }

  /** Whether the text on each side of a fragment's start would have the same labels without the other. */
  #mayCutAt(cut: number): boolean {
    const places = this.#places.view;
    if (places[2 * cut] === places[2 * cut - 1]) return false;
    const from = cut - 2 * REACH;
    const apart = this.#decode([from, cut, cut + 2 * REACH]);
    const labels = this.labels.view;
    for (let fragment = cut - REACH; fragment < cut + REACH; fragment++)
      if (fragment !== cut - 1 && apart[fragment - from] !== labels[fragment]) return false;
    return true;
  }

  /** If the last paragraph goes on: how many sentences follow the last place where the text may be cut. */
  countUnfinished(): number {
    const [start, end] = this.#paragraphStarts.subarray(-2);
    let count = 1;
    for (let cut = end - 1; cut > start; cut--) {
      if (this.labels.view[cut - 1] !== Label.sentence) continue;
      if (cut - 2 * REACH >= start && cut + 2 * REACH <= end && this.#mayCutAt(cut)) break;
      count++;
    }
    return count;
  }
}
