/** A trained CRF's weights in memory, and the scores that they give the tokens in an extractor. */

import type { Extractor } from "../../features/extractor.ts";
import { type AttributeNames, KeyTable } from "../../features/key-table.ts";
import { cacheFloats, RowCache } from "../../features/row-cache.ts";
import { structs } from "../../generated/tagging.ts";
import { type Forbidden, LatticeSpace } from "../../lattice/lattice.ts";
import { WINDOW } from "../../lattice/lattice-runner.ts";
import { allocateWeights, layOutWeights, type WeightShape } from "../../lattice/weight-layout.ts";
import type { Region } from "../../runtime/arena.ts";

export interface CrfWeights extends WeightShape {
  names: AttributeNames;
  pairNames: AttributeNames;
  values: Float32Array;
}

export class CrfScorer {
  readonly extractor: Extractor;
  readonly space: LatticeSpace;
  /** Label attributes' names → references. */
  readonly table: KeyTable;
  /** Whether the transitions depend on the input. */
  readonly pairsVary: boolean;
  readonly #pairTable: KeyTable;
  readonly #slots: number;
  readonly #references: Region<Int32Array>;
  readonly #starts: number;
  readonly #edges: Region<Int32Array>;
  readonly #cache: RowCache;

  constructor(extractor: Extractor, weights: CrfWeights, labelCount: number, forbidden?: Forbidden) {
    const { instance, plan } = extractor;
    const { arena } = instance;
    const pairCount = weights.pairNames.runs.reduce((sum, { count }) => sum + count, 0);
    const layout = layOutWeights(weights, pairCount, labelCount);
    const { stride, size, offsets, references, pairReferences } = layout;
    const padded = allocateWeights(arena, layout, cacheFloats(extractor, stride, WINDOW));
    const floats = padded.view;
    const { values } = weights;
    for (let weight = 0; weight < offsets.length; weight++) floats[offsets[weight]] = values[weight];

    this.extractor = extractor;
    this.space = new LatticeSpace(arena, structs, labelCount, padded.pointer, forbidden);
    this.table = new KeyTable(instance, weights.names, references);
    this.#pairTable = new KeyTable(instance, weights.pairNames, pairReferences);
    this.#slots = plan.groups.length + plan.spanning.length;
    this.#references = arena.region(Int32Array, WINDOW * this.#slots);
    this.#starts = arena.copy(new Int32Array(WINDOW + 1).map((_, token) => token * this.#slots)).pointer;
    this.#cache = new RowCache(extractor, this.space.rows, stride, size, padded.length);
    this.space.reserveReferences(
      Math.max(this.#slots, ...plan.groups.map(({ templates }) => templates.length)),
    );

    this.#edges = arena.region(Int32Array);
    this.pairsVary = plan.pairs.some(({ macros }) => macros.length > 0);
    const { lattice } = this.space;
    lattice.set({ edgeSlots: plan.pairs.length, edgeStep: this.pairsVary ? 4 * plan.pairs.length : 0 });
    if (!this.pairsVary) {
      this.#loadEdges(0, 1);
      instance.kernels.loadFactors(lattice.pointer, 0);
    }
  }

  #loadEdges(first: number, count: number): void {
    this.extractor.lookUpTokens(this.extractor.plan.pairs, this.#pairTable, first, count, this.#edges);
    this.space.lattice.set({ edges: this.#edges });
  }

  /** Drops the summed rows, as is needed when the types are renumbered. */
  emptyCache(): void {
    this.#cache.empty();
  }

  /** Puts the scores and transitions of the extractor's tokens from `first` to `end` at the lattice's start. */
  score(first: number, end: number): void {
    const { extractor, space } = this;
    const { kernels } = extractor.instance;
    const { groups, spanning } = extractor.plan;
    const slots = this.#slots;
    const references = this.#references.pointer;
    space.reserveScores(end - first);
    if (this.pairsVary) this.#loadEdges(first, end - first);
    for (let from = first; from < end; from += WINDOW) {
      const count = Math.min(WINDOW, end - from);
      this.#cache.lookUp(from, count, references, slots);
      extractor.lookUpTokens(spanning, this.table, from, count, this.#references, groups.length, slots);
      const scores = space.scores.pointer + 4 * (from - first) * space.stride;
      kernels.scoreItems(space.rows.pointer, references, this.#starts, count, scores);
    }
  }
}
