/** A trained CRF's weights in memory, and the scores that they give a batch. See assembly/taggers/crf/scorer.ts. */
import type { Profiling } from "../../features/compile.ts";
import { Extractor } from "../../features/extractor.ts";
import type { FeatureSet } from "../../features/feature-set.ts";
import { type AttributeNames, tabulateNames } from "../../features/names.ts";
import { structs } from "../../generated/tagging.ts";
import { type Forbidden, LatticeSpace } from "../../lattice/lattice.ts";
import { type Scorer, WINDOW } from "../../lattice/runner.ts";
import type { TagParts } from "../../lattice/tag-parts.ts";
import { allocateWeights, layOutWeights, type WeightShape } from "../../lattice/weight-layout.ts";
import type { Region } from "../../runtime/arena.ts";
import type { Batch } from "../../words/batch.ts";
import type { KeyTable } from "../../words/key-table.ts";
import type { WordStore } from "../../words/store.ts";

export interface CrfWeights extends WeightShape {
  names: AttributeNames;
  transitionNames: AttributeNames;
  values: Float32Array;
  /** If the weights belong to the labels' parts. The shape then numbers parts in place of labels. */
  parts?: TagParts;
}

/** Where a chain's columns come from: the batch itself, or the batch and what other taggers make of it. */
export interface ColumnSource {
  groupColumns: number[];
  profiling?: Profiling;
  /** [group] → [token] word. */
  wordsOf(batch: Batch): Region<Int32Array>[];
}

/** Copies values to their offsets. Gives a bound on their sizes in units of 1/64, or Infinity if one is no multiple of that. */
function placeValues(
  cells: Float32Array,
  offsets: Int32Array,
  values: Float32Array,
  first: number,
  end: number,
): number {
  let bound = 0;
  for (let weight = first; weight < end; weight++) {
    cells[offsets[weight]] = values[weight];
    const units = Math.abs(64 * values[weight]);
    if ((units | 0) !== units) bound = Infinity;
    else if (units > bound) bound = units;
  }
  return bound;
}

export class CrfScorer implements Scorer {
  readonly space: LatticeSpace;
  /** Label attributes' names → references. */
  readonly table: KeyTable;
  readonly #words: WordStore;
  readonly #source: ColumnSource | undefined;
  readonly #extractor: Extractor;
  readonly #scorer: number;
  readonly #pairs: number;
  readonly #pairCount: number;
  /** Whether the transitions depend on the input. */
  readonly #transitionsVary: boolean;
  readonly #edges: Region<Int32Array>;

  constructor(
    words: WordStore,
    features: FeatureSet,
    source: ColumnSource | undefined,
    { weights, forbidden }: { weights: CrfWeights; forbidden?: Forbidden },
    labelCount: number,
  ) {
    const { arena } = words;
    const pairCount = weights.transitionNames.runs.reduce((sum, { count }) => sum + count, 0);
    const layout = layOutWeights(weights, pairCount, labelCount);
    const { stride, offsets, references, transitionReferences } = layout;
    const padded = allocateWeights(arena, layout, 0);
    const largest = placeValues(padded.view, offsets, weights.values, 0, weights.labels.length);
    placeValues(padded.view, offsets, weights.values, weights.labels.length, offsets.length);
    this.#words = words;
    this.#source = source;
    this.space = new LatticeSpace(arena, structs, labelCount, padded.pointer, forbidden);
    this.space.reserveReferences(features.templates.length);
    this.table = tabulateNames(words, weights.names, references);

    const { rows, lattice } = this.space;
    // A token has a weight from each template at most, so this proves that 16 bits hold its sums exactly.
    const isNarrow = largest * features.templates.length < 2 ** 15;
    const sumBytes = isNarrow ? 4 * Math.ceil(labelCount / 2) : 4 * stride;
    const summing = { rows: rows.pointer, rowBytes: 4 * stride, isNarrow, sumBytes };
    this.#extractor = new Extractor(words, features, this.table, summing, source?.profiling);
    const { slots, ...found } = this.#extractor.labelFeatures();
    this.#scorer = arena.struct(structs.Scorer, {
      ...found,
      isNarrow: Number(isNarrow),
      rows,
      references: arena.allocate(4 * WINDOW * slots),
      denseList: arena.allocate(8 * (WINDOW * slots + features.positions.length)),
      sparseList: arena.allocate(8 * WINDOW * slots),
    }).pointer;

    this.#pairs = this.#extractor.transitionFeatures(
      tabulateNames(words, weights.transitionNames, transitionReferences),
    );
    this.#pairCount = features.pairs.length;
    this.#transitionsVary = features.pairs.some(({ macros }) => macros.length > 0);
    this.#edges = arena.region(Int32Array);
    lattice.set({ edgeSlots: this.#pairCount, edgeStep: this.#transitionsVary ? 4 * this.#pairCount : 0 });
    if (this.#transitionsVary) return;
    this.#findEdges(1);
    words.kernels.loadFactors(lattice.pointer, 0);
  }

  #findEdges(count: number): void {
    const step = 4 * this.#pairCount;
    const edges = this.#edges.reserve(count * this.#pairCount).pointer;
    for (let first = 0; first < count; first += WINDOW)
      this.#words.kernels.findReferences(
        this.#pairs,
        first,
        Math.min(WINDOW, count - first),
        edges + first * step,
        4,
        step,
      );
    this.space.lattice.set({ edges });
  }

  load(batch: Batch): void {
    if (this.#source) this.#extractor.load(batch, this.#source.wordsOf(batch));
  }

  score(batch: Batch, firstSentence: number, endSentence: number): void {
    const { space } = this;
    const count = this.#extractor.select(batch, firstSentence, endSentence);
    space.reserveScores(count);
    if (this.#transitionsVary) this.#findEdges(count);
    for (let first = 0; first < count; first += WINDOW) {
      const scores = space.scores.pointer + 4 * first * space.stride;
      this.#words.kernels.scoreTokens(this.#scorer, first, Math.min(WINDOW, count - first), scores);
    }
  }
}
